import { type Allowance, contentOf, DAMAGED, type Member, TOO_LARGE, unreadable } from '../containers/member.js';
import type { Range } from '../rule.js';
import { Leftovers } from './pdf-leftovers.js';
import { storedMembers } from './pdf-streams.js';
import { shownMembers, sizeOf } from './pdf-thread.js';

const TOO_SLOW = unreadable('limit', 'reading it takes too much time or memory');
const SAVE_AS = '("Save As" writes a copy without them)';
const SLOW_REVISIONS = unreadable('limit', `reading its earlier revisions takes too much time or memory ${SAVE_AS}`);
const SLOW_LEFTOVERS = unreadable('limit', `reading its removed pages takes too much time or memory ${SAVE_AS}`);
const DAMAGED_REVISIONS = unreadable('damage', `its earlier revisions cannot all be opened ${SAVE_AS}`);

const END_OF_REVISION = /startxref\s+(\d+)\s*%%EOF/g;
/**
 * Word ends each file with an update that changes no object (ISO 32000-1, section 7.5.8.4), and so is not a revision.
 */
const EMPTY_UPDATE = /^\s*xref\s+0 0\s+trailer\s*<<.*\/XRefStm/s;

/**
 * The offset at which each earlier revision ends, the latest first. Saving an edit in place appends it to the file, so
 * the earlier document remains, including whatever the edit removed (ISO 32000-1, section 7.5.6).
 */
function earlierEnds(bytes: Buffer, between: readonly Range[]): number[] {
  // A linearized PDF has an extra %%EOF before the end of its first page, which is not the end of a revision.
  const firstPageEnd = Number(/\/Linearized[^>]*\/E\s+(\d+)/.exec(bytes.toString('latin1', 0, 1024))?.[1] ?? 0);
  const ends = between.flatMap(({ start, end }) =>
    [...bytes.toString('latin1', start, end).matchAll(END_OF_REVISION)]
      .filter(([, table]) => Number(table) > 0)
      .map((mark) => start + mark.index + mark[0].length),
  );
  const isChanged = (end: number, index: number): boolean =>
    index === ends.length - 1
      ? bytes.includes('obj', end)
      : !EMPTY_UPDATE.test(bytes.toString('latin1', end, Math.min(end + 512, ends[index + 1] as number)));
  return ends.filter((end, index) => (index > 0 || end > firstPageEnd) && isChanged(end, index)).reverse();
}

/**
 * Returns the members if they fit in the allowance, which limits how much one file may unpack to, and otherwise an
 * error. A failure uses up the allowance, so an archive of many slow PDFs is refused after the first.
 */
function withinAllowance(allowance: Allowance, members: Member[] | undefined, refusal: Member): Member[] {
  if (allowance.spend(members ? sizeOf(members) : Infinity)) return members ?? [];
  return [members ? TOO_LARGE : refusal];
}

function* earlierMembers(members: readonly Member[], current: readonly Member[]): Generator<Member> {
  const known = new Set(current.map(contentOf));
  for (const member of members) {
    if (member.kind === 'unreadable') yield member.cause === 'limit' ? member : DAMAGED_REVISIONS;
    else if (!known.has(contentOf(member)))
      yield 'place' in member ? { ...member, place: `${member.place} of an earlier revision` } : member;
  }
}

/**
 * The text that only removed pages have. Such pages may refer to objects that are gone, so damage is not reported.
 * Their raw streams are searched in any case.
 */
function* leftoverMembers(members: readonly Member[], shown: readonly Member[]): Generator<Member> {
  const known = new Set(shown.map(contentOf));
  for (const member of members) {
    if (member.kind === 'unreadable' && member.cause === 'limit') yield member;
    else if (member.kind === 'text' && !known.has(contentOf(member)))
      yield { ...member, place: 'on a page that was removed or replaced, but is still in the file' };
  }
}

/**
 * Splits a PDF into pieces for the secret scan ("members"). It reads the raw streams, the current document, its earlier
 * revisions, and any removed pages that are still in the file.
 */
export function* pdfMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  const between: Range[] = [];
  const leftovers = new Leftovers();
  let fault: Member | undefined;
  for (const member of storedMembers(bytes, allowance, between, leftovers)) {
    if (member.kind === 'unreadable') fault ??= member;
    else yield member;
  }
  if (fault === TOO_LARGE || !allowance.spend(0)) return yield TOO_LARGE;
  const shown = shownMembers(bytes, [bytes.length]);
  // A damaged stream has used up the allowance, so nothing further can be read.
  if (fault) return yield* [...(shown ?? []), DAMAGED];
  const current = withinAllowance(allowance, shown, TOO_SLOW);
  yield* current;
  if (current.some(({ kind }) => kind === 'unreadable')) return;
  const ends = earlierEnds(bytes, between);
  const earlier = ends.length > 0 ? withinAllowance(allowance, shownMembers(bytes, ends), SLOW_REVISIONS) : [];
  yield* earlierMembers(earlier, current);
  const rest = allowance.spend(0) ? leftovers.asDocument(bytes) : undefined;
  if (rest)
    yield* leftoverMembers(withinAllowance(allowance, shownMembers(rest, [rest.length]), SLOW_LEFTOVERS), [
      ...current,
      ...earlier,
    ]);
}
