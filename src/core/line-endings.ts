/** The text with no BOM and with plain line feeds. */
export function plainLines(text: string): string {
  return text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
}

/** Restores the BOM and the line endings that `plainLines` removed from the original. */
export function withLineEndingsOf(original: string, edited: string): string {
  const bom = original.startsWith('\ufeff') ? '\ufeff' : '';
  return bom + (original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
}
