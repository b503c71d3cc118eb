import { type Code, finding, type RawFinding } from '../../core/finding.js';
import { isUnder } from '../../core/paths.js';
import { locator } from '../../core/text.js';
import { idsOf, names } from '../expression.js';
import { type CheckInput, declarationOf, type Evidence, licenseOf, type Part, placeOf } from '../parts.js';
import { objectionsTo, objectionToNone, unlessLoosened } from '../policy.js';
import { type Restriction, restrictionsIn } from '../restrictions.js';
import { isPermissive } from '../traits.js';

/** Are the terms known, and does the policy accept them? */
export function checkTerms(part: Part, input: CheckInput): RawFinding[] {
  const ofPolicy = checkPolicy(part, input);
  const ofTexts = part.evidence.flatMap((evidence) =>
    evidence.reading.license
      ? [...checkRider(evidence, input), ...checkExtraText(evidence)]
      : checkUnlisted(evidence, part, input),
  );
  // How a text differs from a licence matters only once the policy accepts that licence.
  const isMoot = ({ code }: RawFinding): boolean =>
    ofPolicy.some(
      (refusal) =>
        refusal.severity === 'error' && [refusal.code, 'license/altered-text', 'license/extra-text'].includes(code),
    );
  return [...ofTexts.filter((found) => !isMoot(found)), ...ofPolicy];
}

function checkPolicy(part: Part, input: CheckInput): RawFinding[] {
  const { parts, policies } = input;
  const license =
    licenseOf(part) ?? part.evidence.find(({ reading }) => reading.resembles)?.reading.resembles ?? declarationOf(part);
  const modified = parts.recordOver(part.path)?.modified !== undefined;
  const objections =
    license === undefined
      ? objectionToNone(policies).filter(() => hasOwnContent(part, input))
      : [license, ...declaredOnly(part, license, input)].flatMap((terms) => objectionsTo(terms, modified, policies));
  const line = part.evidence.length === 0 ? part.claims.find(({ by }) => by !== 'record')?.line : null;
  return objections.map(({ code, ...detail }) => finding(code, placeOf(part), { ...detail, line: line ?? null }));
}

/** A collection may have no licence at its top because each of its skills has one. */
function hasOwnContent(part: Part, { subject, parts }: CheckInput): boolean {
  if (part.kind !== 'root' || part.evidence.length > 0) return true;
  return subject.tree.files.some(({ path }) => !parts.at(path) && parts.above(path)[0] === part);
}

/** The second half of "MIT AND CC-BY-NC-4.0", where only the first has a text and no file within answers for it. */
function declaredOnly(part: Part, license: string, { parts }: CheckInput): string[] {
  const declared = declarationOf(part) ?? '';
  if (!declared.includes(' AND ') || declared.includes(' OR ')) return [];
  const within = parts.all.filter(({ path }) => path !== part.path && isUnder(path, part.path));
  const isShown = (id: string): boolean => [license, ...within.map(licenseOf)].some((shown) => names(shown ?? '', id));
  return idsOf(declared).filter((id) => !isShown(id));
}

/** One finding for a text, the gravest. A reviewer's refusal cannot be waived, so it is always given. */
function checkUnlisted(evidence: Evidence, part: Part, { policies }: CheckInput): RawFinding[] {
  const { path, member, text, reading } = evidence;
  const declared = declarationOf(part);
  const reference = declared?.startsWith('LicenseRef-') ? declared : null;
  const changes = reading.resembles === null ? undefined : describeChanges(reading);
  const unlisted: Code = changes ? 'license/altered-text' : 'license/unknown';
  const faults = [
    ...forbiddenBy(evidence).map(({ code, offset }) => ({
      code,
      message: [finding(code, path).message, changes ?? []].flat().join(': '),
      ...locator(text)(offset),
    })),
    {
      code: unlisted,
      message: changes ?? 'the text is not that of a listed licence',
      line: reading.line,
      column: null,
    },
  ].flatMap((fault) => unlessLoosened(fault, reference, policies).map((objection) => ({ ...fault, ...objection })));
  const isRefused = (code: Code): boolean =>
    code === 'license/non-commercial' && policies.reviewer.nonCommercial === 'deny';
  return faults
    .filter(({ code }, at) => at === 0 || isRefused(code))
    .map(({ code, ...detail }) => {
      const isOwnChoice = part.kind === 'root' && reference !== null && code === unlisted;
      const inArchive = member && {
        line: null,
        column: null,
        message: `${member} in this archive, line ${detail.line ?? 1}: ${detail.message}`,
      };
      return finding(code, path, {
        ...detail,
        ...inArchive,
        ...(!isRefused(code) && { value: text.replaceAll('\r', '') }),
        ...(isOwnChoice && { severity: 'warning' }),
      });
    });
}

/** In an altered text only the added words count: a licence's own clauses may read as restrictions. */
export function forbiddenBy({ text, reading }: Evidence): Restriction[] {
  if (reading.resembles === null) return reading.license === null ? restrictionsIn(text) : [];
  const added = reading.terms.join('. ');
  const from = text.split('\n', (reading.line ?? 1) - 1).reduce((length, line) => length + line.length + 1, 0);
  return restrictionsIn(added).map(({ code, offset }) => {
    const words = added.slice(offset).split(' ', 2).join(' ');
    return { code, offset: Math.max(from, text.indexOf(words.replace(/\.$/, ''), from)) };
  });
}

const MOST_QUOTED = 3;
const LONGEST_QUOTE = 400;

function quoted(verb: string, runs: readonly string[]): string[] {
  const shown = runs
    .slice(0, MOST_QUOTED)
    .map((run) => (run.length > LONGEST_QUOTE ? `${run.split(' ').length} words` : `"${run}"`));
  const more = runs.length > MOST_QUOTED ? ` and ${runs.length - MOST_QUOTED} more` : '';
  return runs.length === 0 ? [] : [`${verb} ${shown.join(', ')}${more}`];
}

function describeChanges({ resembles, terms, removed }: Evidence['reading']): string {
  return `the text is not ${resembles}: it ${[...quoted('adds', terms), ...quoted('lacks', removed)].join('; it ')}`;
}

function checkExtraText({ path, member, text, reading }: Evidence): RawFinding[] {
  return quoted(`${member ?? 'the text'} is ${reading.license}, and adds`, reading.credits).map((message) =>
    finding('license/extra-text', path, { message, value: text.replaceAll('\r', '') }),
  );
}

/** A rider may not put content under stricter terms than any component shows. */
function checkRider({ path, reading }: Evidence, { parts, policies }: CheckInput): RawFinding[] {
  const isShown = (id: string): boolean =>
    parts.all.some((part) => names(declarationOf(part) ?? licenseOf(part) ?? '', id));
  return reading.riderLicenses
    .filter((id) => !isPermissive(id) && !isShown(id))
    .flatMap((id) => [
      finding('license/contradiction', path, {
        message: `the rider puts some content under ${id}, which no record declares`,
        value: id,
      }),
      ...objectionsTo(id, false, policies).map(({ code, ...detail }) => finding(code, path, detail)),
    ]);
}
