import type { Command, CommonFlags } from '../../core/command.js';
import { flag, PRIVATE_FLAG, reply } from '../../core/command.js';
import { groupBy } from '../../core/groups.js';
import { plural, shellWord } from '../../core/text.js';
import type { View } from '../../core/view.js';
import { changeLines, originalsLine, someOf } from '../changes-view.js';
import { FROM_FLAG, stepsToBuild } from '../init/command.js';
import type { Drift } from './drift.js';
import type { SyncOptions, SyncResult } from './sync.js';
import { sync } from './sync.js';

/** `pack sync`, and the text that it prints: the changes, the conflicts, and the differences that it only reports. */
export const commands: Command[] = [
  {
    usage: 'sync <pack>',
    description: "bring a pack's SOUL, skills, jobs, hooks and MCP servers up to date with a Hermes profile",
    examples: ['sync helper --from default --dry-run'],
    flags: [
      { ...FROM_FLAG, required: true },
      flag('--skill <name>', 'add this skill or category of the profile', { repeatable: true }),
      flag('--keep <path>', "keep the pack's version of this file or folder", { repeatable: true }),
      flag('--take <path>', "take the profile's version of this file or folder", { repeatable: true }),
      flag('--fix', 'put placeholders into what is copied, as `scrub --fix` does'),
      flag('--dry-run', 'show the changes, and write nothing'),
      PRIVATE_FLAG,
    ],
    run: async (flags: CommonFlags & SyncOptions, pack: string) =>
      reply(await sync(pack, flags), (result) => syncView(result, pack, flags.verbose)),
  },
];

const DRIFT: Record<string, string> = {
  'setting differs': 'settings that differ',
  'setting profile-only': 'settings in the profile only',
  'setting pack-only': 'settings in the pack only',
  'variable profile-only': 'variables in use that pack.yaml does not declare',
  'variable pack-only': 'required variables that the profile does not set',
};

function driftLines(drift: readonly Drift[], verbose: boolean): string[] {
  const groups = groupBy(drift, ({ kind, status }) => DRIFT[`${kind} ${status}`]);
  return [...groups].map(
    ([label, some]) =>
      `${label}: ${someOf(
        some.map(({ name }) => name),
        verbose,
      )}`,
  );
}

function syncView(result: SyncResult, pack: string, verbose: boolean): View {
  const { status, changes, conflicts, kept, available, originals } = result;
  const count = plural(changes.length, 'file');
  const [verdict, next] = {
    updated: [
      `Updated ${count}`,
      `\`pack bump ${shellWord(pack)} patch\` if you have released this version, then ${stepsToBuild(result, pack)}`,
    ],
    'up-to-date': ['The pack is up to date', result.ok ? undefined : stepsToBuild(result, pack)],
    'dry-run': [`Would update ${count}`, 'run this again without --dry-run'],
    stopped: ['Stopped; nothing was written', undefined],
  }[status] as [string, string | undefined];
  return {
    body: [
      ...changes.flatMap((change) =>
        changeLines(change, verbose, status === 'updated' ? change.action : `to be ${change.action}`),
      ),
      ...conflicts.flatMap((change) => changeLines(change, verbose, 'conflict (- pack, + profile)')),
    ],
    verdict,
    details: [
      ...result.shared.map(
        ({ path, folder }) => `${path} is shared from ${folder}, so other packs may ship this change too`,
      ),
      ...originalsLine(originals),
      ...(kept.length > 0 ? [`edited in the pack, and kept: ${someOf(kept, verbose)}`] : []),
      ...(available.length > 0
        ? [`skills in the profile only (--skill NAME adds one): ${someOf(available, verbose)}`]
        : []),
      ...driftLines(result.drift, verbose),
    ],
    next,
  };
}
