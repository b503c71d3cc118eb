import { licenseText } from '../license/texts.js';
import type { PackRecord } from '../model/record.js';
import { printable } from '../model/text.js';
import { render } from './render.js';
import { thirdPartyWording } from './third-party.js';

const HEADING_LENGTH = 400;
// Only a line with blanks to fill in is the author's; the GPL's own copyright line is not.
const BLANK_COPYRIGHT = /^ *Copyright\b.*(?:<[^>:]+>|\[[^\]]+\]|\b(?:YEAR|yyyy)\b).*$/m;

/** For a pack that has no LICENSE of its own; undefined unless its licence is one id on the SPDX list. */
export async function defaultLicense({ license, authors, released }: PackRecord): Promise<string | undefined> {
  const text = await licenseText(license);
  if (text === undefined) return undefined;
  const year = released === undefined ? '' : `${released.slice(0, 4)} `;
  const copyright = `Copyright (c) ${year}${printable(authors.join(', '))}`;
  const blank = BLANK_COPYRIGHT.exec(text);
  const filled =
    blank && blank.index < HEADING_LENGTH ? text.replace(BLANK_COPYRIGHT, () => copyright) : `${copyright}\n\n${text}`;
  return `${filled.replaceAll('\r\n', '\n').trimEnd()}\n`;
}

export function licenseRider({ vendored }: PackRecord): string | undefined {
  return vendored.length === 0
    ? undefined
    : render('license-rider.txt', { thirdParty: vendored.map(thirdPartyWording) });
}
