import { textOf } from '../core/text.js';
import { readLicenseData } from '../host/installation.js';
import { nameKey } from './name-key.js';

let table: string | undefined;

/** Lines of `key<TAB>id`. Searching the text is quicker than building a map for the few look-ups of a run. */
function lookUp(key: string): string | undefined {
  table ??= textOf(readLicenseData('names.tsv'));
  const start = table.indexOf(`\n${key}\t`);
  return start === -1 ? undefined : table.slice(start + key.length + 2, table.indexOf('\n', start + 1));
}

/** The current id for an id in any letter case or for a licence's full name. */
export function listedId(name: string): string | undefined {
  return lookUp(nameKey(name));
}

export function isListed(id: string): boolean {
  return listedId(id) === id;
}

export function exceptionId(name: string): string | undefined {
  return lookUp(`with ${nameKey(name)}`);
}
