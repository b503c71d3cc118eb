import { groupBy } from '../core/groups.js';
import { baseName, comparePaths, isUnder } from '../core/paths.js';
import { MANIFEST_PATH, type VendoredRecord } from '../core/record.js';
import { SKILL_FILE } from '../core/skills.js';
import type { Subject } from '../core/subject.js';
import { decodeText, printable } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { isArchive, isArchiveName, membersOf } from './archives.js';
import {
  type Claim,
  claim,
  grantsNothing,
  isAboutFile,
  isPermissiveClaim,
  keyClaim,
  skillClaims,
  unparsedSkillClaims,
} from './claims.js';
import { family, idsOf, names, normalizeLicense } from './expression.js';
import { fileClaims } from './file-claims.js';
import { isFontName, isInLicensesFolder, isLicenseName, isNoticeName, isReusePath } from './file-names.js';
import { pairFonts, readFont } from './fonts.js';
import { readHeader } from './headers.js';
import { cachedIdentifier, type Identify } from './identify.js';
import { holdsLicense, LONGEST_TERMS, withoutPointers } from './license-files.js';
import { isHeldBy } from './matching/holders.js';
import { declarationOf, licensedFolder, licenseOf, type Part, Parts } from './parts.js';
import { proseLicense, proseRecords } from './prose-records.js';
import { UNRECORDED } from './provenance-files.js';
import { restrictionsIn } from './restrictions.js';
import { statingSkills } from './stating-skills.js';

/**
 * The first step of the licence checks. It finds every part, which is a folder or file with terms of its own. For each,
 * it gathers the licence texts (`evidence`) and the `claims`, such as a header or a `license` key that names a licence.
 */
export function survey(subject: Subject): Parts {
  const { tree, record } = subject;
  const parts = new Parts();
  const authors = record ? [...record.authors, printable(record.authors.join(', ')), record.name] : [subject.name];
  const identify = cachedIdentifier(authors);
  // A vendored folder's holder is accepted as a name only in the pack's own licence file. It was read from that
  // folder's licence file, so accepting it there would prove nothing.
  const vendors = record?.vendored.flatMap(holdersInRider) ?? [];
  const identifyRoot = cachedIdentifier([...authors, ...vendors]);
  addRecords(parts, subject);
  const fonts = tree.files.filter(({ path }) => isFontName(path));
  const licenses = tree.files.filter((file) => holdsLicense(file, identify));
  const own = withoutPointers(licenses, identify);
  for (const file of fonts.length > 0 ? pairFonts(parts, fonts, own) : own) {
    parts.open(licensedFolder(file.path), 'folder').files.push(file);
  }
  const isOwn = (author: string): boolean => {
    const holders = parts.root.files.flatMap(({ bytes }) => identifyRoot(decodeText(bytes)).copyright ?? []);
    return isHeldBy(author, [...authors, ...holders]);
  };
  const fields = fieldClaims(subject).flatMap((found) => unlessOwnUnlicensed(found, parts, isOwn));
  const claims = [...fields, ...fileClaims(tree, record?.vendored ?? [], new Set(licenses), parts)];
  // A claim joins the part that it is about. Those about a path that is not yet a part are placed below.
  const loose = claims.filter((found) => parts.at(found.about)?.claims.push(found) === undefined);
  for (const part of parts.all) {
    separateSharedTexts(part, claims, subject);
    readFiles(part, part === parts.root ? identifyRoot : identify);
  }
  for (const found of loose.sort((a, b) => comparePaths(a.about, b.about))) place(parts, found, identify);
  for (const font of fonts) readFont(parts, font, identify);
  for (const file of tree.files.filter(isArchive)) readArchive(parts, file, identify, isOwn);
  if (subject.kind === 'folder') addUnlicensedArchives(parts, tree.files);
  return parts;
}

/** Makes a part of each archive that no licence covers, because an archive can be redistributed by itself. */
function addUnlicensedArchives(parts: Parts, files: readonly PackFile[]): void {
  const isLicensed = (part: Part): boolean => part.evidence.length + part.claims.length > 0;
  for (const { path } of files)
    if (isArchiveName(path) && !parts.above(path).some(isLicensed)) parts.open(path, 'file');
}

const OF_OTHERS =
  /(?:^|\/)(?:node_modules|bower_components|_?vendor(?:ed|s)?|(?:third|3rd)[-_]?party|external|deps)\//i;

/**
 * Authors mark their own package UNLICENSED to keep it off npm, while their licence file still applies to it. So that
 * claim is dropped for the author's own package, and kept for one in a third-party folder. Any other is doubtful.
 */
function unlessOwnUnlicensed(found: Claim, parts: Parts, isOwn: (author: string) => boolean): Claim[] {
  const { by, typed, path, author } = found;
  const isMark = by === 'package' ? grantsNothing(typed) : by === 'data' && /^unlicensed$/i.test(typed);
  if (!isMark || OF_OTHERS.test(path) || parts.recordOver(path)) return [found];
  if (found.about === '' || (author && isOwn(author))) return [];
  return [{ ...found, isDoubtful: true }];
}

/** Adds the licences that the pack declares for itself and its vendored folders, or else that its prose records. */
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

function fieldClaims(subject: Subject): Claim[] {
  const { tree, record } = subject;
  const { skills, hidden } = statingSkills(subject);
  const ofSkills = [
    ...skills.flatMap(({ path, frontMatter }) => skillClaims(tree.get(path) as PackFile, frontMatter)),
    ...hidden.flatMap(unparsedSkillClaims),
  ];
  const ofManifests = tree.files.flatMap((file) => keyClaim(file) ?? []);
  // A build copies the pack's licence into distribution.yaml, so that copy is not a separate claim.
  return [
    ...ofSkills,
    ...ofManifests.filter(({ path, typed }) => path !== 'distribution.yaml' || typed !== record?.license),
  ];
}

/**
 * Separates the texts in LICENSES/ from the part's own licence files. Each text applies to the files that name it. A
 * text that no file names applies to the files that name no licence.
 */
function separateSharedTexts(part: Part, claims: readonly Claim[], { tree }: Subject): void {
  const pool = part.files.filter(({ path }) => isInLicensesFolder(path));
  const within =
    pool.length === 0 ? [] : claims.filter((found) => isAboutFile(found) && isUnder(found.about, part.path));
  if (within.length === 0) return;
  const uses = groupBy(
    within.flatMap(({ expression }) => idsOf(expression ?? '')),
    family,
  );
  const usesOf = (file: PackFile): number => uses.get(family(pooledId(file)))?.length ?? 0;
  const claimed = new Set(within.map(({ about }) => about));
  const isAllClaimed = tree
    .under(part.path)
    .every(({ path }) => claimed.has(path) || isReusePath(path) || isLicenseName(baseName(path)));
  const stays = (file: PackFile): boolean => !isInLicensesFolder(file.path) || (usesOf(file) === 0 && !isAllClaimed);
  const declared = pool.filter((file) => names(declarationOf(part) ?? '', pooledId(file)));
  const [commonest] = pool.toSorted((a, b) => usesOf(b) - usesOf(a));
  const hasOwnText = part.files.length > pool.length;
  const main = hasOwnText ? [] : declared.length > 0 ? declared : [commonest];
  part.pool = pool;
  part.files = part.files.filter((file) => stays(file) || main.includes(file));
}

function pooledId({ path }: PackFile): string {
  const name = baseName(path).replace(/\.\w+$/, '');
  return normalizeLicense(name) ?? name;
}

function readFiles(part: Part, identify: Identify): void {
  for (const { path, bytes } of part.files) {
    const text = decodeText(bytes);
    part.evidence.push({
      path,
      text,
      reading: identify(text, declarationOf(part)),
    });
  }
}

/**
 * Makes a part for a claim that has no licence file beside it, unless the claim only repeats the licence of its folder.
 */
function place(parts: Parts, found: Claim, identify: Identify): void {
  const above = parts.above(found.about);
  const [around = parts.root] = above;
  const inherited = licenseOf(around) ?? declarationOf(around);
  const pool = isAboutFile(found) ? above.find((part) => part.pool)?.pool : undefined;
  const ids = idsOf(found.expression ?? '');
  if (pool && found.expression === inherited) return;
  const described = [around, ...parts.describedBy(found.about)].map(
    (part) => licenseOf(part) ?? declarationOf(part) ?? '',
  );
  if (!pool && ids.length > 0 && ids.every((id) => described.some((license) => names(license, id)))) return;
  // If the licence file is not recognised, it is already reported, and the README beside it adds nothing.
  const isBesideRefused = around.evidence.some(({ reading }) => reading.license === null);
  if (isBesideRefused && parts.describedBy(found.about).includes(around)) return;
  // `npm init` writes a licence into every package.json, so a permissive one inside a licensed folder is ignored.
  const isInstalled = /(?:^|\/)node_modules\/(?:@[^/]+\/)?[^/]+$/.test(found.about);
  if (found.by === 'package' && inherited && isPermissiveClaim(found) && !isInstalled) return;
  if (found.by === 'header' && !found.expression && restrictionsIn(found.typed).length === 0) return;
  const part = parts.open(found.about, isAboutFile(found) ? 'file' : 'folder');
  part.claims.push(found);
  part.copyright ??= found.copyright;
  const texts = pool?.filter((file) => names(found.expression ?? '', pooledId(file))) ?? [];
  if (texts.length === 0 || texts.length < ids.length) return;
  part.files.push(...texts);
  readFiles(part, identify);
}

const MOST_IN_AN_ARCHIVE = 200;

/**
 * Reads the terms inside an archive, which counts as one part. A licence file or an inner archive that cannot be read
 * counts as unknown terms.
 */
function readArchive(parts: Parts, archive: PackFile, identify: Identify, isOwn: (author: string) => boolean): void {
  const { path } = archive;
  for (const { path: member, bytes = Buffer.alloc(0) } of membersOf(archive.bytes)) {
    const file = { path: member, bytes, executable: false };
    const terms = bytes.length > LONGEST_TERMS ? Buffer.alloc(0) : bytes;
    if (isArchiveName(member) || holdsLicense({ ...file, bytes: terms }, identify)) {
      const { evidence } = parts.open(path, 'file');
      const text = decodeText(terms);
      if (evidence.length < MOST_IN_AN_ARCHIVE) evidence.push({ path, member, text, reading: identify(text) });
    } else if (!isNoticeName(baseName(member))) {
      const header = readHeader(file);
      if (header) parts.headers.push({ ...header, path, member });
      for (const field of baseName(member) === SKILL_FILE ? unparsedSkillClaims(file) : [keyClaim(file)]) {
        const isOwnMark = field?.author && grantsNothing(field.typed) && isOwn(field.author);
        if (field && !isOwnMark) parts.headers.push({ path, member, claim: field, restrictions: [] });
      }
    }
  }
}

/**
 * The words that the build writes after "©" for a vendored folder. If the record has no licence, they include the words
 * that say so: the incomplete record is reported already, and nobody should be asked about wording that we generated.
 */
function holdersInRider({ copyright, license }: VendoredRecord): string[] {
  const unlicensed = `${copyright ?? UNRECORDED.copyright}, ${UNRECORDED.license}`;
  return [copyright ?? [], license === undefined ? unlicensed : []].flat();
}
