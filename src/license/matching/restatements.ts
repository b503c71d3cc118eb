import type { Word } from './words.js';

/**
 * What a short notice may say about a licence without adding to it, as the words that each statement draws on.
 * A statement that forbids or demands something counts only nearly whole, so that its words cannot be rearranged into a new term.
 */
interface Statement {
  licenses: RegExp;
  words: string;
  /** The words that must all be there. */
  needs?: string;
}

const ANY = /./;
const CREATIVE_COMMONS = /^CC-BY/;
const GNU = /GPL/;

const STATEMENTS: readonly Statement[] = [
  {
    licenses: ANY,
    words: `adapt allowed alter build can change copy deed distribute faq for format freely human legalcode medium modify may
      online permitted readable redistribute remix reproduce reuse share transform upon use view you obtain governed
      attribution suggested recommended how cite universal international unported creative commons by public`,
  },
  {
    licenses: /^(?!.*-NC)/,
    words:
      'adapt build can commercial commercially copy even for may purpose purposes redistribute remix reuse share transform upon use you',
    needs: 'any',
  },
  {
    licenses: /^(?!.*-NC)/,
    words: 'adapt can commercially copy even may redistribute remix reuse share use you',
    needs: 'even',
  },
  {
    licenses: CREATIVE_COMMONS,
    words: `anyone commercial ones purposes include
      adapt appropriate attribute attribution can changed changes commercially copy credit credited even for give given
      if implement indicate link long may must note please provide provided purpose redistribute remix required reuse say share so use what whether you`,
    needs: 'credit|credited|attribution|attribute',
  },
  {
    licenses: CREATIVE_COMMONS,
    words: 'but do endorses licensor manner may not reasonable so suggests use way you your',
    needs: 'endorses suggests reasonable',
  },
  {
    licenses: CREATIVE_COMMONS,
    words:
      'additional anything apply doing legally may measures no not permits restrict restrictions technological you',
    needs: 'technological measures restrict permits',
  },
  { licenses: CREATIVE_COMMONS, words: 'additional no restrictions', needs: 'additional no restrictions' },
  { licenses: CREATIVE_COMMONS, words: 'cannot freedoms licensor long revoke you', needs: 'cannot revoke freedoms' },
  {
    licenses: ANY,
    words: 'basis conditions express implied kind warranties without',
    needs: 'without warranties',
  },
  {
    licenses: ANY,
    words: 'for governing language limitations permissions specific use your',
    needs: 'see specific language',
  },
  { licenses: ANY, words: 'displayed for related rights waived', needs: 'sample waived|defined' },
  { licenses: /^Apache/, words: 'compliance except may not use you', needs: 'except compliance' },
  { licenses: /^CC/, words: 'box ca copy creative commons letter mountain po send usa view', needs: 'letter' },
  { licenses: /^CC/, words: 'along copy if not received should you', needs: 'received copy' },
  { licenses: /-NC/, words: 'commercial for may non noncommercial not only purposes use you' },
  {
    licenses: /-ND/,
    words: 'build derivatives distribute if may modified no noderivatives not remix transform upon you',
  },
  {
    licenses: /-SA/,
    words: 'alike build contributions distribute if must remix same share sharealike transform upon you your',
    needs: 'same',
  },
  {
    licenses: /^CC0/,
    words:
      'associated dedicated domain extent has law neighboring neighbouring person possible public related rights waived who worldwide',
  },
  {
    licenses: GNU,
    words: 'can foundation later modify only option public redistribute you your',
    needs: 'redistribute modify',
  },
  {
    licenses: GNU,
    words: 'but even fitness for hope implied merchantability particular purpose useful warranty will without',
    needs: 'hope useful',
  },
  {
    licenses: GNU,
    words:
      'along boston copy fifth floor foundation franklin if ma not place received should st street suite temple usa write you',
    needs: 'received copy',
  },
  { licenses: GNU, words: 'later only', needs: 'spdx' },
  { licenses: GNU, words: 'but first gnu html lgpl not org why', needs: 'why first' },
  { licenses: GNU, words: 'boston fifth floor franklin ma place st street suite temple usa', needs: 'boston' },
  { licenses: GNU, words: 'brief does give idea line one what', needs: 'brief idea' },
  {
    licenses: GNU,
    words: 'does incorporating not permit programs proprietary your',
    needs: 'incorporating proprietary',
  },
  {
    licenses: GNU,
    words: 'applications consider if linking may more permit proprietary subroutine useful you your',
    needs: 'subroutine',
  },
  { licenses: GNU, words: 'do if instead lesser use want what you', needs: 'instead want' },
  {
    licenses: /^CC/,
    words: 'considerations creativecommons for licensees licensors more org wiki',
    needs: 'considerations',
  },
  { licenses: /^CC/, words: 'commons creative dedicated dedication domain public', needs: 'dedicated' },
];

/** Whether the unexplained words of a sentence say only what these licences say. */
export function restatesAny(ids: readonly string[], words: readonly Word[], sentence: readonly Word[]): boolean {
  const eitherWay = new Set(sentence.filter((_, at) => isOrNot(sentence, at)));
  const open = words.filter((word) => !eitherWay.has(word));
  const has = (choices: string): boolean => sentence.some((word) => choices.split('|').includes(word.text));
  return STATEMENTS.some(({ licenses, words, needs }) => {
    const allowed = ` ${words.replaceAll('\n', ' ')} `;
    const fits = open.every((word) => allowed.includes(` ${word.text} `));
    return fits && (needs?.split(' ').every(has) ?? true) && ids.some((id) => licenses.test(id));
  });
}

/** The "not" of "commercially or not". */
function isOrNot(sentence: readonly Word[], at: number): boolean {
  return sentence[at]?.text === 'not' && sentence[at - 1]?.text === 'or' && sentence[at - 2]?.text === 'commercially';
}
