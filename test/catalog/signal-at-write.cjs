// Preloaded into the CLI: sends this process a real signal just before its Nth change to a database file.
const fs = require('node:fs');

const { SIGNAL_AT, SIGNAL = 'SIGKILL' } = process.env;
const { writeSync } = fs;
let count = 0;

for (const name of ['writeSync', 'fsyncSync', 'ftruncateSync', 'unlinkSync']) {
  const original = fs[name];
  fs[name] = (target, ...rest) => {
    // The one byte that renews the lock is written by the clock, so it would make runs differ.
    const isChange = typeof target === 'number' ? target > 2 && rest[0]?.length !== 1 : target.endsWith('-wal');
    if (isChange && ++count === Number(SIGNAL_AT)) {
      writeSync(2, 'signalled\n');
      process.kill(process.pid, SIGNAL);
    }
    return original(target, ...rest);
  };
}
process.on('exit', () => writeSync(2, String(count)));
