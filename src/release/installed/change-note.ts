import { LIMITS } from '../../core/limits.js';
import { decodeText } from '../../core/text.js';
import { kindOf, readWithin } from '../../host/files.js';
import type { OpenedRelease } from '../../pack/open/release.js';
import { companionsBeside } from '../signature-file.js';
import type { VerifyOptions } from '../verify/result.js';

/**
 * The release's changeNote: the file given to `--change-note`, or else the commit message or the file beside the
 * archive.
 */
export function changeNoteOf(archive: OpenedRelease, { changeNote }: VerifyOptions): string | null {
  if (changeNote === undefined && archive.remote) return archive.changeNote ?? null;
  const path = changeNote ?? companionsBeside(archive).changeNote;
  const bytes = kindOf(path) === 'file' ? readWithin(path, LIMITS.yamlBytes) : undefined;
  return bytes ? decodeText(bytes) : null;
}

/** The parts that src/release/build/change-note.ts writes into every changeNote, whatever has changed. */
const ROUTINE_SECTION = /^## (?:About|Third-party content|Hygiene)\n/;
const ROUTINE_LINE =
  /^(?:# \S+ \S+$|- (?:Archive|sha256|Size|File count|Content digest \(.*\)): |No earlier archive was compared)/;

/** The lines of a changeNote that say what changed. Text that the publisher wrote is never dropped. */
export function whatChangedIn(changeNote: string): string[] {
  return changeNote
    .replaceAll('\r\n', '\n')
    .split(/^(?=## )/m)
    .filter((section) => !ROUTINE_SECTION.test(section))
    .map((section) => section.split('\n').filter((line) => line.trim() !== '' && !ROUTINE_LINE.test(line)))
    .filter((lines) => lines.some((line) => !line.startsWith('## ')))
    .flat();
}
