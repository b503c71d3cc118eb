import { isDeepStrictEqual } from 'node:util';
import type { RawFinding } from '../../core/finding.js';
import { shellWord } from '../../core/text.js';
import { editing } from '../../host/writer/writer.js';
import type { Withdrawal } from '../../pack/remote/withdrawal.js';
import { redactor } from '../../scrub/redactor.js';
import { type WithdrawnVersion, withdrawnFinding } from '../install/origin.js';
import { readRecord, saveOrigin } from '../install/record.js';
import { isSignedBy } from '../signature.js';
import type { Offer } from './offers.js';
import type { InstalledPack } from './profiles.js';

/** What the install record keeps of a source's withdrawals. */
export function toRemember(withdrawals: readonly WithdrawnVersion[]): WithdrawnVersion[] | undefined {
  return withdrawals.length === 0 ? undefined : withdrawals.map(({ version, reason }) => ({ version, reason }));
}

/**
 * Saves the withdrawals in the install record. `list` can then warn without the network, and `install` can refuse the
 * profile's saved copy of a withdrawn release.
 */
export async function rememberWithdrawals(
  { root, origin }: InstalledPack,
  withdrawals: readonly WithdrawnVersion[],
): Promise<void> {
  const withdrawn = toRemember(withdrawals);
  if (isDeepStrictEqual(withdrawn, origin.withdrawn)) return;
  await editing(root, () => saveOrigin(root, { ...(readRecord(root)?.origin ?? origin), withdrawn }));
}

/**
 * The finding for an installed release that was withdrawn. A downgrade may undo what the release has set up, so the
 * hint gives the command and leaves the choice to the operator.
 */
export async function reportWithdrawal(
  { profile, origin }: InstalledPack,
  withdrawal: Withdrawal,
  newer: Offer | undefined,
  lastGood: Offer | undefined,
): Promise<RawFinding> {
  const { bytes, signature } = withdrawal;
  const isTrusted = !origin.signer || (signature !== undefined && (await isSignedBy(bytes, signature, origin.signer)));
  const found = withdrawnFinding(withdrawal);
  const message = found.message + (isTrusted ? '' : " (the withdrawal is not signed with the profile's key)");
  if (newer) return { ...found, message, severity: 'warning', hint: `Version ${newer.version} replaces it.` };
  const hint = lastGood
    ? `No later release is out. To go back to ${lastGood.version}, run: pack install ${shellWord(lastGood.target)} --name ${profile}`
    : `No other release is out. Stop using the profile, or remove it: hermes profile delete ${profile}`;
  return { ...found, message, hint: redactor().allow(hint) };
}
