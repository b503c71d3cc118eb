import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf } from '../../core/paths.js';
import { type Claim, forbiddenByClaim } from '../claims.js';
import { idsOf, names } from '../expression.js';
import { type CheckInput, licenseOf, type Part, placeOf } from '../parts.js';
import { findingOf, isBlocking, objectionsTo, objectionToNone, unlessAllowed } from '../policy.js';
import { questionAboutWords, topic } from '../topics.js';
import { isPermissive, traitsOf } from '../traits.js';

/** These words are part of findings' values, whose digests are in stored waivers, so they must not change. */
const CLAIM_SOURCES: Readonly<Record<Claim['by'], string>> = {
  record: 'the record',
  skill: "the skill's license field",
  distribution: 'distribution.yaml',
  package: 'the package manifest',
  header: 'the header',
  annotation: 'the annotation',
  data: "the file's license key",
};

function sourceOf({ by, path }: Claim): string {
  return by === 'package' ? baseName(path) : CLAIM_SOURCES[by];
}

/**
 * Checks that all claims about a part's licence agree with its licence texts (its `evidence`), and that it has a text
 * at all. A part is a folder or file with terms of its own. A claim names its licence outside any licence file, as a
 * header or a `license` key does.
 */
export function checkClaims(part: Part, input: CheckInput): RawFinding[] {
  const compared = part.claims.flatMap((claim) =>
    claim.expression ? compare(claim, claim.expression, part, input) : checkFreeText(claim, part, input),
  );
  return [...compared, ...checkPresence(part, input)];
}

function compare(claim: Claim, claimed: string, part: Part, input: CheckInput): RawFinding[] {
  if (part.evidence.length === 0 && claim === part.claims[0]) return compareWithEnclosing(claim, claimed, part, input);
  const license = licenseOf(part);
  if (license === null || agrees(claimed, license)) return [];
  const source = part.evidence.length > 0 ? 'the text is' : 'the declared licence is';
  // Stored waivers hold the digest of this exact text. To reword the message, keep this text as the value.
  const message = `${sourceOf(claim)} says ${claimed}, but ${source} ${license}`;
  // `npm init` writes a licence into every package.json, so a mismatch among permissive ones is only a difference.
  const isIncidental =
    claim.by === 'package' && !part.record && idsOf(`${claimed} AND (${license})`).every(isPermissive);
  const [path, line] = claim.by === 'record' ? [placeOf(part), null] : [claim.path, claim.line];
  const detail = { message, line, value: message };
  if (isIncidental) return [finding('license/differs', path, detail)];
  // If the claimed licence is one of several texts, each text may cover a different part of the folder, so we ask.
  const isDoubtful = claim.isDoubtful || idsOf(license).some((id) => names(claimed, id));
  const asked = isDoubtful ? topic(`Is it right to declare ${claimed} where ${source} ${license}?`) : undefined;
  return [finding('license/contradiction', path, { ...detail, topic: asked })];
}

/**
 * Whether a claim agrees with the texts. A licence file may add the permissive licences of bundled code to the claimed
 * one.
 */
function agrees(claimed: string, license: string): boolean {
  const ids = idsOf(license);
  // People commonly call the old FreeBSD wording plain BSD-2-Clause. It only adds a line about the authors' views.
  const plainIds = ids.map((id) => id.replace(/^(BSD-2-Clause)-(?:Views|FreeBSD|NetBSD)$/, '$1'));
  const isClaimed = (id: string): boolean => names(claimed, id);
  return [...ids, ...plainIds].some(isClaimed) && ids.every((id) => isClaimed(id) || isPermissive(id));
}

/**
 * Compares a claim that has no licence text with the licence of the folder around it. An author may license one file or
 * skill differently, so that only warns. In a vendored folder, stricter terms contradict the record.
 */
function compareWithEnclosing(
  claim: Claim,
  claimed: string,
  part: Part,
  { parts, policies }: CheckInput,
): RawFinding[] {
  const [around] = parts.above(part.path);
  const inherited = around && licenseOf(around);
  if (!inherited || inherited === claimed || claim.by === 'record' || claim.by === 'package') return [];
  const record = parts.recordOver(part.path);
  // If the policy refuses the claimed licence, that error is enough.
  if (objectionsTo(claimed, record?.modified !== undefined, policies).some(isBlocking)) return [];
  if (record && idsOf(claimed).every((id) => names(record.license ?? '', id))) return [];
  const message = `${CLAIM_SOURCES[claim.by]} says ${claimed}, but the content around it is under ${inherited}, and no licence file comes with it`;
  // Stored waivers hold the digest of this exact text, so it must not change.
  const value = `${CLAIM_SOURCES[claim.by]} says ${claimed}, within ${inherited} content and with no text of its own`;
  const detail = { message, line: claim.line, value };
  if (record === undefined || idsOf(claimed).every(isPermissive))
    return [finding('license/differs', claim.path, detail)];
  const asked = claim.isDoubtful ? questionAboutWords(claimed) : undefined;
  return [finding('license/contradiction', claim.path, { ...detail, topic: asked })];
}

/**
 * Matches the name of a licence file, as in "see LICENSE.txt", but not the last word of a title such as "MIT LICENSE".
 */
const POINTER =
  /\b(?:LICEN[CS]E|COPYING)\.\w+|(?<![A-Z]{3} )\b(?:LICEN[CS]E|COPYING)\b(?! [A-Z]{2})|(?<=^SEE )LICEN[CS]E/;

/**
 * Checks a claim that is not an SPDX expression. It may forbid something, point to a licence file, or be too vague to
 * compare.
 */
function checkFreeText(claim: Claim, part: Part, { subject, parts, policies }: CheckInput): RawFinding[] {
  const { by, typed, path, line } = claim;
  const detail = { line, value: typed };
  const restrictions = forbiddenByClaim(claim);
  if (restrictions.length > 0) {
    if (part.evidence.some(({ reading }) => reading.license === null)) return [];
    const at = (line && subject.tree.text(path)?.split('\n', line).at(-1)?.indexOf(typed)) ?? -1;
    return restrictions
      .flatMap(({ code, offset, isDoubtful = claim.isDoubtful }) => {
        const message = `${sourceOf(claim)} says: ${finding(code, path).message}`;
        const column = at === -1 ? null : at + offset + 1;
        const place = { ...detail, column, topic: isDoubtful ? questionAboutWords(typed) : undefined };
        return unlessAllowed({ code, message }, undefined, policies).map((ban) =>
          findingOf(ban, path, policies, place),
        );
      })
      .slice(0, 1);
  }
  const invalid = `the licence declared for ${part.path || 'the pack'} is not an SPDX expression`;
  if (by === 'record') return [finding('license/invalid-id', path, { message: invalid })];
  const pointed = POINTER.exec(typed.replace(/\bhttps?:\S+/g, ''))?.[0];
  if (part.evidence.length > 0) return [];
  if (pointed === undefined)
    return [
      finding('license/vague', path, { ...detail, message: `${sourceOf(claim)} does not identify a specific licence` }),
    ];
  // "LICENSE" may mean LICENSE.md, but "LICENSE.txt" is one file.
  const isMeant = (file: string): boolean => baseName(file) === pointed || baseName(file).startsWith(`${pointed}.`);
  const isAbove = parts.above(part.path).some(({ evidence }) => evidence.some((file) => isMeant(file.path)));
  const message = `${CLAIM_SOURCES[by]} points to ${pointed}, which is not there`;
  return isAbove ? [] : [finding('license/missing', path, { ...detail, message })];
}

/** Reports a part that has no licence text, or only a short notice in place of the full text. */
function checkPresence(part: Part, { parts, subject, policies }: CheckInput): RawFinding[] {
  const license = licenseOf(part);
  const needsText = idsOf(license ?? '').some((id) => traitsOf(id).requiresText);
  if (part.evidence.length > 0) {
    if (license === null || part.evidence.some(({ reading }) => reading.basis === 'text')) return [];
    const isOnlyAddress = part.kind === 'font' && part.evidence.every(({ text }) => !/\s/.test(text));
    const severity = needsText && (part.record || isOnlyAddress) ? 'warning' : 'note';
    const message = isOnlyAddress
      ? `the font only points to ${license}, whose text is missing`
      : `the file names ${license}, but does not have its full text`;
    return [finding('license/notice-only', placeOf(part), { message, severity, value: license })];
  }
  if (license === null && objectionToNone(policies).length > 0) return [];
  if (part.kind === 'root') return [finding('license/unlicensed', '', { value: '' })];
  if (part.kind === 'file' && part.claims.length === 0) {
    const message = 'the archive has no licence file, and no folder above it has one';
    return [finding('license/unlicensed', part.path, { message, value: part.path })];
  }
  if (part.kind === 'font') {
    // A theme's or a skill's licence may well cover its own icon font.
    const isCovered = parts.above(part.path).some((above) => above !== parts.root && above.evidence.length > 0);
    const asked = topic(
      `May you redistribute the fonts in ${folderOf(part.path) || 'the top folder'} that have no licence?`,
    );
    const message = 'the font has no licence, in it or beside it';
    const detail = isCovered ? { severity: 'warning' as const } : { topic: asked };
    return [finding('license/missing', part.path, { message, value: part.path, ...detail })];
  }
  if (
    part.kind !== 'vendored' ||
    (license !== null && parts.above(part.path).some((above) => above.record && licenseOf(above) === license))
  )
    return [];
  // A folder needs no licence text if each of its files has one, as in a folder of fonts.
  const licensed = new Set(
    parts.all.flatMap(({ path, files }) => (files.length > 0 ? [path, ...files.map((file) => file.path)] : [])),
  );
  const content = subject.tree.under(part.path);
  if (content.length > 0 && content.every(({ path }) => licensed.has(path))) return [];
  const isFree = license !== null && idsOf(license).every((id) => !traitsOf(id).attribution);
  return [finding('license/missing', part.path, { value: license ?? '', ...(isFree && { severity: 'warning' }) })];
}
