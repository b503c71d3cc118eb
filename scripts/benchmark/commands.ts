import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import type { Input } from './inputs.js';
import { laterReleaseCases } from './later-releases.js';
import {
  type Case,
  type Contender,
  emptyFolder,
  FINDINGS_OR_NOT,
  library,
  milliseconds,
  onNode,
  pack,
  race,
  timeInProcess,
} from './measure.js';

const STEWARD = resolve('packs/repo-steward');
const PROFILE = join(STEWARD, 'contracts/profile-example.yaml');
const REPORT = join(STEWARD, 'contracts/report-example.json');
export const QUERY = 'plan the tables for my site';

/** The commands that verify an archive and then write it somewhere. */
export function releaseCases({ archive, servable: skill }: Input, work: string): Case[] {
  const out = join(work, 'out');
  const [page, to] = [join(out, 'review.html'), join(out, 'remote.git')];
  const emptyRemote = (): void => void execFileSync('git', ['init', '--quiet', '--bare', to]);
  const cases: Case[] = [
    ['review', [archive, '--out', page], () => library.review(archive, { out: page })],
    ['export --as skills', [archive, '--out', out], () => library.exportArchive(archive, { as: 'skills', out })],
    [
      'export --as well-known',
      [archive, '--out', out, ...skill.map((name) => `--skill=${name}`)],
      () => library.exportArchive(archive, { as: 'well-known', out, skill }),
    ],
    ['publish', [archive, '--to', to], () => library.publish(archive, { to }), emptyRemote],
    ['install', [archive, '--yes'], () => library.install(archive, { yes: true })],
  ];
  // With no skill that a site can serve, that export would only be refused.
  return cases.filter(([command]) => skill.length > 0 || command !== 'export --as well-known');
}

export function contenderFor([command, args, , setUp]: Case, work: string): Required<Contender> {
  const prepare = (): void => {
    emptyFolder(join(work, 'out'));
    setUp?.();
  };
  // A skill that other hosts would refuse holds back no other's zip.
  const statuses = command === 'export --as skills' ? FINDINGS_OR_NOT : [0];
  return { argv: pack(...command.split(' '), ...args), prepare, statuses };
}

function casesFor(input: Input, work: string, db: string): Case[] {
  const { source, archive } = input;
  const out = join(work, 'out');
  const [to, fresh, reviews] = [join(out, 'unpacked'), join(out, 'fresh.db'), join(out, 'reviews.yaml')];
  return [
    ['build', [source, '--out', out], () => library.build(source, { out })],
    ['verify', [archive], () => library.verify(archive)],
    ['check', [source], () => library.check(source)],
    ['scrub', [source], () => library.scrub(source)],
    ['licenses', [source], () => library.licenses(source)],
    ['diff', [archive, source], () => library.diff(archive, source)],
    [
      'approve',
      [archive, '--reviews', reviews, '--all', '--reason', 'Timing'],
      () => library.approve(archive, { reviews, all: true, reason: 'Timing' }),
    ],
    ['unpack', [archive, '--to', to], () => library.unpack(archive, { to })],
    ...releaseCases(input, work),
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

/**
 * Each command through the executable, through the npm package, and through the library in a process that has run it
 * before.
 */
export async function commandRows(inputs: readonly Input[], runs: number, work: string): Promise<string[][]> {
  const rows: string[][] = [];
  const measure = async (label: string, timed: Case): Promise<void> => {
    const [command, , call] = timed;
    const contender = contenderFor(timed, work);
    const times = [
      ...race([contender, onNode(contender)], runs, work),
      await timeInProcess(call, contender.prepare, runs),
    ];
    rows.push([`\`${command}\``, label, ...times.map(milliseconds)]);
  };
  for (const input of inputs) {
    const db = join(work, `${input.label}.db`);
    await library.indexCatalog(input.source, { db });
    for (const timed of [...casesFor(input, work, db), ...(await laterReleaseCases(input, work))])
      await measure(input.label, timed);
  }
  for (const timed of sampleCases()) await measure('repo-steward', timed);
  return rows;
}
