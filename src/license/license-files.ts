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
const DEEPEST_ARCHIVE = 4;
const TAR_NAME = /\.(?:tar|tgz|tar\.gz|crate|gem)$/i;
const ZIP_NAME = /\.(?:zip|whl|egg|[jwea]ar|skill|mcpb|vsix|nupkg)$/i;

/** The licence files in a zip, a wheel, a jar or a tar. The scrub reports an archive that is damaged or too large. */
export function licensesInArchive(archive: PackFile, identify: Identify): PackFile[] {
  if (!isArchive(archive)) return [];
  const members: PackFile[] = [];
  for (const member of licensesWithin(archive, new Allowance(archive.bytes.length), identify, 1)) {
    if (members.push(member) === MOST_IN_AN_ARCHIVE) break;
  }
  return members;
}

function isZip(bytes: Buffer): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b;
}

function isArchive({ path, bytes }: PackFile): boolean {
  return isZip(bytes) || TAR_NAME.test(path);
}

/** A licence file or an inner archive that cannot be read counts as unknown terms. */
function* licensesWithin(
  { bytes: packed }: PackFile,
  allowance: Allowance,
  identify: Identify,
  depth: number,
): Generator<PackFile> {
  for (const [path, bytes] of (isZip(packed) ? candidatesInZip : candidatesInTar)(packed, allowance)) {
    const member = { path, bytes: bytes ?? Buffer.alloc(0), executable: false };
    const unread = { ...member, bytes: Buffer.alloc(0) };
    if (!isArchiveName(path)) {
      const file = member.bytes.length > LONGEST_TERMS ? unread : member;
      if (holdsLicense(file, identify)) yield file;
    } else if (bytes === undefined || depth === DEEPEST_ARCHIVE) yield unread;
    else if (isArchive(member)) {
      for (const inner of licensesWithin(member, allowance, identify, depth + 1))
        yield { ...inner, path: `${path}/${inner.path}` };
    }
  }
}

function isArchiveName(path: string): boolean {
  return ZIP_NAME.test(path) || TAR_NAME.test(path);
}

function isCandidate(path: string): boolean {
  const isNamed = LICENSE_LIKE.test(baseName(path)) || isArchiveName(path);
  return isNamed && !/^__MACOSX\/|(?:^|\/)(?:\._|PaxHeaders?(?:\.\d+)?\/)|\/$/.test(path);
}

type Candidate = [path: string, bytes: Buffer | undefined];

function* candidatesInZip(bytes: Buffer, allowance: Allowance): Generator<Candidate> {
  try {
    for (const { central, start, end } of zipRecords(bytes, findDirectory(bytes))) {
      const path = decodeName(central.name);
      if (!isCandidate(path)) continue;
      const data = bytes.subarray(start, end);
      if (central.method === METHOD.stored) yield [path, data];
      else {
        const content = isArchiveName(path) ? allowance.inflate(data) : inflateAtMost(data, LONGEST_TERMS);
        yield [path, typeof content === 'string' || 'kind' in content ? undefined : content.bytes];
      }
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

function* candidatesInTar(bytes: Buffer, allowance: Allowance): Generator<Candidate> {
  const tar = isGzip(bytes) ? allowance.inflate(bytes.subarray(gzipHeaderEnd(bytes))) : { bytes };
  if ('kind' in tar) return;
  let longName: string | undefined;
  for (const member of tarMembers(tar.bytes)) {
    if (member.kind !== 'file') continue;
    const path = longName ?? member.name;
    // GNU and pax put a name of over 100 bytes into a member before its file.
    const naming = member.name === '././@LongLink' ? /^([^\0]+)/ : /^(?:\d+ [\w.]+=.*\n)*?\d+ path=(.+)/;
    longName = naming.exec(member.bytes.toString('utf8', 0, 1024))?.[1];
    // Links and folders have no content.
    if (member.bytes.length > 0 && isCandidate(path)) yield [path, member.bytes];
  }
}
