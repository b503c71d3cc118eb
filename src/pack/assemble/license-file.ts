import type { PackRecord } from '../../core/record.js';
import { printable } from '../../core/text.js';
import { type FileTree, type PackFile, textFile } from '../../core/tree.js';
import { idsOf } from '../../license/expression.js';
import { licenseText } from '../../license/spdx-list.js';
import { render } from './render.js';
import { thirdPartyWording } from './third-party.js';

const HEADING_LENGTH = 400;
// Matches a copyright line with placeholders to fill in. A complete line, such as the GPL's own, must not be replaced.
const BLANK_COPYRIGHT = /^ *Copyright\b.*(?:<[^>:]+>|\[[^\]]+\]|\b(?:YEAR|yyyy)\b).*$/m;

/** The pack's own licence file. The build appends the rider to it, which is a section that lists the vendored files. */
export function ownLicense(tree: FileTree): PackFile | undefined {
  return tree.files.find(({ path }) => /^(?:LICEN[SC]E|COPYING)(?:\.md|\.txt)?$/i.test(path));
}

/**
 * Generates a LICENSE for a pack that has none. Returns undefined unless the SPDX list has the text of every licence
 * named.
 */
export function defaultLicense({ license, authors, released }: PackRecord): PackFile | undefined {
  const ids = license.includes(' WITH ') ? [] : idsOf(license);
  const texts = ids.map(licenseText).filter((text) => text !== undefined);
  if (texts.length === 0 || texts.length < ids.length) return undefined;
  const year = released === undefined ? '' : `${released.slice(0, 4)} `;
  const copyright = `Copyright (c) ${year}${printable(authors.join(', '))}`;
  // With several licences, the texts alone do not say whether all apply or the user may choose, so the expression goes
  // first.
  const heading = ids.length > 1 ? [`SPDX-License-Identifier: ${license}\n`] : [];
  return textFile('LICENSE', [...heading, ...texts.map((text) => withHolder(text, copyright))].join('\n'));
}

function withHolder(text: string, copyright: string): string {
  const blank = BLANK_COPYRIGHT.exec(text);
  const filled =
    blank && blank.index < HEADING_LENGTH ? text.replace(BLANK_COPYRIGHT, () => copyright) : `${copyright}\n\n${text}`;
  return `${filled.replaceAll('\r\n', '\n').trimEnd()}\n`;
}

/** The section that the build appends to LICENSE to list the vendored folders. Undefined if there are none. */
export function licenseRider({ vendored }: PackRecord): string | undefined {
  return vendored.length === 0
    ? undefined
    : render('license-rider.txt', { thirdParty: vendored.map(thirdPartyWording) });
}
