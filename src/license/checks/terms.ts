import { finding, type RawFinding } from '../../core/finding.js';
import { isUnder } from '../../core/paths.js';
import { locator } from '../../core/text.js';
import { idsOf, names } from '../expression.js';
import { isFontName } from '../file-names.js';
import { type CheckInput, declarationOf, type Evidence, licenseOf, type Part, placeOf, referenceOf } from '../parts.js';
import { findingOf, isRefused, objectionsTo, objectionToNone, unlessAllowed } from '../policy.js';
import { isLegalPath } from '../provenance-files.js';
import { type Restriction, restrictionsIn } from '../restrictions.js';
import { differenceOf, questionAboutWords, topic } from '../topics.js';
import { isPermissive } from '../traits.js';

/**
 * Checks that a part's licence texts (its `evidence`) are recognised, and that the policy accepts them. A part is a
 * folder or file with terms of its own. A finding that has a `topic` is put to the author as a question.
 */
export function checkTerms(part: Part, input: CheckInput): RawFinding[] {
  const ofPolicy = checkPolicy(part, input);
  const ofTexts = part.evidence.flatMap((one) => [...checkRider(one, input), ...checkText(one, part, input)]);
  // How a text differs from a licence matters only once the policy accepts that licence.
  const refusals = ofPolicy.filter(({ severity, topic }) => severity === 'error' && !topic);
  const isRedundant = ({ code }: RawFinding): boolean =>
    refusals.some((refusal) => [refusal.code, 'license/altered-text', 'license/extra-text'].includes(code));
  return [...ofTexts.filter((found) => !isRedundant(found)), ...ofPolicy];
}

function checkPolicy(part: Part, input: CheckInput): RawFinding[] {
  const { parts, policies } = input;
  const altered = part.evidence.find(({ reading }) => reading.resembles);
  const license = licenseOf(part) ?? altered?.reading.resembles ?? declarationOf(part);
  const modified = parts.recordOver(part.path)?.modified !== undefined;
  const objections =
    license === undefined
      ? objectionToNone(policies).filter(() => hasOwnContent(part, input))
      : [license, ...declaredOnly(part, license, input)].flatMap((terms) => objectionsTo(terms, modified, policies));
  const line = part.evidence.length === 0 ? part.claims.find(({ by }) => by !== 'record')?.line : null;
  const isDoubtful = part.evidence.length > 0 ? part.evidence.every(mayBeAboutOthers) : part.claims[0]?.isDoubtful;
  // The value is the altered text itself, so that a waiver still applies if we later match it to another licence.
  const value = altered?.text.replaceAll('\r', '') ?? (isDoubtful ? `${placeOf(part)} ${license}` : undefined);
  const detail = { line, value, topic: isDoubtful ? questionAboutWords(license ?? '') : undefined };
  return objections.map((objection) => findingOf(objection, placeOf(part), policies, detail));
}

/** A file such as legal.md may hold the terms of its folder, or may only discuss someone else's terms. */
function mayBeAboutOthers({ path, member = path }: Evidence): boolean {
  return !(isLegalPath(member) || isFontName(member));
}

/** Whether any file depends on this part's licence. A collection needs none at its top if each skill has its own. */
function hasOwnContent(part: Part, { subject, parts }: CheckInput): boolean {
  if (part.kind !== 'root' || part.evidence.length > 0) return true;
  return subject.tree.files.some(({ path }) => !parts.at(path) && parts.above(path)[0] === part);
}

/**
 * The declared licences that have no text, and that no part inside this one uses. An example is the second half of "MIT
 * AND CC-BY-NC-4.0" when only the MIT text is there. The policy must still judge them.
 */
function declaredOnly(part: Part, license: string, { parts }: CheckInput): string[] {
  const declared = declarationOf(part) ?? '';
  if (!declared.includes(' AND ') || declared.includes(' OR ')) return [];
  const within = parts.all.filter(({ path }) => path !== part.path && isUnder(path, part.path));
  const isShown = (id: string): boolean => [license, ...within.map(licenseOf)].some((shown) => names(shown ?? '', id));
  return idsOf(declared).filter((id) => !isShown(id));
}

/**
 * Gives the most serious finding about a licence text. A refusal by a policy cannot be waived, so it is always given as
 * well.
 */
function checkText(evidence: Evidence, part: Part, { policies }: CheckInput): RawFinding[] {
  const { path, member, text, reading } = evidence;
  if (reading.license !== null && reading.credits.length === 0) return [];
  const reference = referenceOf(part);
  const difference = differenceOf(evidence);
  const bans = forbiddenBy(evidence).map(({ code, offset, isDoubtful }) => ({
    code,
    message: finding(code, path).message + (reading.basis === 'unknown text' ? '' : `: ${difference.message}`),
    ...locator(text)(offset),
    topic: isDoubtful || mayBeAboutOthers(evidence) ? difference.topic : undefined,
  }));
  // An author who declares a LicenseRef for the pack has chosen these terms on purpose, so this only warns.
  const ownChoice = part.kind === 'root' && reference ? { severity: 'warning' as const, topic: undefined } : {};
  return [...bans, { ...difference, line: reading.line, ...ownChoice }]
    .flatMap((fault) => unlessAllowed(fault, reference, policies))
    .filter(({ code }, at) => at === 0 || isRefused(code, policies))
    .map((fault) => findingOf(fault, path, policies, { value: text.replaceAll('\r', '') }))
    .map((found) => (member ? inArchive(found, `${member} in this archive, line ${found.line ?? 1}`) : found));
}

/** Moves a finding's position into its message, because a line in a packed file is not a line of the archive. */
export function inArchive(found: RawFinding, place: string): RawFinding {
  return { ...found, line: null, column: null, message: `${place}: ${found.message}` };
}

/**
 * What a licence text forbids. In an altered text only the added words are searched, because a licence's ordinary
 * clauses can look like restrictions.
 */
export function forbiddenBy({ text, reading }: Evidence): Restriction[] {
  if (reading.basis === 'unknown text') return restrictionsIn(text);
  const added = [...reading.terms, ...reading.credits].join('. ');
  const from = text.split('\n', (reading.line ?? 1) - 1).reduce((length, line) => length + line.length + 1, 0);
  return restrictionsIn(added).map(({ offset, ...ban }) => {
    const words = added.slice(offset).split(' ', 2).join(' ');
    return { ...ban, offset: Math.max(from, text.indexOf(words.replace(/\.$/, ''), from)) };
  });
}

/**
 * A rider is the list of other people's folders at the end of a licence file. This reports a rider that names a
 * restrictive licence which no part of the pack has.
 */
function checkRider({ path, reading }: Evidence, { parts, policies }: CheckInput): RawFinding[] {
  const isShown = (id: string): boolean =>
    parts.all.some((part) => names(declarationOf(part) ?? licenseOf(part) ?? '', id));
  return (reading.license ? reading.riderLicenses : [])
    .filter((id) => !isPermissive(id) && !isShown(id))
    .flatMap((id) => [
      finding('license/contradiction', path, {
        message: `the licence file puts some content under ${id}, but no vendor entry declares that licence`,
        value: id,
        topic: topic(`Is it right that some content is under ${id}, as the licence file says?`),
      }),
      ...objectionsTo(id, false, policies).map((objection) => finding(objection.code, path, objection)),
    ]);
}
