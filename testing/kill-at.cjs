// Preloaded into a built program to SIGKILL it at its Nth change to the disk, halfway through if that is a write.
const fs = require('node:fs');

let changes = 0;

for (const name of ['writeFileSync', 'appendFileSync', 'renameSync', 'fsyncSync', 'closeSync', 'unlinkSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++changes < Number(process.env.KILL_AT)) return real(...args);
    if (name.endsWith('FileSync')) real(args[0], args[1].slice(0, args[1].length / 2));
    process.kill(process.pid, 'SIGKILL');
  };
}
