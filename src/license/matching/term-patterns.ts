import { clausesOf, plain, type Word } from './words.js';

const OTHERS =
  / (?:third part|bundled|vendored|dependenc|external|upstream|respective|someone|somebody|elsewhere|other (?:projects|people|authors)|(?:their|its) (?:own|original)|otherwise|based on|(?:derived|adapted|taken|copied|ported) from|(?:fork|port) of|(?:created|written|inspired|made) by|portions|(?:contains|includes) (?:parts of|code from)|derivative work|listed at|originat|below|follow)/;
const WHOLE_WORK =
  '(?:own|all|everything|pack|project|software|repository|package|library|program|work|content|rest|code|files|it|them|soul|skills?)';

/** Ways to make a term out of harmless words, each with a word that it cannot be without. */
const TERMS: readonly [string, RegExp][] = [
  ['to', / (?:is|are|has|have) to /],
  [
    'to',
    /(?<!you are|anyone is|everyone is| feel) (?:licensed|free|available|open|distributed|released|published) to (?!you |use |share |copy |adapt |reuse |anyone |everyone |the (?:public|apache) |$)/,
  ],
  [
    'for',
    /(?:^| licensed| free| available| open) for (?!any |use as |more |further |full |exact |the |details|information|code |(?:\S+ ){1,3}software )/,
  ],
  ['', / (?:one|two|each|\d{1,3}) (?:\S+ )?(?:years?|project|pack|repository|repo) /],
  ['terms', / terms (?:at|of|in|from) (?:\S+ ){1,4}appl| (?:under|to|by) (?:the )?terms (?:at|of|in|from) @/],
  ['', / (?:based on|(?:derived|adapted|forked|ported|copied|taken) from|fork of) (?:this|these|it) /],
  ['clause', / commons clause /],
  ['available', / source available (?:$|mit |license )/],
  ['also', / also appl/],
  ['eula', / eula /],
  ['reserved', / reserved (?:by \S+ )?(?:for|in|on|to) /],
];

/** Harmless when said of someone else's material; said of the work itself, they take part of it out of the licence. */
const CARVE_OUTS: readonly [string, RegExp][] = [
  ['separately', / separately /],
  ['terms', / (?:other|different|separate) terms /],
  ['license', / (?:another|different|separate) license /],
  ['appl', new RegExp(` appl(?:ies|y) to (?!(?:\\S+ ){0,8}${WHOLE_WORK} )`)],
  ['covers', new RegExp(` covers (?!(?:\\S+ ){0,8}${WHOLE_WORK} )`)],
];

const OWN_SUBJECT = /^(?:the|this|these|all|any|other|changes|modifications) (?:\S+ ){0,4}(?:is|are|appl|cover|remain)/;

/** Whether a sentence is built like a term, whatever its words. */
export function statesTerm(sentence: readonly Word[], paths: ReadonlySet<Word>, isEntry: boolean): boolean {
  if (sentence.some(isPriceOrLink)) return true;
  if (fitsAny(TERMS, padded(sentence.filter((word) => !(isEntry && paths.has(word)))))) return true;
  // A clause with a subject of its own is not about what the sentence began with.
  const apart = clausesOf(sentence).filter(
    (clause, at) => at > 0 && OWN_SUBJECT.test(plain(clause)) && !clause.some((word) => paths.has(word)),
  );
  return [...apart, ...(isEntry ? [] : [sentence])].map(padded).some(carvesOut);
}

/** Whether it speaks of someone else's material, or of where the work came from. */
export function isAboutOthers(text: string): boolean {
  return OTHERS.test(text);
}

function isPriceOrLink({ gap, text, soft, raw }: Word): boolean {
  return (/[$£¥]/.test(gap) && /^\d/.test(text)) || (soft && /\/(?:eula|terms|commercial|pricing)\b/i.test(raw));
}

function carvesOut(text: string): boolean {
  return fitsAny(CARVE_OUTS, text) && !isAboutOthers(text);
}

function fitsAny(patterns: readonly [string, RegExp][], text: string): boolean {
  return patterns.some(([key, pattern]) => text.includes(key) && pattern.test(text));
}

function padded(words: readonly Word[]): string {
  return ` ${plain(words)} `;
}
