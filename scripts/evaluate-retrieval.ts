/**
 * Scores catalog search on a labelled set: tsx scripts/evaluate-retrieval.ts DATA [--tuning]
 *
 * DATA holds tools.json ({name: description}) and queries.csv (a header, then query,tool). A hash of each query puts it
 * in the tuning half or the held-out half; --tuning scores the first, so that settings can be chosen without seeing the
 * other. Successes are each tool's first ten rows, or ten at random, and a query that was recorded is never scored.
 */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { indexCatalog } from '../src/catalog/operations/index-sources.js';
import { recordUsage } from '../src/catalog/operations/record.js';
import { searcher } from '../src/catalog/operations/search.js';
import { sha256 } from '../src/core/bytes.js';

interface Row {
  query: string;
  tool: string;
}

const SUCCESSES_PER_TOOL = 10;
const DRAWS = 3;
const CSV_ROW = /("(?:[^"]|"")*"|[^,\n]*),([^\r\n]+)\r?(?:\n|$)/g;

function readRows(folder: string): Row[] {
  const unquoted = (cell = ''): string => (cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell);
  const rows = readFileSync(join(folder, 'queries.csv'), 'utf8').matchAll(CSV_ROW);
  return Array.from(rows, ([, query, tool]) => ({ query: unquoted(query), tool: unquoted(tool) })).slice(1);
}

function writeSkills(tools: Record<string, string>, folder: string): void {
  for (const [index, [name, description]] of Object.entries(tools).entries()) {
    mkdirSync(join(folder, String(index)), { recursive: true });
    const frontMatter = `name: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}`;
    writeFileSync(join(folder, String(index), 'SKILL.md'), `---\n${frontMatter}\n---\n`);
  }
}

function shuffled(rows: readonly Row[], seed: number): Row[] {
  return rows
    .map((row) => ({ row, order: sha256(`${seed} ${row.query}`) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ row }) => row);
}

function firstOfEachTool(rows: readonly Row[]): Row[] {
  const counts = new Map<string, number>();
  return rows.filter(
    ({ tool }) => (counts.set(tool, (counts.get(tool) ?? 0) + 1).get(tool) ?? 0) <= SUCCESSES_PER_TOOL,
  );
}

function samplings(rows: readonly Row[]): [label: string, successes: Row[]][] {
  const seeds = Array.from({ length: DRAWS }, (_, index) => index + 1);
  const random = seeds.map((seed): [string, Row[]] => [
    `random ten, draw ${seed}`,
    firstOfEachTool(shuffled(rows, seed)),
  ]);
  return [['cold', []], ['first ten', firstOfEachTool(rows)], ...random];
}

async function score(label: string, db: string, rows: readonly Row[]): Promise<void> {
  const search = await searcher({ db, limit: 5 });
  const ranks = rows.map(({ query, tool }) => search(query).results.findIndex(({ id }) => id === tool));
  const found = ranks.filter((rank) => rank >= 0);
  const ndcg = found.reduce((sum, rank) => sum + 1 / Math.log2(rank + 2), 0) / rows.length;
  const recall = found.length / rows.length;
  console.log(`${label}: nDCG@5 ${ndcg.toFixed(3)}, recall@5 ${recall.toFixed(3)}, ${rows.length} queries`);
}

async function evaluate(data: string, scratch: string, onTuningHalf: boolean): Promise<void> {
  const skills = join(scratch, 'skills');
  writeSkills(JSON.parse(readFileSync(join(data, 'tools.json'), 'utf8')), skills);
  const rows = readRows(data);
  const isTuning = ({ query }: Row): boolean => Number.parseInt(sha256(`half ${query}`).slice(0, 2), 16) % 2 === 0;
  const scored = rows.filter((row) => isTuning(row) === onTuningHalf);
  for (const [label, successes] of samplings(rows)) {
    const db = join(scratch, `${label}.db`);
    await indexCatalog(skills, { db });
    const uses = successes.map(({ query, tool }) => ({ id: tool, task: query, success: true }));
    if (!(await recordUsage(uses, { db })).ok) throw new Error('queries.csv names a tool that tools.json lacks');
    const recorded = new Set(successes.map(({ query }) => query));
    const unseen = scored.filter(({ query }) => !recorded.has(query));
    await score(label, db, unseen);
  }
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { tuning: { type: 'boolean' } } });
const [data] = positionals;
if (data === undefined) throw new Error('usage: tsx scripts/evaluate-retrieval.ts DATA [--tuning]');
const scratch = mkdtempSync(join(tmpdir(), 'pack-retrieval-'));
await evaluate(data, scratch, values.tuning === true).finally(() => rmSync(scratch, { recursive: true }));
