import { CATALOGUE, type RawFinding } from '../../core/finding.js';
import { likelySecrets } from '../../scrub/known-secrets.js';
import { type Decision, placeOf, REMOVED } from './decision.js';
import { type Item, matchedValue } from './items.js';
import type { Ledger } from './ledger.js';
import type { Lookup } from './look-up.js';
import { isSettingsFile } from './settings-parts.js';

const NOBODY = 'not recorded';

/** Why a decision was made, by whom and when. */
export type Signature = Required<Pick<Decision, 'reason' | 'by' | 'date'>>;

export interface Approval {
  /** Each item of the release (a part, a licence or a finding), with the decision that already covers it, if any. */
  lookups: readonly Lookup[];
  /** What the reviewer approves now. */
  chosen: ReadonlySet<Lookup>;
  signature: Signature;
  /** All findings, including answered ones. They show which files hold something private. */
  findings: readonly RawFinding[];
}

/**
 * The lines that an approval adds to the reviews file. An item that passes because of a decision in another pack, or in
 * format 1, also gets a line for this pack, with the original reason. Without that line, its removal from a later
 * release would go unnoticed.
 */
export function newDecisions(ledger: Ledger, { lookups, chosen, signature, findings }: Approval): Decision[] {
  const { pack, version, baseline } = ledger;
  const isGuessable = guessableTest(ledger, findings);
  const release = { pack, ...(version !== undefined && { version }) };
  const lines = lookups.flatMap((lookup): Decision | [] => {
    const { item, decision, last, status } = lookup;
    if (!chosen.has(lookup) && !needsOwnLine(lookup)) return [];
    const { reason, by = NOBODY, date = signature.date } = decision ?? signature;
    if (status === 'removed') return { ...(last as Decision), ...release, digest: REMOVED, reason, by, date };
    return { ...release, ...ledger.stored(item), digest: ledger.digestOf(item, isGuessable(item)), reason, by, date };
  });
  // If this becomes the oldest approved release, it must list the parts that it was compared with, or their removal
  // would never be asked about again.
  const compared = baseline.isFromLater ? [...baseline.parts.values()] : [];
  const stillMissing = lookups.flatMap((each) => (each.status === 'removed' && !chosen.has(each) && each.last) || []);
  const inherited = (baseline.parts.size === 0 ? stillMissing : compared).map((each) => ({
    by: NOBODY,
    date: signature.date,
    ...each,
    ...release,
  }));
  // One value may appear on several lines of a file.
  return [...new Map([...inherited, ...lines].map((line) => [placeOf(line) + line.digest, line])).values()];
}

/** Whether an item that passes already must be recorded again, for this pack and in the current format. */
function needsOwnLine({ item, decision, last, followsPart }: Lookup): boolean {
  if (decision === undefined || followsPart) return false;
  return item.part ? decision !== last : decision.date === undefined && !(item.finding && matchedValue(item.finding));
}

/** Makes a test of whether an item may hold a secret or private name that could be guessed from a quick digest. */
function guessableTest(ledger: Ledger, findings: readonly RawFinding[]): (item: Item) => boolean {
  const withLeaks = new Set(findings.flatMap(({ code, path }) => (CATALOGUE[code].leak ? path : [])));
  const isPrivate = (path: string): boolean => withLeaks.has(path) || isSettingsFile(path);
  return (item) => {
    const { name, path } = ledger.stored(item);
    if (name !== item.name || path !== item.path || isPrivate(item.path)) return true;
    if (item.component) return item.component.licenseFiles.some(isPrivate);
    return (item.part?.files ?? []).some((file) => isPrivate(file.path) || likelySecrets(file).length > 0);
  };
}
