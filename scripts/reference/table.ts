/** Escapes text for a table cell. "<" would open an HTML tag, except between backticks. */
function cell(text: string): string {
  return text
    .replace(/`[^`]*`|</g, (part) => (part === '<' ? '&lt;' : part))
    .replaceAll('|', '\\|')
    .replaceAll('\n', ' ');
}

function row(cells: readonly string[]): string {
  return `| ${cells.map(cell).join(' | ')} |\n`;
}

export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return `${row(headings)}|${'---|'.repeat(headings.length)}\n${rows.map(row).join('')}`;
}
