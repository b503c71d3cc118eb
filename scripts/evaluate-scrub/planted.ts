// Usage: tsx scripts/evaluate-scrub/planted.ts [CLI]. Puts each leak of cases/planted.txt into each kind of place that
// the file lists, and counts how many block the release.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Finding } from '../../src/core/finding.js';
import { type Case, readCases } from './recipes.js';

const [cli = 'dist/lib/cli/main.cjs'] = process.argv.slice(2);
const cases = readCases('planted', 'planted');
const lines = cases.filter(({ label }) => label !== 'place');

/**
 * Each place gets its own run, so that a value that is found in one place is not then caught as a repeat in the others.
 */
function missedIn(place: Case): Case[] {
  const [path = '', template = ''] = place.text.split('\t');
  const folder = mkdtempSync(join(tmpdir(), 'planted-'));
  try {
    for (const [index, { text }] of lines.entries()) {
      const file = join(folder, String(index), path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, template.split('{}').join(text.trimEnd()));
    }
    const { stdout } = spawnSync(process.execPath, [cli, 'scrub', folder, '--format', 'json'], { encoding: 'utf8' });
    const { findings } = JSON.parse(stdout) as { findings: Finding[] };
    const errors = findings.filter(({ severity, code }) => severity === 'error' && !code.endsWith('/repeated'));
    const held = new Set(errors.map((found) => Number.parseInt(found.path, 10)));
    return lines.filter((_, index) => !held.has(index));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

const places = cases.filter(({ label }) => label === 'place');
const missed = places.flatMap(missedIn);
for (const line of new Set(missed))
  console.log(`missed in ${missed.filter((each) => each === line).length} places: ${line.recipe}`);
for (const label of ['identity', 'secret']) {
  const count = (all: Case[]): number => all.filter((line) => line.label === label).length;
  console.log(`${label}: ${count(lines) * places.length - count(missed)} of ${count(lines) * places.length} hold`);
}
