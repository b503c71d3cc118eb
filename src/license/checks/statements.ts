import { type Code, finding, type RawFinding } from '../../core/finding.js';
import { baseName } from '../../core/paths.js';
import { locator, textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { idsOf } from '../expression.js';
import { isNoticeName } from '../file-names.js';
import type { Header } from '../headers.js';
import { isHeldBy } from '../matching/holders.js';
import { type CheckInput, copyrightOf, declarationOf, licenseOf, type Part } from '../parts.js';
import { unlessLoosened } from '../policy.js';
import { restrictionsIn } from '../restrictions.js';
import { traitsOf } from '../traits.js';
import { forbiddenBy } from './terms.js';

/** A longer NOTICE quotes whole licences, whose ordinary clauses would read as restrictions. */
const LONGEST_OWN_NOTICE = 4096;

/** Does a header or a NOTICE forbid something that the licence over it does not? */
export function checkStatements(input: CheckInput): RawFinding[] {
  const notices = input.subject.tree.files.filter(
    ({ path, bytes }) => /notice/i.test(path) && isNoticeName(baseName(path)) && bytes.length <= LONGEST_OWN_NOTICE,
  );
  const forbidden = new Map<Part, Code[]>();
  const forbiddenIn = (part: Part): Code[] => forbidden.get(part) ?? forbidden.set(part, codesOf(part)).get(part) ?? [];
  return [...input.parts.headers, ...notices.map(asHeader)].flatMap((header) =>
    checkHeader(header, forbiddenIn, input),
  );
}

function asHeader({ path, bytes }: PackFile): Header {
  const words = textOf(bytes);
  const restrictions = restrictionsIn(words).map(({ code, offset }) => ({ code, words, ...locator(words)(offset) }));
  return { path, claim: undefined, copyright: undefined, restrictions };
}

/** What the licence of a part already forbids. */
function codesOf(part: Part): Code[] {
  const isNonCommercial = idsOf(licenseOf(part) ?? '').some((id) => traitsOf(id).nonCommercial);
  const fields = part.claims.filter(({ expression }) => expression === undefined);
  const stated = [...part.evidence.flatMap(forbiddenBy), ...fields.flatMap(({ typed }) => restrictionsIn(typed))];
  return [...stated.map(({ code }) => code), ...(isNonCommercial ? (['license/non-commercial'] as const) : [])];
}

function checkHeader(
  header: Header,
  forbiddenIn: (part: Part) => Code[],
  { subject, parts, policies }: CheckInput,
): RawFinding[] {
  const { path, copyright, restrictions } = header;
  const part = parts.at(path) ?? parts.above(path)[0] ?? parts.root;
  // Another holder's words are a cause of their own, even under a licence that says the same.
  const isSameHolder =
    copyright === undefined || isHeldBy(copyright, [copyrightOf(part) ?? '', ...(subject.record?.authors ?? [])]);
  const known = [...(isSameHolder ? [part] : []), ...parts.describedBy(path)].flatMap(forbiddenIn);
  const declared = declarationOf(part);
  const reference = isSameHolder && declared?.startsWith('LicenseRef-') ? declared : null;
  const isRefused = (code: Code): boolean =>
    code === 'license/non-commercial' && policies.reviewer.nonCommercial === 'deny';
  return restrictions
    .filter(({ code }) => !known.includes(code) && !known.includes('license/no-redistribution'))
    .flatMap(({ code, words, line, column }) =>
      unlessLoosened({ code, message: finding(code, path).message }, reference, policies).map((objection) =>
        finding(code, path, { ...objection, line, column, ...(!isRefused(code) && { value: words }) }),
      ),
    )
    .sort((a, b) => Number(b.code === 'license/no-redistribution') - Number(a.code === 'license/no-redistribution'))
    .filter(({ code }, at) => at === 0 || isRefused(code));
}
