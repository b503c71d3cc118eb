import { finding, type RawFinding } from '../../core/finding.js';
import { names } from '../expression.js';
import { type CheckInput, declarationOf, type Evidence, licenseOf, type Part, placeOf } from '../parts.js';
import { type Objection, objectionsTo, unlessLoosened } from '../policy.js';
import { isPermissive, restrictionsIn } from '../traits.js';

/** Are the terms known, and does the policy accept them? */
export function checkTerms(part: Part, input: CheckInput): RawFinding[] {
  return [
    ...part.evidence.flatMap((evidence) =>
      evidence.reading.license ? checkRider(evidence, input) : checkUnlisted(evidence, part, input),
    ),
    ...checkPolicy(part, input),
  ];
}

function checkPolicy(part: Part, { parts, policies }: CheckInput): RawFinding[] {
  const license =
    licenseOf(part) ?? part.evidence.find(({ reading }) => reading.resembles)?.reading.resembles ?? declarationOf(part);
  if (license === undefined) return [];
  const modified = parts.recordOver(part.path)?.modified !== undefined;
  return objectionsTo(license, modified, policies).map(({ code, ...detail }) => finding(code, placeOf(part), detail));
}

function checkUnlisted({ path, text, reading }: Evidence, part: Part, { policies }: CheckInput): RawFinding[] {
  const declared = declarationOf(part);
  const reference = declared?.startsWith('LicenseRef-') ? declared : null;
  const isAltered = reading.resembles !== null;
  const restrictions = restrictionsIn(isAltered ? reading.terms.join('. ') : text);
  const objections: Objection[] = restrictions.map((code) => ({ code, message: finding(code, path).message }));
  if (isAltered) objections.push({ code: 'license/altered-text', message: describeChanges(reading) });
  else if (!restrictions.includes('license/no-redistribution'))
    objections.push({ code: 'license/unknown', message: 'the text is not that of a listed licence' });
  return objections
    .flatMap((objection) => unlessLoosened(objection, reference, policies))
    .map(({ code, ...detail }) => {
      const isOwnChoice = part.kind === 'root' && reference !== null && !restrictions.includes(code);
      const isReviewersRefusal = code === 'license/non-commercial' && policies.reviewer.nonCommercial === 'deny';
      return finding(code, path, {
        ...detail,
        line: reading.line,
        ...(!isReviewersRefusal && { value: text.replaceAll('\r', '') }),
        ...(isOwnChoice && { severity: 'warning' }),
      });
    });
}

const MOST_QUOTED = 3;
const LONGEST_QUOTE = 400;

function describeChanges({ resembles, terms, removed }: Evidence['reading']): string {
  const quoted = (verb: string, runs: readonly string[]): string[] => {
    const shown = runs
      .slice(0, MOST_QUOTED)
      .map((run) => (run.length > LONGEST_QUOTE ? `${run.split(' ').length} words` : `"${run}"`));
    const more = runs.length > MOST_QUOTED ? ` and ${runs.length - MOST_QUOTED} more` : '';
    return runs.length === 0 ? [] : [`${verb} ${shown.join(', ')}${more}`];
  };
  return `the text is not ${resembles}: it ${[...quoted('adds', terms), ...quoted('lacks', removed)].join('; it ')}`;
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
