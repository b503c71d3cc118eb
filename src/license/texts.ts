import { readListedLicense } from '../host/license-data.js';
import { textOf } from '../model/text.js';
import { isListed } from './spdx-list.js';

/** The SPDX list's text of one licence, with its placeholders. */
export async function licenseText(id: string): Promise<string | undefined> {
  return isListed(id) ? JSON.parse(textOf(readListedLicense(id))).licenseText : undefined;
}
