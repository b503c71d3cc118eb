import { decodeName } from '../archive/entry.js';
import { gzipHeaderEnd, inflateAtMost, isGzip } from '../archive/inflate.js';
import { Refusal } from '../archive/refusal.js';
import { findDirectory, METHOD, zipRecords } from '../archive/zip-records.js';
import { groupBy } from '../core/groups.js';
import { baseName, folderOf, lineage } from '../core/paths.js';
import { textOf } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { Allowance } from '../scrub/containers/member.js';
import { tarMembers } from '../scrub/containers/tar.js';
import { idsOf, names } from './expression.js';
import { isLicenseName, isPooled, isTermsName, mayBeLicenseName, mayBeTermsName, SIDECAR } from './file-names.js';
import { type Identify, onlyPoints } from './identify.js';
import { isHeldBy } from './matching/holders.js';
import { licensedFolder } from './parts.js';
import { restrictionsIn } from './restrictions.js';

const LICENSE_LIKE = /licen|lizenz|copy|ofl|eula|terms|tos\b|legal|agreement|bedingungen|[^\0-\x7f]/i;
const LONGEST_TERMS = 100_000;
/** Terms bind their reader to this very work; a guide or a form to fill in does not. */
const BINDS =
  /\byou (?:may|must|shall|can) ?not\b|\b(?:this|these) (?:software|skills?|files|materials|package|scripts?)\b|all rights reserved|本(?:项目|技能|软件|ソフト|スキル)/i;
const FORM = /\{\{|\[(?:[A-Z][A-Z_ ]{3,}|(?:Your|Company|Insert|Party|Client) [\w ]+)\](?!\()|_{6}/;

/** By its name alone where that is plain, else by its text too. */
export function holdsLicense({ path, bytes }: PackFile, identify: Identify): boolean {
  if (!LICENSE_LIKE.test(path) || path.endsWith(SIDECAR)) return false;
  const name = baseName(path);
  if (isLicenseName(name) || isPooled(path)) return true;
  if (!(mayBeLicenseName(name) || mayBeTermsName(name)) || bytes.length >= LONGEST_TERMS) return false;
  const text = textOf(bytes);
  if (mayBeLicenseName(name) && identify(text).basis === 'text') return true;
  const isAgreement = !/template|example|sample/i.test(path) && !FORM.test(text) && BINDS.test(text.slice(0, 1024));
  return (isTermsName(name) || isAgreement) && restrictionsIn(text).length > 0;
}

/** A file that sends its reader to the licence above it, and names no other licence or holder, adds nothing. */
export function withoutPointers(licenses: readonly PackFile[], identify: Identify): PackFile[] {
  const isShort = ({ bytes }: PackFile): boolean => bytes.length < 1024;
  const pointers = new Set(licenses.filter((file) => isShort(file) && onlyPoints(textOf(file.bytes))));
  const texts = groupBy(
    licenses.filter((file) => !pointers.has(file)),
    ({ path }) => licensedFolder(path),
  );
  return licenses.filter((file) => {
    if (!pointers.has(file)) return true;
    const { license, copyright } = identify(textOf(file.bytes));
    const above = [...lineage(folderOf(file.path)), ''].flatMap((folder) => texts.get(folder) ?? []);
    return !above.some(({ bytes }) => {
      const pointed = identify(textOf(bytes));
      const isSame = idsOf(license ?? '').every((id) => names(pointed.license ?? pointed.resembles ?? '', id));
      return isSame && (copyright === null || isHeldBy(copyright, [pointed.copyright ?? '']));
    });
  });
}

const MOST_IN_AN_ARCHIVE = 200;

/** The licence files in a zip, a wheel, a jar or a tar. The scrub reports an archive that is damaged or too large. */
export function licensesInArchive({ path, bytes }: PackFile, identify: Identify): PackFile[] {
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
  if (!isZip && !/\.(?:tar|tgz|tar\.gz)$/i.test(path)) return [];
  const members: PackFile[] = [];
  for (const member of isZip ? candidatesInZip(bytes) : candidatesInTar(bytes)) {
    if (holdsLicense(member, identify) && members.push(member) === MOST_IN_AN_ARCHIVE) break;
  }
  return members;
}

function isCandidate(path: string): boolean {
  return LICENSE_LIKE.test(baseName(path)) && !/^__MACOSX\/|(?:^|\/)(?:\._|PaxHeaders?(?:\.\d+)?\/)|\/$/.test(path);
}

/** A licence file that cannot be read counts as unknown terms. */
function candidate(path: string, bytes: Buffer | undefined): PackFile {
  return { path, bytes: bytes ?? Buffer.alloc(0), executable: false };
}

function* candidatesInZip(bytes: Buffer): Generator<PackFile> {
  try {
    for (const { central, start, end } of zipRecords(bytes, findDirectory(bytes))) {
      const path = decodeName(central.name);
      if (!isCandidate(path)) continue;
      const data = bytes.subarray(start, end);
      const content = central.method === METHOD.stored ? { bytes: data } : inflateAtMost(data, LONGEST_TERMS);
      yield candidate(path, typeof content === 'string' ? undefined : content.bytes);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

function* candidatesInTar(bytes: Buffer): Generator<PackFile> {
  const tar = isGzip(bytes) ? new Allowance(bytes.length).inflate(bytes.subarray(gzipHeaderEnd(bytes))) : { bytes };
  if ('kind' in tar) return;
  for (const member of tarMembers(tar.bytes)) {
    // Links and folders have no content.
    if (member.kind !== 'file' || member.bytes.length === 0 || !isCandidate(member.name)) continue;
    yield candidate(member.name, member.bytes.length > LONGEST_TERMS ? undefined : member.bytes);
  }
}
