import { groupBy } from '../core/groups.js';
import { plural } from '../core/text.js';
import type { UnreadPart } from './context.js';

/** A file with something in it that the scrub cannot turn into text. */
export interface UnreadFile {
  path: string;
  parts: UnreadPart[];
}

export function unreadFiles(scans: readonly { path: string; unread: UnreadPart[] }[]): UnreadFile[] {
  return scans.filter(({ unread }) => unread.length > 0).map(({ path, unread }) => ({ path, parts: unread }));
}

/** Summarises unread content, for example as "pixels in 3 files, scanned pages in 1 file". */
export function describeUnread(files: readonly UnreadFile[]): string {
  const byPart = groupBy(files.flatMap(({ parts }) => parts).sort(), (part) => part);
  return [...byPart].map(([part, all]) => `${part} in ${plural(all.length, 'file')}`).join(', ');
}
