import type { PackRecord } from '../../core/record.js';
import { printable } from '../../core/text.js';
import { type FileTree, type PackFile, textFile } from '../../core/tree.js';
import { idsOf } from '../../license/expression.js';
import { licenseText } from '../../license/spdx-list.js';
import { render } from './render.js';
import { thirdPartyWording } from './third-party.js';

const HEADING_LENGTH = 400;
// Only a line with blanks to fill in is the author's; the GPL's own copyright line is not.
const BLANK_COPYRIGHT = /^ *Copyright\b.*(?:<[^>:]+>|\[[^\]]+\]|\b(?:YEAR|yyyy)\b).*$/m;

/** The file that holds the pack's own terms, and takes the rider. */
export function ownLicense(tree: FileTree): PackFile | undefined {
  return tree.files.find(({ path }) => /^(?:LICEN[SC]E|COPYING)(?:\.md|\.txt)?$/i.test(path));
}

/** For a pack that has no LICENSE of its own; undefined unless the SPDX list has the text of all that it names. */
export function defaultLicense({ license, authors, released }: PackRecord): PackFile | undefined {
  const ids = license.includes(' WITH ') ? [] : idsOf(license);
  const texts = ids.map(licenseText).filter((text) => text !== undefined);
  if (texts.length === 0 || texts.length < ids.length) return undefined;
  const year = released === undefined ? '' : `${released.slice(0, 4)} `;
  const copyright = `Copyright (c) ${year}${printable(authors.join(', '))}`;
  // The texts alone cannot say whether one of them applies or all.
  const heading = ids.length > 1 ? [`SPDX-License-Identifier: ${license}\n`] : [];
  return textFile('LICENSE', [...heading, ...texts.map((text) => withHolder(text, copyright))].join('\n'));
}

function withHolder(text: string, copyright: string): string {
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
