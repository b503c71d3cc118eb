import { type Command, type CommonFlags, flag, reply } from '../../core/command.js';
import { PackError } from '../../core/errors.js';
import { plural } from '../../core/text.js';
import { columns, type View } from '../../core/view.js';
import { findPack, isDistribution, workspacePacks } from '../../pack/locate.js';
import { type BumpAllResult, type BumpOptions, type BumpResult, bump, bumpAll } from './bump.js';
import { LEVELS, type Level } from './next-version.js';

export const commands: Command[] = [
  {
    usage: 'bump [pack] [level]',
    description: 'raise the version by the level that you name (major, minor or patch), or that the changes suggest',
    examples: ['bump helper minor', 'bump --all --previous git@example.org:you/packs.git'],
    flags: [
      flag('--all', 'raise every pack under packs/; with --previous, only those that changed'),
      flag('--previous <archive|dir|remote>', 'the last release, to compare with and to count the new version from'),
      flag('--dry-run', 'show the new version, and write nothing'),
    ],
    async run(flags: CommonFlags & BumpOptions & { all?: boolean }, first?: string, second?: string) {
      const isLevel = second === undefined && LEVELS.includes(first as Level) && (flags.all || !findPack(first ?? ''));
      const [pack, level] = isLevel ? [undefined, first] : [first, second];
      const options = { ...flags, level: level as Level | undefined };
      if (flags.all && pack !== undefined) throw new PackError('usage', 'give a pack or --all, not both');
      if (!flags.all && isWorkspace(pack ?? '.'))
        throw new PackError('usage', 'name a pack, or give --all for every pack under packs/');
      return flags.all ? reply(await bumpAll(options), bumpAllView) : reply(await bump(pack ?? '.', options), bumpView);
    },
  },
];

function isWorkspace(typed: string): boolean {
  return typed === '.' && !findPack(typed) && !isDistribution(typed) && workspacePacks().length > 0;
}

function explanation({ status, level, reasons = [], previous }: BumpResult): string {
  if (status === null) return 'see the errors above';
  return {
    raised: `${level}${reasons.length > 0 ? `: ${reasons.join('; ')}` : ''}`,
    unchanged: 'nothing changed since its release',
    withdrawn: 'withdrawn, and nothing changed since',
    kept: 'the version is high enough already',
    new: 'not released yet',
    behind: `behind ${previous}, which is released already`,
  }[status];
}

function versions({ from, to }: BumpResult): string {
  return from === to ? (from ?? '') : `${from} -> ${to}`;
}

function nextStep(packs: readonly BumpResult[], ok: boolean): string | undefined {
  if (!ok || !packs.some(({ status }) => status === 'raised')) return undefined;
  return packs.some(({ written }) => written)
    ? 'run `pack build`, with the same --previous if you gave one'
    : 'run this again without --dry-run';
}

function bumpView(result: BumpResult): View {
  const { ok, name, status, written } = result;
  if (!ok) return { verdict: `Not raised: ${name}` };
  const verb = status !== 'raised' ? 'Kept' : written ? 'Raised' : 'Dry run: would raise';
  return { verdict: `${verb} ${name} ${versions(result)} (${explanation(result)})`, next: nextStep([result], ok) };
}

function bumpAllView({ ok, packs }: BumpAllResult): View {
  const count = packs.filter(({ status }) => status === 'raised').length;
  const verb = count === 0 || packs.some(({ written }) => written) ? 'Raised' : 'Dry run: would raise';
  return {
    verdict: ok ? `${verb} ${count} of ${plural(packs.length, 'pack')}` : 'No version was raised',
    details: columns(packs.map((pack) => [pack.name, versions(pack), explanation(pack)])),
    next: nextStep(packs, ok),
  };
}
