import { type Code, finding, type RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { memoizedFor } from '../../core/memoized.js';
import { baseName } from '../../core/paths.js';
import { decodeText, locator } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { forbiddenByClaim, grantsNothing } from '../claims.js';
import { idsOf, names } from '../expression.js';
import { isNoticeName } from '../file-names.js';
import type { Header } from '../headers.js';
import { isHeldBy } from '../matching/holders.js';
import { type CheckInput, copyrightOf, licenseOf, type Part, referenceOf } from '../parts.js';
import { findingOf, isRefused, objectionsTo, unlessAllowed } from '../policy.js';
import { restrictionsIn } from '../restrictions.js';
import { questionAboutWords } from '../topics.js';
import { traitsOf } from '../traits.js';
import { forbiddenBy, inArchive } from './terms.js';

/** A longer NOTICE quotes whole licences, whose ordinary clauses would read as restrictions. */
const LONGEST_OWN_NOTICE = 4096;

/** Reports a file header or a NOTICE that forbids something which the licence of its folder allows. */
export function checkStatements(input: CheckInput): RawFinding[] {
  const notices = input.subject.tree.files.filter(
    ({ path, bytes }) => /notice/i.test(path) && isNoticeName(baseName(path)) && bytes.length <= LONGEST_OWN_NOTICE,
  );
  const found = [...input.parts.headers, ...notices.map(asHeader)].flatMap((header) =>
    checkHeader(header, input).map((one) => ({ one, member: header.member })),
  );
  // The files in one archive often have the same header, so they are reported together.
  const groups = groupBy(found, ({ one, member }) => (member ? `${one.path} ${one.message} ${one.digest}` : one));
  return [...groups.values()].map((alike) => {
    const { one, member } = alike[0] as (typeof found)[number];
    const more = alike.length > 1 ? ` and ${alike.length - 1} more` : '';
    return member ? inArchive(one, `${member}${more} in this archive`) : one;
  });
}

function asHeader({ path, bytes }: PackFile): Header {
  const words = decodeText(bytes);
  return { path, restrictions: restrictionsIn(words).map((ban) => ({ ...ban, words, ...locator(words)(ban.offset) })) };
}

/** What the licence of a part already forbids. */
const forbiddenIn = memoizedFor((part: Part): Code[] => {
  const isNonCommercial = idsOf(licenseOf(part) ?? '').some((id) => traitsOf(id).nonCommercial);
  const fields = part.claims.filter(({ expression }) => expression === undefined);
  const banned = [
    ...part.evidence.flatMap(forbiddenBy),
    ...fields.flatMap((field) => (grantsNothing(field.typed) ? [] : forbiddenByClaim(field))),
  ];
  return [...banned.map(({ code }) => code), ...(isNonCommercial ? (['license/non-commercial'] as const) : [])];
});

/** Reports the bans in one header, except those that the licence of its file or folder (its `part`) has already. */
function checkHeader(header: Header, { subject, parts, policies }: CheckInput): RawFinding[] {
  const { path, copyright } = header;
  // Outside an archive, a file that names its own licence is a part, and `checkTerms` judges that licence.
  const claim = header.member === undefined ? undefined : header.claim;
  const claimed =
    claim && !claim.expression
      ? forbiddenByClaim(claim).map((ban) => ({ ...ban, words: claim.typed, line: 0, column: 0 }))
      : [];
  const part = parts.at(path) ?? parts.above(path)[0] ?? parts.root;
  // A ban by a different copyright holder is reported separately, even if the folder's licence has the same ban.
  const isSameHolder =
    copyright === undefined || isHeldBy(copyright, [copyrightOf(part) ?? '', ...(subject.record?.authors ?? [])]);
  const known = [...(isSameHolder ? [part] : []), ...parts.describedBy(path)].flatMap(forbiddenIn);
  const reference = isSameHolder ? referenceOf(part) : undefined;
  const isNew = ({ code }: { code: Code }): boolean =>
    !known.includes(code) && !known.includes('license/no-redistribution');
  const expression = claim?.expression ?? '';
  const isShown = idsOf(expression).every((id) => names(licenseOf(part) ?? '', id));
  const objections = isShown ? [] : objectionsTo(expression, false, policies).filter(isNew);
  const bans = [...header.restrictions, ...claimed].filter(
    (ban) => isNew(ban) && !objections.some(({ code }) => code === ban.code),
  );
  // Only one ban is reported for a file. A certain one comes before a doubtful one, and then the most serious.
  const rank = (ban: (typeof bans)[number]): number =>
    (ban.isDoubtful ? 2 : 0) + Number(ban.code !== 'license/no-redistribution');
  const banned = bans
    .sort((a, b) => rank(a) - rank(b))
    .flatMap(({ code, words, line, column, isDoubtful }) => {
      const detail = { line, column, value: words, topic: isDoubtful ? questionAboutWords(words) : undefined };
      const open = unlessAllowed({ code, message: finding(code, path).message }, reference, policies);
      return open.map((ban) => findingOf(ban, path, policies, detail));
    })
    .filter(({ code }, at) => at === 0 || isRefused(code, policies));
  const asked = claim?.isDoubtful ? { value: `${path} ${expression}`, topic: questionAboutWords(expression) } : {};
  return [...objections.map((objection) => findingOf(objection, path, policies, asked)), ...banned];
}
