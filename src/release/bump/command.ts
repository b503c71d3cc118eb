import { type Command, type CommonFlags, flag, reply } from '../../core/command.js';
import { PackError } from '../../core/errors.js';
import { plural, shellWord } from '../../core/text.js';
import { columns, type View } from '../../core/view.js';
import { findPack, isDistribution, workspacePacks } from '../../pack/locate.js';
import { publicUrl } from '../../pack/open/git.js';
import { isGitUrl } from '../../pack/remote/address.js';
import { type BumpAllResult, type BumpOptions, type BumpResult, bump, bumpAll } from './bump.js';
import { LEVELS, type Level } from './next-version.js';

/** `pack bump` raises the version of one pack or all of them, and prints each new version with its reason. */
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
      // In `pack bump minor`, the only argument is the level, unless a pack has that name.
      const isLevel = second === undefined && LEVELS.includes(first as Level) && (flags.all || !findPack(first ?? ''));
      const [pack, level] = isLevel ? [undefined, first] : [first, second];
      const options = { ...flags, level: level as Level | undefined };
      if (flags.all && pack !== undefined) throw new PackError('usage', 'give a pack or --all, not both');
      if (!flags.all && isWorkspace(pack ?? '.'))
        throw new PackError('usage', 'name a pack, or give --all for every pack under packs/');
      const build = buildCommand(flags.all ? '--all' : pack, flags.previous);
      if (flags.all) return reply(await bumpAll(options), (result) => bumpAllView(result, build));
      return reply(await bump(pack ?? '.', options), (result) => bumpView(result, build));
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

function buildCommand(target: string | undefined, previous: string | undefined): string {
  const words = [
    target ?? [],
    previous === undefined ? [] : ['--previous', isGitUrl(previous) ? publicUrl(previous) : previous],
  ].flat();
  return ['pack build', ...words.map((word) => shellWord(word))].join(' ');
}

function nextStep(packs: readonly BumpResult[], ok: boolean, build: string): string | undefined {
  if (!ok) return undefined;
  if (packs.some(({ status, written }) => status === 'raised' && !written)) return 'run this again without --dry-run';
  return packs.some(({ status }) => status === 'raised' || status === 'kept' || status === 'new')
    ? `run \`${build}\``
    : undefined;
}

function bumpView(result: BumpResult, build: string): View {
  const { ok, name, status, written } = result;
  if (!ok) return { verdict: `Not raised: ${name}` };
  const verb = status !== 'raised' ? 'Kept' : written ? 'Raised' : 'Dry run: would raise';
  return {
    verdict: `${verb} ${name} ${versions(result)} (${explanation(result)})`,
    next: nextStep([result], ok, build),
  };
}

function bumpAllView({ ok, packs }: BumpAllResult, build: string): View {
  const count = packs.filter(({ status }) => status === 'raised').length;
  const verb = count === 0 || packs.some(({ written }) => written) ? 'Raised' : 'Dry run: would raise';
  return {
    verdict: ok ? `${verb} ${count} of ${plural(packs.length, 'pack')}` : 'No version was raised',
    details: columns(packs.map((pack) => [pack.name, versions(pack), explanation(pack)])),
    next: nextStep(packs, ok, build),
  };
}
