// Compares our archive reader with other extractors on altered archives. --save writes one case to a file instead.
// Usage: npx tsx scripts/fuzz-archives/run.ts [--zip] [--seed TEXT] [--count N] [--save INDEX]
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { CASES, fuzz } from './fuzz.js';

const { values } = parseArgs({
  options: {
    zip: { type: 'boolean' },
    seed: { type: 'string', default: '1' },
    count: { type: 'string', default: '100000' },
    save: { type: 'string' },
  },
});
const format = values.zip ? 'zip' : 'tgz';

if (values.save === undefined) {
  const { failures, ...totals } = await fuzz(values.seed, Number(values.count), format);
  for (const { index, problem } of failures) console.log(`case ${index}: ${problem}\n`);
  console.log({ seed: values.seed, archives: Number(values.count), ...totals, failures: failures.length });
  process.exitCode = failures.length === 0 ? 0 : 1;
} else {
  writeFileSync(`case-${values.save}.${format}`, CASES[format](values.seed, Number(values.save)));
}
