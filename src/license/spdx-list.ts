import { memoized } from '../core/memoized.js';
import { textOf } from '../core/text.js';
import { readLicenseData, readListedLicense } from '../host/installation.js';

let table: Buffer | undefined;

/**
 * Looks a key up in the table of `key<TAB>id` lines. A run needs few look-ups, so searching the bytes is quicker than
 * building a map.
 */
function lookUp(key: string): string | undefined {
  table ??= readLicenseData('names.tsv');
  const opening = Buffer.from(`\n${key}\t`);
  const start = table.indexOf(opening);
  return start === -1 ? undefined : table.toString('utf8', start + opening.length, table.indexOf('\n', start + 1));
}

/** The current id on the SPDX License List for an id in any letter case, or for a licence's full name. */
export const listedId: (name: string) => string | undefined = memoized((name) => lookUp(nameKey(name)));

export function isListed(id: string): boolean {
  return listedId(id) === id;
}

/** The id of a licence exception, which is what follows WITH in an SPDX expression. */
export function exceptionId(name: string): string | undefined {
  return lookUp(`with ${nameKey(name)}`);
}

const FILLER = /\b(?:the|licen[cs]e|version|v)\b|\bv(?=\d)/g;

/** One key for "Apache License, Version 2.0", "apache 2" and "Apache-2.0". */
export function nameKey(name: string): string {
  return name
    .toLowerCase()
    .replace(/gplv(?=\d)/, 'gpl ')
    .replace(FILLER, ' ')
    .replace(/(?<=\d)\.0(?![.\d])/g, '')
    .replace(/\+$/, 'orlater')
    .replace(/[\s,"'()_-]/g, '');
}

/** The SPDX list's text of one licence, with its placeholders. */
export function licenseText(id: string): string | undefined {
  if (!isListed(id)) return undefined;
  const text: string = JSON.parse(textOf(readListedLicense(id))).licenseText;
  return id === 'ISC' ? asTemplate(text) : text;
}

/** The list gives the ISC licence as its first user wrote it, with that user's name in it. */
function asTemplate(text: string): string {
  return text
    .replace(/^Copyright.*\n(?:Copyright.*\n)*/m, 'Copyright (c) <year> <copyright holders>\n')
    .replace(/(?<=(?:AND|SHALL) )ISC/g, 'THE AUTHOR');
}
