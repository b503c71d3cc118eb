import { textOf } from '../core/text.js';
import { readListedLicense } from '../host/installation.js';
import { isListed } from './spdx-list.js';

/** The SPDX list's text of one licence, with its placeholders. */
export async function licenseText(id: string): Promise<string | undefined> {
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
