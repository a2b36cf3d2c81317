// Preloaded into a built program to make its Nth change to the disk go wrong: FAULT=kill:7 or FAULT=ENOSPC:7.
// A kill is a real SIGKILL, after half of that write. An error code makes that change and all later ones fail.
const fs = require('node:fs');

const [fault, position] = process.env.FAULT.split(':');
const FREEING = ['unlinkSync'];
let changes = 0;

for (const name of [
  'writeFileSync',
  'appendFileSync',
  'renameSync',
  'linkSync',
  'fsyncSync',
  'closeSync',
  ...FREEING,
]) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++changes < Number(position)) return real(...args);
    if (fault === 'kill') {
      if (name.endsWith('FileSync')) real(args[0], args[1].slice(0, args[1].length / 2));
      process.kill(process.pid, 'SIGKILL');
    }
    if (name === 'closeSync' || FREEING.includes(name)) return real(...args);
    throw Object.assign(new Error(fault), { code: fault });
  };
}
