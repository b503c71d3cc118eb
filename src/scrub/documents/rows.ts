import { isSecretKey } from '../local/credentials.js';

const LONGEST_LABEL = 60;

function isLabel(text: string | undefined): text is string {
  return text !== undefined && text !== '' && text.length <= LONGEST_LABEL && !text.includes('\n');
}

/**
 * Writes a table's row as "column: value" lines, so that the rules see which name each value has. If the previous cell
 * names a secret, as in a table of settings, that name is used instead of the column's.
 */
export function rowText(cells: readonly (string | undefined)[], columns: readonly (string | undefined)[]): string {
  const lines = cells.flatMap((cell, index) => {
    if (!cell) return [];
    const [before, column] = [cells[index - 1], columns[index]];
    const label = isLabel(before) && isSecretKey(before) ? before.replace(/:\s*$/, '') : column;
    return isLabel(label) && !cell.includes('\n') ? `${label}: ${cell}` : cell;
  });
  return lines.join('\n\n');
}
