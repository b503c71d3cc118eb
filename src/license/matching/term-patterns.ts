import { clausesOf, plain, type Word } from './words.js';

const OTHERS =
  / (?:third part|bundled|vendored|dependenc|external|upstream|respective|someone|somebody|elsewhere|other (?:projects|people|authors)|(?:their|its) (?:own|original)|otherwise|based on|(?:derived|adapted|taken|copied|ported) from|originat|below|follow)/;
const WHOLE_WORK =
  '(?:own|all|everything|pack|project|software|repository|package|library|program|work|content|rest|code|files|it|them|soul|skills?)';

/** Ways to make a term out of harmless words, each with a word that it cannot be without. */
const TERMS: readonly [string, RegExp][] = [
  ['to', / (?:is|are|has|have) to /],
  [
    'to',
    /(?<!you are|anyone is|everyone is| feel) (?:licensed|free|available|open|distributed) to (?!you |use |share |copy |adapt |reuse |anyone |everyone |the (?:public|apache) |$)/,
  ],
  [
    'for',
    /(?:^| licensed| free| available| open) for (?!any |use as |more |further |full |exact |the |details|information|code |(?:\S+ ){1,3}software )/,
  ],
  ['works', / (?:derived|adapted|modified) works /],
  ['versions', / (?:derived|adapted|modified|forked) versions /],
  ['per', / (?<!as )per (?!file |folder |skill )/],
  ['same', /^ (?:\S+ ){0,2}(?:changes|modifications|adaptations|contributions) .* same /],
  ['', / (?:modified|adapted|derived|forked) (?:\S+ )?(?:carry|carries|includes?|contains?|keeps|ships?|states) /],
  ['our', / our (?:logo|name|notice|trademarks?) /],
  ['appl', / terms (?:at|of|in|from) (?:\S+ ){1,4}appl/],
  ['clause', / commons clause /],
  ['available', / source available (?:$|mit |license )/],
  ['also', / also appl/],
  ['eula', / eula /],
  ['reserved', / reserved (?:by \S+ )?(?:for|in|on|to) /],
];

/** Harmless when said of someone else's material; said of the work itself, they take part of it out of the licence. */
const CARVE_OUTS: readonly [string, RegExp][] = [
  ['property', / property /],
  ['separately', / separately /],
  ['terms', / (?:other|different|separate) terms /],
  ['license', / (?:another|different|separate) license /],
  ['appl', new RegExp(` appl(?:ies|y) to (?!(?:\\S+ ){0,8}${WHOLE_WORK} )`)],
  ['covers', new RegExp(` covers (?!(?:\\S+ ){0,8}${WHOLE_WORK} )`)],
];

/** A statement about the work has to be about its licence, its holder or where it came from. */
const STATEMENT = /^ (?:\S+ ){1,5}(?:is|are|remains?|stays?) (?:made|kept|displayed|listed|used|public|ours|our) /;
const TOPIC = / (?:licens|copyright|© |terms |under |by |from |contribut|authors |members |@ )/;

const OWN_SUBJECT = /^(?:the|this|these|all|any|other|changes|modifications) (?:\S+ ){0,4}(?:is|are|appl|cover|remain)/;

/** Whether a sentence is built like a term, whatever its words. */
export function statesTerm(sentence: readonly Word[], paths: ReadonlySet<Word>, isAboutOthers: boolean): boolean {
  if (sentence.some(isPriceOrLink)) return true;
  if (fitsAny(TERMS, padded(sentence.filter((word) => !(isAboutOthers && paths.has(word)))))) return true;
  // A clause with a subject of its own is not about what the sentence began with.
  const apart = clausesOf(sentence).filter(
    (clause, at) => at > 0 && OWN_SUBJECT.test(plain(clause)) && !clause.some((word) => paths.has(word)),
  );
  return [...apart, ...(isAboutOthers ? [] : [sentence])].map(padded).some(carvesOut);
}

/** What plain words can say of how many, how long, who, in what form and with what on show. */
const LIMIT =
  / (?:(?:one|two|\d{1,3}|each|every|per) (?:\S+ )?(?:years?|copy|projects?|packs?|repository|repo)|(?<!this |the )product|(?<!these )people|logo|displayed|(?:each|every|any|all|a|the) fork(?! of)|(?:in|on|to|from|by) (?:january|february|march|april|june|july|august|september|october|november|december|date)|(?:may|can|stays?|remains?|kept|licensed|available) (?:\S+ ){0,5}(?:unmodified|unchanged|verbatim|untouched|public|here)|(?:changes|modifications|adaptations|translations|contributions) (?:\S+ ){0,4}(?:are|is|stay|remain|come|fall|carry|include)|(?:licensed|available|free|open|permitted|allowed) (?:\S+ ){0,3}(?:within|inside|beside|alongside)|(?:our|the authors? s?) (?:names?|choice|option)) /;

/** Whether a sentence of harmless words may still narrow the licence, so that a reader must see it. */
export function mayLimit(words: readonly Word[]): boolean {
  return words.length > 1 && LIMIT.test(padded(words));
}

function isPriceOrLink({ gap, text, soft, raw }: Word): boolean {
  return (/[$£¥]/.test(gap) && /^\d/.test(text)) || (soft && /\/(?:eula|terms|commercial|pricing)\b/i.test(raw));
}

function carvesOut(text: string): boolean {
  return (fitsAny(CARVE_OUTS, text) || (STATEMENT.test(text) && !TOPIC.test(text))) && !OTHERS.test(text);
}

function fitsAny(patterns: readonly [string, RegExp][], text: string): boolean {
  return patterns.some(([key, pattern]) => text.includes(key) && pattern.test(text));
}

function padded(words: readonly Word[]): string {
  return ` ${plain(words)} `;
}
