// Usage: tsx scripts/evaluate-scrub/run.ts [set] [draws]. Scores the built CLI, and each other scanner that is on PATH,
// on a set of labelled lines. Each draw fills the lines with new random values.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Finding } from '../../src/core/finding.js';
import { PEERS } from './peers.js';
import { type Case, type Label, readCases } from './recipes.js';

const LABELS: readonly Label[] = ['secret', 'identity', 'harmless'];

function fileOf(index: number): string {
  return `line${index}.md`;
}

function blockedByPack(folder: string): Set<string> {
  const args = ['dist/lib/cli/main.cjs', 'scrub', folder, '--format', 'json'];
  const { stdout } = spawnSync(process.execPath, args, { encoding: 'utf8', maxBuffer: 1 << 28 });
  const { findings } = JSON.parse(stdout) as { findings: Finding[] };
  return new Set(findings.filter(({ severity }) => severity === 'error').map(({ path }) => path));
}

function shareBlocked(cases: Case[], blocked: Set<string>, label: Label): string {
  const verdicts = cases.flatMap((line, index) => (line.label === label ? [blocked.has(fileOf(index))] : []));
  const count = verdicts.filter(Boolean).length;
  return `${((100 * count) / verdicts.length).toFixed(1)}% (${count}/${verdicts.length})`;
}

function printMistakes(cases: Case[], blocked: Set<string>): void {
  const wrong = cases.filter(({ label }, index) => blocked.has(fileOf(index)) === (label === 'harmless'));
  for (const line of new Set(wrong.map(({ label, recipe }) => `${label}: ${recipe}`))) console.log(line);
}

const [set = 'held-out', draws = '5'] = process.argv.slice(2);
const cases = Array.from({ length: Number(draws) }, (_, draw) => readCases(set, `draw ${draw}`)).flat();
const scratch = mkdtempSync(join(tmpdir(), 'evaluate-scrub-'));
try {
  mkdirSync(join(scratch, 'lines'));
  for (const [index, { text }] of cases.entries()) writeFileSync(join(scratch, 'lines', fileOf(index)), text);
  const ours = blockedByPack(join(scratch, 'lines'));
  const results = [
    ['pack', ours] as const,
    ...Object.entries(PEERS).map(([name, peer]) => [name, peer(scratch)] as const),
  ];
  console.log('| Tool | Secrets blocked | Identities blocked | Harmless blocked |\n|---|---|---|---|');
  for (const [name, blocked] of results) {
    console.log(
      `| ${name} | ${LABELS.map((label) => (blocked ? shareBlocked(cases, blocked, label) : 'not on PATH')).join(' | ')} |`,
    );
  }
  console.log('\nLines that pack got wrong in at least one draw:');
  printMistakes(cases, ours);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
