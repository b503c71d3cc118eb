import type { Code } from '../core/finding.js';

/** Words that forbid something, and where they begin in their text. */
export interface Restriction {
  code: Extract<Code, 'license/no-redistribution' | 'license/non-commercial'>;
  offset: number;
  /** The words may mean something else, as in "Proprietary formats are supported". */
  isDoubtful?: boolean;
}

const MAY_NOT =
  '(?:(?:may|must|shall|should|can) ?not|(?:may|must|shall) never|never(?= redistribute)|do not(?! need| have)|don t|not (?:permitted|allowed|authori[sz]ed|licensed) to|not to be|no (?:right|permission|licen[cs]e) (?:is granted )?to|no part)';
const REFUSED =
  '(?:prohibited|forbidden|banned|barred|disallowed|not (?:permitted|allowed)|(?:needs|requires) (?:\\w+ ){0,4}(?:consent|permission|approval|authori[sz]ation|licen[cs]e))';
const PASS_ON = '(?:(?:re ?)?distributed?|shared?|copy|copied|reproduced?|(?:re)?publish(?:ed)?|pass(?:ed)? on)';
const FORBIDDEN_CJK = '(?:禁止|严禁|嚴禁|不得|不可|不允许|不允許|请勿|請勿|谢绝|不能)';
const FORBIDDEN_AFTER = '(?:禁止|禁じ|禁ず|不可|できません|お断り|ご遠慮|금지|불가|할 수 없)';
const FORBIDDEN_LATIN = '(?:pro(?:h)?ibid[ao]s?|vedad[ao]s?|interdite?s?|verboten|untersagt|запрещ\\S*)';

/**
 * The wordings of bans, in English and in other languages. Each is matched against one sentence in lower case, whose
 * punctuation has been replaced by single spaces.
 */
const WORDINGS: readonly [Restriction['code'], english: RegExp, other: RegExp][] = [
  [
    'license/no-redistribution',
    new RegExp(
      `(?<= )(?:${MAY_NOT} (?:\\w+ ){0,40}?${PASS_ON} |(?:(?:re)?distribution|copying|sharing|reproduction) (?:\\w+ ){0,12}?${REFUSED}|(?:no|not for) (?:public |external |further |(?:re)?sale or )?(?:re)?distribution|redistribution is (?:denied|excluded|not granted)|proprietary (?:and )?confidential|confidential (?:and )?proprietary|internal use only|licen[cs]e proprietary $)`,
    ),
    new RegExp(
      `${FORBIDDEN_CJK}.{0,16}?(?:转载|轉載|分发|分發|传播|傳播|复制|複製|外传)|(?:転載|再配布|複製|재배포|복제|전재).{0,16}?${FORBIDDEN_AFTER}|${FORBIDDEN_LATIN} (?:\\S+ ){0,6}?(?:re)?(?:distribu|produ[cç]|c[oó]pia)|(?:reproduction|weitergabe|vervielfältigung|распространение) (?:\\S+ ){0,8}?${FORBIDDEN_LATIN}`,
    ),
  ],
  [
    'license/non-commercial',
    new RegExp(
      `(?<= )(?:(?<! (?:or|and|commercial) )non ?commercial(?! (?:(?:or|and) )?commercial)|cc by nc |(?:with|and|plus) (?:the )?commons clause |(?:no|not for|${MAY_NOT} (?:\\w+ ){0,8}?\\w+) commercial|commercial (?:\\w+ ){0,8}?${REFUSED}|commercial use is (?:denied|excluded)|${MAY_NOT} (?:be )?(?:re)?(?:sell|sold) (?!by itself)|(?:no|not for) resale|resale is (?:\\w+ )?${REFUSED}|(?:personal|educational|academic|research|evaluation) (?:use|purposes) only)`,
    ),
    new RegExp(
      `${FORBIDDEN_CJK}.{0,12}?商[用业業]|(?<![和或与及])非商[用业業]|商[用业業].{0,12}?[需须].{0,12}?(?:授权|授權|许可)|(?:商用|商業|営利|상업적).{0,16}?${FORBIDDEN_AFTER}|비상업.{0,16}?(?:만 |한하|한해|전용)|(?:no|não|nicht) (?:comercial|kommerziell)|${FORBIDDEN_LATIN} (?:\\S+ ){0,4}?comercial|(?:comercial|kommerziell|коммерческ)\\S* (?:\\S+ ){0,4}?${FORBIDDEN_LATIN}`,
    ),
  ],
];

/**
 * "Not without the original source file" and "not except in compliance with the License" are conditions, and not bans.
 */
const CONDITION =
  /distributed? (?:this file )?(?:alone|(?:a )?modified|without (?:the|its|this) (?:original|source|copyright|notice))|except (?:in compliance with (?:one of )?the licen|according to those terms)/;

export const SENTENCE_END: RegExp = /\.(?<!\bv\.)\s|。/g;
const WORD = /[^\0-/:-@[-`{-\xbf\u2000-\u206f\u3000-\u303f\uff00-\uff0f\uff1a-\uff20\ufeff]+/g;
const OTHER_LANGUAGE = /[^\0-\x7f]|ibid|vedad|interdit|verboten|untersagt|comercial|kommerz/;

export interface Piece {
  text: string;
  start: number;
}

/** Cuts a text after each match of a global pattern. That is far quicker than splitting it at an empty match. */
export function piecesOf(text: string, boundary: RegExp = SENTENCE_END): Piece[] {
  const pieces: Piece[] = [];
  let start = 0;
  boundary.lastIndex = 0;
  while (boundary.test(text) && boundary.lastIndex < text.length) {
    pieces.push({ text: text.slice(start, boundary.lastIndex), start });
    start = boundary.lastIndex;
  }
  pieces.push({ text: text.slice(start), start });
  return pieces;
}

/** The end of a clause. A semicolon before a list item is not one, because "You may not" still applies to the item. */
const CLAUSE_END = /;(?!\s*(?:[(\n*-]|or |and |\w\)))| (?:—|–|--) |\b(?:because|but|so|since|then|whereas|while)\b/i;
const ASIDE = /\([^()]{4,}\)/g;

/**
 * Splits a sentence into clauses of lower-case words. Text in brackets is taken out and becomes a clause of its own.
 */
function clausesIn(sentence: string): string[] {
  const clauses = [sentence.replace(ASIDE, ' '), ...(sentence.match(ASIDE) ?? [])].flatMap((s) => s.split(CLAUSE_END));
  return clauses.map((clause) => ` ${clause.match(WORD)?.join(' ').toLowerCase()} `);
}

/**
 * Finds plain bans on redistribution or commercial use in a text, the most serious first. An empty result does not
 * prove that the text allows these things.
 */
export function restrictionsIn(text: string): Restriction[] {
  const sentences = piecesOf(text).map(({ text: sentence, start }) => {
    const words = [...sentence.matchAll(WORD)];
    return { sentence, words, start, plain: ` ${words.map(([word]) => word.toLowerCase()).join(' ')} ` };
  });
  const found = WORDINGS.flatMap(([code, english, other]) => {
    const banIn = (plain: string) => english.exec(plain) ?? (OTHER_LANGUAGE.test(plain) && other.exec(plain));
    const bans = sentences.flatMap(({ sentence, words, start, plain }) => {
      const match = banIn(plain);
      if (!match || CONDITION.test(plain)) return [];
      const before = plain.slice(1, match.index).split(' ');
      const offset = start + (words[before.length - 1]?.index ?? 0) + (before.at(-1)?.length ?? 0);
      // If "copy" is in one clause and "may not" in another, the two may be unrelated.
      return { code, offset, ...(!clausesIn(sentence).some(banIn) && { isDoubtful: true }) };
    });
    return bans.find(({ isDoubtful }) => !isDoubtful) ?? bans[0] ?? [];
  });
  found.sort((a, b) => Number(a.isDoubtful ?? 0) - Number(b.isDoubtful ?? 0));
  const opener = sentences.find(({ plain }) => /^ (?:licen[cs]e )?proprietary /.test(plain));
  if (opener === undefined || found.some(({ code }) => code === 'license/no-redistribution')) return found;
  const offset = opener.start + (opener.words[0]?.index ?? 0);
  const isDoubtful = !/^proprietary(?: software| licen[cs]e)?\W+all rights reserved/i.test(text.slice(offset));
  return [...found, { code: 'license/no-redistribution', offset, ...(isDoubtful && { isDoubtful }) }];
}
