import { baseName, comparePaths, folderOf } from '../core/paths.js';
import { MANIFEST_PATH, type VendoredRecord } from '../core/record.js';
import { discoverSkills } from '../core/skills.js';
import type { Subject } from '../core/subject.js';
import { printable, textOf } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { type Claim, claim, headerClaim, packageClaim, skillClaim } from './claims.js';
import { idsOf, names } from './expression.js';
import { isFontName, isLicenseName, isTermsName, mayBeLicenseName } from './file-names.js';
import { pairFonts, readFont } from './fonts.js';
import { cachedIdentifier, type Identify } from './identify.js';
import { declarationOf, licensedFolder, licenseOf, type Part, Parts } from './parts.js';
import { proseLicense, proseRecords, withoutStates } from './prose-records.js';
import { restrictionsIn } from './traits.js';

/** Finds every part of a subject that has terms of its own, and reads what says so. */
export function survey(subject: Subject): Parts {
  const { tree, record } = subject;
  const parts = new Parts();
  const authors = record ? [...record.authors, printable(record.authors.join(', '))] : [];
  const identify = cachedIdentifier(authors);
  // A vendored holder was read from its own licence file, so it can explain our rider but not that file.
  const identifyRoot = cachedIdentifier([
    ...authors,
    ...(record?.vendored.flatMap(({ copyright }) => copyright ?? []) ?? []),
  ]);
  addRecords(parts, subject);
  const fonts = tree.files.filter(({ path }) => isFontName(path));
  const licenses = tree.files.filter((file) => holdsLicense(file, identify));
  for (const file of fonts.length > 0 ? pairFonts(parts, fonts, licenses) : licenses) {
    parts.open(licensedFolder(file.path), 'folder').files.push(file);
  }
  const claims = claimsIn(subject, new Set(licenses));
  const loose = claims.filter((found) => parts.at(found.about)?.claims.push(found) === undefined);
  for (const part of parts.all) readFiles(part, part === parts.root ? identifyRoot : identify);
  for (const found of loose.sort((a, b) => comparePaths(a.about, b.about))) place(parts, found);
  for (const font of fonts) readFont(parts, font, identify);
  return parts;
}

function addRecords(parts: Parts, { record, tree, kind }: Subject): void {
  const path = record ? (kind === 'pack' ? 'pack.yaml' : MANIFEST_PATH) : 'README.md';
  const own = record ? record.license : proseLicense(tree);
  if (own !== undefined) parts.root.claims.push(claim('record', '', path, own));
  const records: VendoredRecord[] = record?.vendored ?? proseRecords(tree);
  for (const vendored of records) {
    const part = parts.open(vendored.path, 'vendored');
    part.record = vendored;
    if (vendored.license !== undefined) part.claims.push(claim('record', vendored.path, path, vendored.license));
  }
}

const LICENSE_LIKE = /licen|copy|ofl|eula|terms/i;

function holdsLicense({ path, bytes }: PackFile, identify: Identify): boolean {
  if (!LICENSE_LIKE.test(path)) return false;
  const name = baseName(path);
  if (isLicenseName(name) || (licensedFolder(path) !== folderOf(path) && name.endsWith('.txt'))) return true;
  if (!mayBeLicenseName(name) || bytes.length >= 100_000) return false;
  const text = textOf(bytes);
  const { basis } = identify(text);
  return basis === 'text' || (isTermsName(name) && restrictionsIn(text).length > 0);
}

function claimsIn(subject: Subject, licenses: ReadonlySet<PackFile>): Claim[] {
  const { tree } = subject;
  const claims = discoverSkills(subject).flatMap(({ path, frontMatter }) =>
    typeof frontMatter?.license === 'string' ? [skillClaim(tree, path, frontMatter.license)] : [],
  );
  for (const file of tree.files) {
    const found = licenses.has(file) ? undefined : (packageClaim(file) ?? headerClaim(file));
    if (found) claims.push(found);
  }
  return claims;
}

function readFiles(part: Part, identify: Identify): void {
  for (const { path, bytes } of part.files) {
    const text = textOf(bytes);
    part.evidence.push({
      path,
      text,
      reading: identify(part.kind === 'root' ? withoutStates(text) : text, declarationOf(part)),
    });
  }
}

/** A claim with no licence file beside it makes a part only if it says something new. */
function place(parts: Parts, found: Claim): void {
  const [around = parts.root] = parts.above(found.about);
  const inherited = licenseOf(around) ?? declarationOf(around);
  if (found.expression && inherited && idsOf(found.expression).every((id) => names(inherited, id))) return;
  // `npm init` writes a licence into every package.json, so one inside a licensed folder says little.
  if (found.by === 'package' && inherited && !/(?:^|\/)node_modules\/(?:@[^/]+\/)?[^/]+$/.test(found.about)) return;
  if (found.by === 'header' && !found.expression) return;
  const part = parts.open(found.about, found.by === 'header' ? 'file' : 'folder');
  part.claims.push(found);
  part.copyright ??= found.copyright;
}
