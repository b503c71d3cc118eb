import { plural } from '../../model/text.js';
import type { SyncResult } from '../../operations/sync/sync.js';
import type { View } from '../view.js';
import { changeLines, originalsLine, someOf } from './changes.js';
import { stepsToBuild } from './init.js';

export function syncView(result: SyncResult, pack: string, verbose: boolean): View {
  const { status, changes, conflicts, kept, available, originals } = result;
  const count = plural(changes.length, 'file');
  const [verdict, next] = {
    updated: [`Updated ${count}`, `raise \`version\` in pack.yaml, then ${stepsToBuild(result, pack)}`],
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
      ...originalsLine(originals),
      ...(kept.length > 0 ? [`edited in the pack, and kept: ${someOf(kept, verbose)}`] : []),
      ...(available.length > 0 ? [`in the profile only (--skill NAME adds one): ${someOf(available, verbose)}`] : []),
    ],
    next,
  };
}
