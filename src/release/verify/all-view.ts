import { plural } from '../../core/text.js';
import { type VerdictRow, verdictTable } from '../../core/verdict-table.js';
import type { View } from '../../core/view.js';
import { shortVerdict } from '../../pack/approvals/verdict.js';
import { describeBasis, type VerifyResult } from './result.js';
import type { VerifyAllResult } from './verify.js';

/** The text output of `pack verify` for several archives: a table with one verdict for each. */
export function verifyAllView({ ok, archives }: VerifyAllResult): View {
  const rows = archives.map(rowOf);
  const hasFailed = rows.some(({ verdict }) => verdict === 'failed');
  const next = hasFailed
    ? 'do not install or publish those that failed'
    : 'run `pack verify` on each one that is not ok, one at a time, to see what to do';
  return {
    verdict: `Verified ${archives.filter((result) => result.ok).length} of ${plural(archives.length, 'archive')}`,
    details: verdictTable(rows),
    next: ok ? undefined : next,
  };
}

function rowOf(result: VerifyResult): VerdictRow {
  const { ok, archive, profile } = result;
  const { verdict, holding } = shortVerdict(result);
  const [path, edits] = [profile?.path ?? archive.path, profile ? profile.changed.length + profile.missing.length : 0];
  if (edits > 0) return { verdict: 'edited', path, remark: plural(edits, 'file differs', 'files differ') };
  return { verdict, path, remark: ok ? proofOf(result) : holding };
}

function proofOf({ basis, signer, upstream = [] }: VerifyResult): string {
  const pins = basis.filter((each) => each !== 'self-consistent');
  return pins.length === 0 ? 'no pin or signature' : `checked against ${describeBasis(pins, signer, upstream)}`;
}
