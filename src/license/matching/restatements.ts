import { words as splitWords } from '../../core/text.js';
import type { Word } from './words.js';

/**
 * What a notice may say about these licences without adding to them. Each statement, up to a semicolon, is the words
 * that it draws on. Those marked "!" must be there, so that the rest cannot be rearranged into a new term.
 */
const STATEMENTS: readonly [licenses: RegExp, statements: string][] = [
  [
    /./,
    `adapt allowed alter build can change copy deed distribute faq for format freely human legalcode medium modify
      may online permitted readable redistribute remix reproduce reuse share transform upon use view you obtain
      governed attribution suggested recommended how cite universal international unported creative commons by
      public;
    !without !warranties basis conditions express implied kind;
    !see !specific !language for governing limitations permissions use your;
    !sample !waived|defined displayed for related rights`,
  ],
  [
    /^(?!.*-NC)/,
    `!any adapt build can commercial commercially copy even for may purpose purposes redistribute remix reuse share
      transform upon use you;
    !even adapt can commercially copy may redistribute remix reuse share use you`,
  ],
  [
    /^CC-BY/,
    `!credit|credited|attribution|attribute anyone commercial ones purposes include adapt appropriate can changed
      changes commercially copy even for give given if implement indicate link long may must note please provide
      provided purpose redistribute remix required reuse say share so use what whether you;
    !endorses !suggests !reasonable but do licensor manner may not so use way you your;
    !technological !measures !restrict !permits additional anything apply doing legally may no not restrictions
      you;
    !additional !no !restrictions;
    !cannot !revoke !freedoms licensor long you`,
  ],
  [/^Apache/, '!except !compliance may not use you'],
  [
    /^CC/,
    `!letter box ca copy creative commons mountain po send usa view;
    !received !copy along if not should you;
    !considerations creativecommons for licensees licensors more org wiki;
    !dedicated commons creative dedication domain public`,
  ],
  [/-NC/, 'commercial for may non noncommercial not only purposes use you'],
  [/-ND/, 'build derivatives distribute if may modified no noderivatives not remix transform upon you'],
  [/-SA/, `!same alike build contributions distribute if must remix share sharealike transform upon you your`],
  [
    /^CC0/,
    `associated dedicated domain extent has law neighboring neighbouring person possible public related rights
      waived who worldwide`,
  ],
  [
    /GPL/,
    `!redistribute !modify can foundation later only option public you your;
    !hope !useful but even fitness for implied merchantability particular purpose warranty will without;
    !received !copy along boston fifth floor foundation franklin if ma not place should st street suite temple usa
      write you;
    !spdx later only;
    !why !first but gnu html lgpl not org;
    !boston fifth floor franklin ma place st street suite temple usa;
    !brief !idea does give line one what;
    !incorporating !proprietary does not permit programs your;
    !subroutine applications consider if linking may more permit proprietary useful you your;
    !instead !want do if lesser use what you`,
  ],
];

/** Whether the unexplained words of a sentence say only what these licences say. */
export function restatesAny(ids: readonly string[], words: readonly Word[], sentence: readonly Word[]): boolean {
  const eitherWay = new Set(sentence.filter((_, at) => isOrNot(sentence, at)));
  const open = words.filter((word) => !eitherWay.has(word));
  const has = (choices: string): boolean => sentence.some((word) => choices.split('|').includes(word.text));
  const statements = STATEMENTS.flatMap(([licenses, all]) =>
    ids.some((id) => licenses.test(id)) ? all.split(';') : [],
  );
  return statements.some((statement) => {
    const allowed = statement.split(/[\s!|]+/);
    const needed = splitWords(statement).filter((word) => word.startsWith('!'));
    return open.every(({ text }) => allowed.includes(text)) && needed.every((choices) => has(choices.slice(1)));
  });
}

/** The "not" of "commercially or not". */
function isOrNot(sentence: readonly Word[], at: number): boolean {
  return sentence[at]?.text === 'not' && sentence[at - 1]?.text === 'or' && sentence[at - 2]?.text === 'commercially';
}
