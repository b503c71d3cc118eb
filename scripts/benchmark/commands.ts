import { mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Input } from './inputs.js';
import { library, pack, race, timeInProcess } from './measure.js';

type Case = [command: string, args: string[], call: () => Promise<unknown>];

const STEWARD = resolve('packs/repo-steward');
const PROFILE = join(STEWARD, 'contracts/profile-example.yaml');
const REPORT = join(STEWARD, 'contracts/report-example.json');
const QUERY = 'plan the tables for my site';

function casesFor({ source, archive }: Input, out: string, db: string): Case[] {
  const [page, to, fresh] = ['review.html', 'unpacked', 'fresh.db'].map((name) => join(out, name)) as [
    string,
    string,
    string,
  ];
  return [
    ['build', [source, '--out', out], () => library.build(source, { out })],
    ['verify', [archive], () => library.verify(archive)],
    ['check', [source], () => library.check(source)],
    ['scrub', [source], () => library.scrub(source)],
    ['licenses', [source], () => library.licenses(source)],
    ['diff', [archive, source], () => library.diff(archive, source)],
    ['review', [archive, '--out', page], () => library.review(archive, { out: page })],
    ['unpack', [archive, '--to', to], () => library.unpack(archive, { to })],
    ['export', [archive, '--as', 'skills', '--out', out], () => library.exportArchive(archive, { as: 'skills', out })],
    ['catalog index', [source, '--db', fresh], () => library.indexCatalog(source, { db: fresh })],
    ['catalog search', [QUERY, '--db', db], () => library.searchCatalog(QUERY, { db })],
  ];
}

/** These read a few small files, whatever the pack's size. */
function sampleCases(): Case[] {
  const adapters = join(STEWARD, 'adapters');
  return [
    ['select', [STEWARD, '--profile', PROFILE], () => library.selectSkills(STEWARD, { profile: PROFILE })],
    ['capability route', [STEWARD, 'cut a release'], () => library.routeCapability(STEWARD, 'cut a release')],
    ['adapter detect', [resolve('.'), '--adapters', adapters], () => library.detectAdapter('.', { adapters })],
    ['report validate', [REPORT], () => library.validateReports([REPORT])],
  ];
}

/** Each command through the CLI, and through the library in a process that has run it before. */
export async function commandRows(inputs: readonly Input[], runs: number, work: string): Promise<string[][]> {
  const out = join(work, 'out');
  const prepare = (): void => {
    rmSync(out, { recursive: true, force: true });
    mkdirSync(out);
  };
  const rows: string[][] = [];
  const measure = async (label: string, [command, args, call]: Case): Promise<void> => {
    const [cli = 0] = race([{ argv: pack(...command.split(' '), ...args), prepare }], runs, work);
    rows.push([
      `\`${command}\``,
      label,
      `${cli.toFixed(0)} ms`,
      `${(await timeInProcess(call, prepare, runs)).toFixed(0)} ms`,
    ]);
  };
  for (const input of inputs) {
    const db = join(work, `${input.label}.db`);
    await library.indexCatalog(input.source, { db });
    for (const timed of casesFor(input, out, db)) await measure(input.label, timed);
  }
  for (const timed of sampleCases()) await measure('repo-steward', timed);
  return rows;
}
