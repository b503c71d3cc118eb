const OFFICE_TEXT = /^(?:word\/\w+|ppt\/\w*[sS]lides\/\w+|xl\/sharedStrings)\.xml$/;

/**
 * The text of a part of an Office document, a paragraph a line. Editors cut text into runs wherever its format or its
 * spelling marks change, often in the middle of a key or an address.
 */
export function joinedRuns(name: string, bytes: Buffer): Buffer | undefined {
  if (!OFFICE_TEXT.test(name)) return undefined;
  const paragraphs = bytes.toString('latin1').replace(/<\/(?:[wa]:p|si)>|<[wa]:(?:br|tab)\b[^<>]*>/g, '\n');
  return Buffer.from(paragraphs.replace(/<[^<>]*>/g, ''), 'latin1');
}
