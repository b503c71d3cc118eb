import { plural, shellWord } from '../../core/text.js';
import { columns, type View } from '../../core/view.js';
import type { InstallResult } from '../install/result.js';
import { detailRows, FOLLOW_THE_HINTS, nextStep, planRows, type ViewFlags } from '../install/view.js';
import type { InstallFromResult, RestoredPack } from './install-from.js';
import type { ListOptions, ListResult } from './list.js';
import type { UpgradedPack, UpgradeResult } from './upgrade.js';

const NONE_INSTALLED = { verdict: 'No packs are installed', next: 'install one with `pack install ARCHIVE_OR_URL`' };

/** The text output of `pack list`. */
export function listView({ ok, packs, saved }: ListResult, { save }: ListOptions): View {
  if (ok && packs.length === 0 && saved === null) return NONE_INSTALLED;
  const rows = packs.map(({ profile, name, version, signer, source }) => {
    return [profile, name, version ?? '', signer ?? 'not signed', source ?? 'none'];
  });
  const notSaved = save === undefined ? '' : '; no lock file was written';
  const usual = saved
    ? `on another machine, run \`pack install --from ${shellWord(saved)}\``
    : 'look for newer releases with `pack upgrade --dry-run`';
  return {
    body: rows.length > 0 ? columns([['PROFILE', 'PACK', 'VERSION', 'SIGNER', 'SOURCE'], ...rows]) : [],
    verdict: saved
      ? `Saved ${plural(packs.length, 'pack')} to ${saved}`
      : `${plural(packs.length, 'pack')} installed${notSaved}`,
    next: ok ? usual : FOLLOW_THE_HINTS,
  };
}

const UPGRADE_WORDS: Record<UpgradedPack['status'], string> = {
  upgraded: 'upgraded',
  available: 'can be upgraded',
  current: 'nothing newer at its source',
  withdrawn: 'withdrawn, and nothing newer is out',
  'no-source': 'no source',
  refused: 'refused; nothing was changed',
  failed: 'failed; nothing was changed',
};

/** The text output of `pack upgrade`. `wasShown` has the profiles whose plans were already printed at a prompt. */
export function upgradeView({ ok, packs }: UpgradeResult, flags: ViewFlags, wasShown: ReadonlySet<unknown>): View {
  if (packs.length === 0) return NONE_INSTALLED;
  const versions = ({ from, to }: UpgradedPack): string =>
    `${from ?? ''}${to === null || to === from ? '' : ` -> ${to}`}`;
  const count = packs.filter(({ status }) => status === 'upgraded' || status === 'available').length;
  const done = `${flags.dryRun ? 'Would upgrade' : 'Upgraded'} ${count} of ${plural(packs.length, 'pack')}`;
  return {
    body: blocks(
      packs.map((pack) => [`${pack.profile} ${versions(pack)}`, pack.install]),
      flags,
      wasShown,
    ),
    verdict: packs.every(({ status }) => status === 'current') ? 'Nothing to upgrade' : done,
    details: columns(packs.map((pack) => [pack.profile, versions(pack), UPGRADE_WORDS[pack.status]])),
    next: nextAfter(ok, packs),
  };
}

const RESTORE_WORDS: Record<RestoredPack['status'], string> = {
  installed: 'installed',
  available: 'can be installed',
  current: 'already installed',
  'no-source': UPGRADE_WORDS['no-source'],
  refused: UPGRADE_WORDS.refused,
  failed: UPGRADE_WORDS.failed,
};

/** The text output of `pack install --from`. */
export function installFromView(
  { ok, packs }: InstallFromResult,
  flags: ViewFlags,
  wasShown: ReadonlySet<unknown>,
): View {
  const count = packs.filter(({ status }) => ['installed', 'available', 'current'].includes(status)).length;
  return {
    body: blocks(
      packs.map(({ profile, version, install }) => [`${profile} ${version ?? ''}`, install]),
      flags,
      wasShown,
    ),
    verdict: `${flags.dryRun ? 'Would install' : 'Installed'} ${count} of ${plural(packs.length, 'pack')}`,
    details: columns(packs.map(({ profile, version, status }) => [profile, version ?? '', RESTORE_WORDS[status]])),
    next: nextAfter(ok, packs),
  };
}

function nextAfter(ok: boolean, packs: readonly { status: string }[]): string | undefined {
  if (!ok) return FOLLOW_THE_HINTS;
  return packs.some(({ status }) => status === 'available') ? 'run this again without --dry-run' : undefined;
}

/** A heading and some rows for each pack that has something to change. */
function blocks(
  packs: readonly [heading: string, install: InstallResult | null][],
  flags: ViewFlags,
  wasShown: ReadonlySet<unknown>,
): string[] {
  const lines = packs.flatMap(([heading, install]) => {
    if (!install?.plan || install.plan.action === 'none') return [];
    const rows = [
      ...(wasShown.has(install.plan.profile) ? [] : planRows(install, flags.verbose)),
      ...detailRows(install, flags),
      ...(install.installed ? [['next', nextStep(install.plan)]] : []),
    ];
    return ['', heading, ...columns(rows).map((line) => `  ${line}`)];
  });
  return lines.slice(1);
}
