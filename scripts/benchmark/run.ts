import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { commandRows } from './commands.js';
import { afterVerifyRows, matchesFor, peerRow, searchRows, sizeRow, startupRows } from './goals.js';
import { type Input, inputFrom, packOfSkills, tenfoldAsLargeFiles, tenfoldAsSmallFiles } from './inputs.js';
import { confineTo } from './measure.js';
import { scaleRows } from './scale.js';

// Usage: npm run bench -- [--runs N] [--only goals|scale|commands] [FOLDER_OF_SKILLS...]
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '7' }, only: { type: 'string' } },
});
const SMALL_BUILD_GOAL = 6;
const runs = Number(values.runs);
const work = mkdtempSync(join(tmpdir(), 'pack-bench-'));
confineTo(work);

function table(heading: string[], rows: string[][]): void {
  console.log(`\n${[heading, heading.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n')}`);
}

function labelOf(folder: string): string {
  return basename(basename(folder) === 'skills' ? dirname(folder) : folder);
}

async function goals(small: Input, large: Input[]): Promise<void> {
  const smallBuild = matchesFor(small, work).slice(0, 1);
  const rows = [
    ...smallBuild.map((match) => peerRow(small, { ...match, goal: SMALL_BUILD_GOAL }, runs * 3, work)),
    ...startupRows(small, runs * 3, work),
    sizeRow(small, work),
  ];
  for (const input of large) {
    rows.push(
      ...matchesFor(input, work).map((match) => peerRow(input, match, runs, work)),
      ...afterVerifyRows(input, runs, work),
      ...(await searchRows(input, runs * 3, work)),
      sizeRow(input, work),
    );
  }
  table(['Command', 'Input', 'Executable', 'Package', 'Beside', 'Ratio', 'Goal'], rows);
}

async function scale(base: Input): Promise<void> {
  const many = await inputFrom('many-small-files', tenfoldAsSmallFiles(base.source, join(work, 'many')), work);
  const few = await inputFrom('few-large-files', tenfoldAsLargeFiles(base, join(work, 'few')), work);
  table(
    ['Command', `Ten times ${base.label}`, 'Time', 'Against 1x (goal 11 x)', 'Peak memory', 'Peak memory on Node'],
    [many, few].flatMap((input) => scaleRows(base, input, work)),
  );
}

try {
  const small = await inputFrom('sitebase', resolve('packs/sitebase'), work);
  const large: Input[] = [];
  for (const folder of positionals) {
    large.push(
      await inputFrom(labelOf(resolve(folder)), await packOfSkills(folder, join(work, `source-${large.length}`)), work),
    );
  }
  console.log(
    `Node ${process.version}, ${availableParallelism()} cores, medians of ${runs} runs (${runs * 3} for sitebase).`,
  );
  const inputs = [small, ...large];
  table(
    ['Input', 'Files', 'MB'],
    inputs.map(({ label, files, bytes }) => [label, String(files), (bytes / 1e6).toFixed(2)]),
  );
  const wanted = (part: string): boolean => (values.only ?? part) === part;
  if (wanted('goals')) await goals(small, large);
  if (wanted('scale') && large[0]) await scale(large[0]);
  if (wanted('commands'))
    table(['Command', 'Input', 'Executable', 'Package', 'Library, warm'], await commandRows(inputs, runs, work));
} finally {
  rmSync(work, { recursive: true, force: true });
}
