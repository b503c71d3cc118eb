import { Literals } from '../core/literals.js';

/**
 * Every statement of terms that we recognise contains one of these phrases, and few other files do. Searching for them
 * first lets us skip most files.
 */
const CUE =
  /(?<!\w[ -]|[a-z])(?:licen[cs]|lizenz|proprietary)|licen[cs]e(?:d|-id)|\b(?:under|by|subject\W+to|without)\W+(?:\w+\W+){0,8}licen[cs]e|copyright|\(c\) (?:19|20)|rights\W+reserved|confidential|non\W*commercial|commercial(?:ly|\W+(?:use|purpose))|redistribut|\b(?:not|or)\W+(?:(?:for|to|be)\W+){0,2}distribut|(?:released|distributed)\W+under|(?:personal|educational|academic)\W+(?:use|purposes)|proh?ibid|prohibited|unauthori[sz]ed\W+(?:cop|use|repro|distr)|without\W+(?:\w+\W+){0,5}(?:permission|consent)|permission\W+(?:is\W+hereby|to\W+use)|terms of use/i;
/**
 * Each phrase in `CUE` contains one of these strings. They are much faster to find, so `CUE` is tried only near them.
 */
const FRAGMENTS =
  'licens|licenc|lizenz|copyright|(c) 19|(c) 20|reserved|proprietary|confidential|commercial|distribut|released|personal|educational|academic|prohibi|proibid|unauthori|permission|consent|terms of';
const REACH = 80;
/** The cues in Chinese, Japanese and Korean. Each is enough by itself. */
const CJK_CUES =
  '商用|商业|商業|转载|轉載|転載|再配布|版权|版權|许可证|许可协议|开源协议|ライセンス|라이선스|재배포|상업'.split('|');
const COPYRIGHT_SIGN = Buffer.from('©');

let fragments: Literals | undefined;

function casesOf(word: string): string[] {
  return [word, word.toUpperCase(), ...[/^\w/, /\b\w/g].map((at) => word.replace(at, (first) => first.toUpperCase()))];
}

/** A quick test of whether UTF-8 text may state terms, and so is worth parsing. */
export function hasCue(bytes: Buffer): boolean {
  fragments ??= new Literals([...FRAGMENTS.split('|').flatMap(casesOf), ...CJK_CUES]);
  for (const { literal, offset } of fragments.findAll(bytes)) {
    if (CJK_CUES.includes(literal) || CUE.test(bytes.toString('latin1', Math.max(0, offset - REACH), offset + REACH)))
      return true;
  }
  return bytes.includes(COPYRIGHT_SIGN);
}
