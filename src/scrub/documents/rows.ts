import { isSecretKey } from '../local/credentials.js';

const LONGEST_LABEL = 60;

function isLabel(text: string | undefined): text is string {
  return text !== undefined && text !== '' && text.length <= LONGEST_LABEL && !text.includes('\n');
}

/**
 * A row of a table as a person reads it: each value under its column's name. In a table of settings, the cell before
 * it names it.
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
