/** The text with no BOM and with plain line feeds. */
export function plainLines(text: string): string {
  return text.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
}

/** Gives edited text the BOM and the line endings that `plainLines` took from the original. */
export function savedLike(original: string, edited: string): string {
  const bom = original.startsWith('\ufeff') ? '\ufeff' : '';
  return bom + (original.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited);
}
