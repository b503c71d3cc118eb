// Usage: tsx scripts/evaluate-collections/run.ts CLONES COMMAND [SET] [CLI] [--warnings]
// Runs a command of the built CLI on each collection in collections.tsv that is cloned at CLONES/<owner>+<name>, and
// scores its blocking findings by labels/<COMMAND>.tsv. Findings with no label are printed as rows to fill in.
// With --warnings, it scores the warnings instead.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Finding } from '../../src/core/finding.js';

/** More from one repository would let its one habit decide the figure. */
const SAMPLE_SIZE = 10;

const { values, positionals } = parseArgs({ options: { warnings: { type: 'boolean' } }, allowPositionals: true });
const [clones, command, set, cli = 'dist/lib/cli/main.cjs'] = positionals;
if (!clones || !command) throw new Error('usage: run.ts CLONES COMMAND [SET] [CLI]');

function rowsOf(name: string): string[][] {
  const file = new URL(name, import.meta.url);
  const lines = existsSync(file) ? readFileSync(file, 'utf8').trimEnd().split('\n') : [];
  return lines.slice(1).map((line) => line.split('\t'));
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}

/** Each blocked place as "repository, path, line, code", in the order of their digests, which is a fixed shuffle. */
function blockedPlaces(repository: string, commit: string, folder: string): string[] {
  const head = spawnSync('git', ['-C', folder, 'rev-parse', 'HEAD'], { encoding: 'utf8' }).stdout.trim();
  if (head !== commit) throw new Error(`${folder} is not at ${commit}`);
  const args = [cli, command as string, folder, '--format', 'json'];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
  if (status !== 0 && status !== 1) throw new Error(`${repository}: ${stderr}${stdout}`);
  const errors = (JSON.parse(stdout) as { findings: Finding[] }).findings.filter(
    ({ severity }) => severity === (values.warnings ? 'warning' : 'error'),
  );
  const places = new Set(errors.map(({ path, line, code }) => [repository, path, line ?? 0, code].join('\t')));
  return [...places].sort((a, b) => (digest(a) < digest(b) ? -1 : 1));
}

function share(part: number, whole: number): string {
  return `${part} of ${whole} (${whole === 0 ? 0 : Math.round((100 * part) / whole)}%)`;
}

const verdicts = new Map(rowsOf(`labels/${command}.tsv`).map((row) => [row.slice(0, 4).join('\t'), row[4]]));
const results = rowsOf('collections.tsv').flatMap(([repository = '', commit = '', ownSet]) => {
  const folder = join(clones, repository.replace('/', '+'));
  return existsSync(folder) && (!set || set === ownSet) ? [blockedPlaces(repository, commit, folder)] : [];
});
if (results.length === 0) throw new Error(`${clones} holds none of the listed collections`);
const samples = results.map((places) => places.slice(0, SAMPLE_SIZE));
const labelled = samples.flat().filter((place) => verdicts.has(place));
const falselyBlocked = samples.filter((places) => places.some((place) => verdicts.get(place) === 'false'));

for (const place of samples.flat()) if (!verdicts.has(place)) console.log(`${place}\t?`);
console.log(
  `Blocked places: ${results.flat().length}; sampled: ${samples.flat().length}; labelled: ${labelled.length}`,
);
console.log(`True: ${share(labelled.filter((place) => verdicts.get(place) === 'true').length, labelled.length)}`);
console.log(`Repositories blocked: ${share(results.filter((places) => places.length > 0).length, results.length)}`);
console.log(`Repositories with a false block: ${share(falselyBlocked.length, results.length)}`);
