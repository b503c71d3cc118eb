import { isExample, isTemplate } from '../core/file-roles.js';
import { groupBy } from '../core/groups.js';
import { baseName, folderOf, lineage } from '../core/paths.js';
import { decodeText } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { idsOf, names } from './expression.js';
import {
  isInLicensesFolder,
  isLicenseName,
  isTermsName,
  mayBeLicenseName,
  mayBeTermsName,
  SIDECAR,
} from './file-names.js';
import { type Identify, onlyPoints } from './identify.js';
import { isHeldBy } from './matching/holders.js';
import { licensedFolder } from './parts.js';
import { restrictionsIn } from './restrictions.js';

export const LICENSE_LIKE: RegExp = /licen|lizenz|copy|ofl|eula|terms|tos\b|legal|agreement|bedingungen|[^\0-\x7f]/i;
export const LONGEST_TERMS = 100_000;
/** Real terms address the reader or refer to this work. A guide about licensing usually does neither. */
const BINDS =
  /\byou (?:may|must|shall|can) ?not\b|\b(?:this|these) (?:software|skills?|files|materials|package|scripts?)\b|all rights reserved|本(?:项目|技能|软件|ソフト|スキル)/i;
const FORM = /\{\{|\[(?:[A-Z][A-Z_ ]{3,}|(?:Your|Company|Insert|Party|Client) [\w ]+)\](?!\()|_{6}/;

/**
 * Whether a file is a licence file. A name such as LICENSE is enough. For a name such as legal.md, the text decides.
 */
export function holdsLicense({ path, bytes }: PackFile, identify: Identify): boolean {
  if (!LICENSE_LIKE.test(path) || path.endsWith(SIDECAR)) return false;
  const name = baseName(path);
  if (isLicenseName(name) || isInLicensesFolder(path)) return true;
  if (!(mayBeLicenseName(name) || mayBeTermsName(name)) || bytes.length >= LONGEST_TERMS) return false;
  const text = decodeText(bytes);
  if (mayBeLicenseName(name) && identify(text).basis === 'text') return true;
  const isAgreement = !isTemplate(path) && !isExample(path) && !FORM.test(text) && BINDS.test(text.slice(0, 1024));
  // Among a skill's references, terms.md is often a glossary. At the top of the pack it counts as TERMS.md.
  const isTerms = isTermsName(name) || isTermsName(path.replace(/^[^.]+/, (stem) => stem.toUpperCase()));
  return (isTerms || isAgreement) && restrictionsIn(text).length > 0;
}

/** Drops each licence file that only refers to a licence in a parent folder, and names no other licence or holder. */
export function withoutPointers(licenses: readonly PackFile[], identify: Identify): PackFile[] {
  const pointers = new Set(licenses.filter(({ bytes }) => bytes.length < 1024 && onlyPoints(decodeText(bytes))));
  const texts = groupBy(
    licenses.filter((file) => !pointers.has(file)),
    ({ path }) => licensedFolder(path),
  );
  return licenses.filter((file) => {
    if (!pointers.has(file)) return true;
    const { license, copyright } = identify(decodeText(file.bytes));
    const above = [...lineage(folderOf(file.path)), ''].flatMap((folder) => texts.get(folder) ?? []);
    return !above.some(({ bytes }) => {
      const pointed = identify(decodeText(bytes));
      const isSame = idsOf(license ?? '').every((id) => names(pointed.license ?? pointed.resembles ?? '', id));
      return isSame && (copyright === null || isHeldBy(copyright, [pointed.copyright ?? '']));
    });
  });
}
