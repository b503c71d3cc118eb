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
/** Word ends each file with an update that changes no object (ISO 32000-1, section 7.5.8.4). */
const EMPTY_UPDATE = /^\s*xref\s+0 0\s+trailer\s*<<.*\/XRefStm/s;

/**
 * An edit that is saved in place leaves the earlier document in the file, with what the edit removed (ISO 32000-1,
 * section 7.5.6). Gives where each of those ends, the latest first.
 */
function earlierEnds(bytes: Buffer, between: readonly Range[]): number[] {
  // A file that is laid out for the web has one such mark before the end of its first page, which ends no revision.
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

/** One file may hold many PDFs. After the first that passes a limit no more are tried, so the refusal comes quickly. */
function within(allowance: Allowance, members: Member[] | undefined, refusal: Member): Member[] {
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

/** What the leftovers refer to may be gone, so damage is no fault. Their streams are searched in any case. */
function* leftoverMembers(members: readonly Member[], shown: readonly Member[]): Generator<Member> {
  const known = new Set(shown.map(contentOf));
  for (const member of members) {
    if (member.kind === 'unreadable' && member.cause === 'limit') yield member;
    else if (member.kind === 'text' && !known.has(contentOf(member)))
      yield { ...member, place: 'on a page that was removed or replaced, but is still in the file' };
  }
}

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
  // A damaged stream has used up the allowance.
  if (fault) return yield* [...(shown ?? []), DAMAGED];
  const current = within(allowance, shown, TOO_SLOW);
  yield* current;
  if (current.some(({ kind }) => kind === 'unreadable')) return;
  const ends = earlierEnds(bytes, between);
  const earlier = ends.length > 0 ? within(allowance, shownMembers(bytes, ends), SLOW_REVISIONS) : [];
  yield* earlierMembers(earlier, current);
  const rest = allowance.spend(0) ? leftovers.asDocument(bytes) : undefined;
  if (rest)
    yield* leftoverMembers(within(allowance, shownMembers(rest, [rest.length]), SLOW_LEFTOVERS), [
      ...current,
      ...earlier,
    ]);
}
