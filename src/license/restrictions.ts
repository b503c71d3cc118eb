import type { Code } from '../core/finding.js';

const MAY_NOT =
  '(?:may not|must not|shall not|can ?not|do not|don t|not (?:permitted|allowed|authori[sz]ed|licensed) to|no (?:right|permission) to|no part)';
const REFUSED =
  '(?:prohibited|forbidden|not (?:permitted|allowed)|(?:needs|requires) (?:\\w+ ){0,4}(?:consent|permission|approval|licen[cs]e))';

const RESTRICTIONS: readonly [Code, RegExp][] = [
  [
    'license/no-redistribution',
    new RegExp(
      `${MAY_NOT} (?:\\w+ ){0,40}?(?:(?:re)?distributed?|shared?|copy|copied|reproduced?|(?:re)?publish(?:ed)?|pass(?:ed)? on) |(?:distribution|copying|sharing|reproduction) (?:\\w+ ){0,12}?${REFUSED}|(?:no|not for) (?:re)?distribution|proprietary and confidential|internal use only|^ proprietary `,
    ),
  ],
  [
    'license/non-commercial',
    new RegExp(
      `(?<!(?:or|and) )non ?commercial(?! (?:or|and) commercial)|(?:no|not for|${MAY_NOT} (?:\\w+ ){0,8}?\\w+) commercial|commercial (?:\\w+ ){0,8}?${REFUSED}|personal use only`,
    ),
  ],
];

/** Names what unlisted terms forbid, where they say so plainly. Finding nothing here proves nothing. */
export function restrictionsIn(text: string): Code[] {
  const sentences = text
    .toLowerCase()
    .split(/\.\s/)
    .map((sentence) => ` ${sentence.replace(/[\W_]+/g, ' ').trim()} `);
  return RESTRICTIONS.filter(([, pattern]) => sentences.some((sentence) => pattern.test(sentence))).map(
    ([code]) => code,
  );
}
