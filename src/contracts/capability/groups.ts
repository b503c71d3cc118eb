import { type Code, type FindingDetail, finding, type RawFinding } from '../../core/finding.js';
import { baseName } from '../../core/paths.js';
import { entriesAt, isMapping, sentence, valueAt } from '../../core/shape.js';
import type { Document } from '../document.js';

/**
 * A capability's schema files hold groups, such as TRIGGERS, which map the numbers 1, 2, 3 and so on to entries. This
 * is one such entry, with the file that holds it.
 */
export interface Entry {
  file: Document;
  group: string;
  key: string;
  value: unknown;
}

export function entriesOf(file: Document, group: string): Entry[] {
  return entriesAt(file.value, group).map(([key, value]) => ({ file, group, key, value }));
}

export function isNumbered({ key }: Entry): boolean {
  return /^\d+$/.test(key) && Number(key) >= 1;
}

/** Makes a finding that points at an entry, or at one of its fields. */
export function entryFinding(
  code: Code,
  entry: Entry,
  field: string | undefined,
  message: string,
  detail: FindingDetail = {},
): RawFinding {
  const at = [entry.group, isNumbered(entry) ? Number(entry.key) : entry.key, ...(field === undefined ? [] : [field])];
  return finding(code, entry.file.path, { ...detail, line: entry.file.lineOf(at), message: sentence({ at, message }) });
}

/** Merges one group across all schema files. If two entries have the same key, the one in the later file wins. */
export function mergeGroup(files: readonly Document[], group: string): { entries: Entry[]; findings: RawFinding[] } {
  const merged = new Map<string, Entry>();
  const findings: RawFinding[] = [];
  for (const entry of files.flatMap((file) => entriesOf(file, group))) {
    const hidden = merged.get(entry.key);
    const message = `is hidden by the entry with the same key in ${baseName(entry.file.path)}`;
    if (hidden) findings.push(entryFinding('capability/hidden-entry', hidden, undefined, message));
    merged.set(entry.key, entry);
  }
  // A group is reported if no file gives it an entry, or if this file writes it as something other than a mapping.
  const unread = files.filter(({ value }) => {
    const content = valueAt(value, group);
    return content !== undefined && (merged.size === 0 || (content !== null && !isMapping(content)));
  });
  const empty = unread.map(({ path, lineOf }) =>
    finding('capability/empty-group', path, { line: lineOf([group]), message: `${group} holds no numbered entries` }),
  );
  return { entries: [...merged.values()], findings: findings.concat(empty) };
}
