import { plural } from '../core/text.js';
import type { ShownChange } from './file-changes.js';

const LINES_SHOWN = 60;

export function changeLines(
  { path, action, renamedTo, diff }: ShownChange,
  verbose: boolean,
  label: string = action,
): string[] {
  const shown = verbose ? diff : diff.slice(0, LINES_SHOWN);
  const rest =
    shown.length < diff.length
      ? [`  and ${plural(diff.length - shown.length, 'more line')} (--verbose shows all)`]
      : [];
  return [`${label} ${path}${renamedTo ? ` -> ${renamedTo}` : ''}`, ...shown.map((line) => `  ${line}`), ...rest];
}

export function originalsLine(originals: string | null): string[] {
  return originals === null ? [] : [`the originals are in ${originals}`];
}

/** A few names in a line, or all of them. */
export function someOf(names: readonly string[], verbose: boolean, most = 5): string {
  if (verbose || names.length <= most) return names.join(', ');
  return `${names.slice(0, most).join(', ')} and ${names.length - most} more (--verbose shows all)`;
}
