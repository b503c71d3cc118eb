// The files that a step writes to are described at
// https://docs.github.com/actions/reference/workflows-and-actions/workflow-commands#environment-files
import { appendFileSync } from 'node:fs';
import { printable } from '../../src/core/text.js';
import type { BuildResult } from '../../src/release/build/result.js';
import type { PublishResult } from '../../src/release/publish/publish.js';

type Row = Record<
  'name' | 'version' | 'status' | 'archive' | 'sha256' | 'remote' | 'branch' | 'tag' | 'commit',
  string
>;

const COLUMNS = ['name', 'version', 'status', 'remote', 'branch', 'tag'] as const;
// GitHub drops a summary of more than 1 MiB.
const MOST_NOTE_CHARACTERS = 200_000;

/** Says what became of each pack in the log, the step's outputs and the job's summary. */
export function report(folder: string, built: readonly BuildResult[], sent?: readonly PublishResult[]): void {
  const rows = built.map((pack, at) => rowOf(pack, sent?.[at]));
  for (const row of rows) console.log(printable(`- ${COLUMNS.flatMap((key) => row[key] || []).join('  ')}`));
  const outputs = {
    published: String(rows.some(({ status }) => status === 'published')),
    packs: JSON.stringify(rows),
    folder,
    ...(rows.length === 1 && rows[0]),
  };
  const lines = Object.entries(outputs).map(([key, value]) => `${key}=${value.replace(/[\r\n]/g, ' ')}`);
  append(process.env.GITHUB_OUTPUT, lines);
  const changed = built.filter(({ status }) => status !== 'unchanged');
  const notes = changed.map((pack) => noteOf(pack, MOST_NOTE_CHARACTERS / changed.length));
  append(process.env.GITHUB_STEP_SUMMARY, [...tableOf(rows), ...notes]);
}

function append(path: string | undefined, lines: readonly string[]): void {
  if (path) appendFileSync(path, `${lines.join('\n')}\n`);
}

function rowOf(built: BuildResult, sent: PublishResult | undefined): Row {
  const { remote = '', branch, tag = '', commit = '' } = sent?.published ?? {};
  const { path: archive = '', sha256 = '' } = built.archive ?? {};
  const status = statusOf(built, sent);
  const version = built.version ?? '';
  return { name: built.name, version, status, archive, sha256, remote, branch: branch ?? '', tag, commit };
}

function statusOf(built: BuildResult, sent: PublishResult | undefined): string {
  if (!(sent ?? built).ok) return 'failed';
  if (sent?.findings.some(({ code }) => code === 'release/withdrawn')) return 'withdrawn';
  return sent?.published?.status ?? built.status ?? 'built';
}

/** Inside a block of HTML, GitHub reads no Markdown, so escaping is enough to keep text as text. */
function escaped(text: string): string {
  return text.replace(/[&<>\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function tableOf(rows: readonly Row[]): string[] {
  const line = (tag: string, cells: readonly string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escaped(cell)}</${tag}>`).join('')}</tr>`;
  const cells = rows.map((row) => COLUMNS.map((key) => row[key]));
  return ['<table>', line('th', COLUMNS), ...cells.map((row) => line('td', row)), '</table>'];
}

function noteOf({ name, version, changeNote }: BuildResult, most: number): string {
  if (changeNote === null) return '';
  const text =
    changeNote.length > most ? `${changeNote.slice(0, most)}\n(The rest is in the changeNote's file.)` : changeNote;
  return `<details><summary>${escaped(`${name} ${version}`)}</summary><pre>${escaped(text)}</pre></details>`;
}
