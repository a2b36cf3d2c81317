// Preloaded into a built program to SIGKILL it at its Nth change to the disk, halfway through if that is a write.
const fs = require('node:fs');
const { isMainThread } = require('node:worker_threads');

const { KILL_AT, KILL_IN, KILL_ON } = process.env;
const CHANGES = ['writeFileSync', 'appendFileSync', 'renameSync', 'fsyncSync', 'closeSync', 'unlinkSync'];
// Each thread counts for itself, so a busy one would always be killed first. KILL_IN chooses `main` or `thread`.
const isChosen = !KILL_IN || (KILL_IN === 'main') === isMainThread;
let changes = 0;

for (const name of isChosen ? (KILL_ON?.split(',') ?? CHANGES) : []) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (++changes < Number(KILL_AT)) return real(...args);
    if (name.endsWith('FileSync')) real(args[0], args[1].slice(0, args[1].length / 2));
    process.kill(process.pid, 'SIGKILL');
  };
}
