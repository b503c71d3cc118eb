import { isAscii } from 'node:buffer';
import { Literals } from '../core/literals.js';

/** No statement of terms is without one of these, in whatever case and however it is wrapped. Few other files have any. */
const CUE =
  /(?<!\w[ -]|[a-z])(?:licen[cs]|lizenz|proprietary)|licen[cs]e(?:d|-id)|\b(?:under|by|subject\W+to|without)\W+(?:\w+\W+){0,8}licen[cs]e|copyright|\(c\) (?:19|20)|rights\W+reserved|confidential|non\W*commercial|commercial(?:ly|\W+(?:use|purpose))|redistribut|\b(?:not|or)\W+(?:(?:for|to|be)\W+){0,2}distribut|(?:released|distributed)\W+under|(?:personal|educational|academic)\W+(?:use|purposes)|proh?ibid|prohibited|unauthori[sz]ed\W+(?:cop|use|repro|distr)|without\W+(?:\w+\W+){0,5}(?:permission|consent)|permission\W+(?:is\W+hereby|to\W+use)|terms of use/i;
/** A part of each cue. Finding these is many times as fast, and leaves few places to look at. */
const FRAGMENTS =
  'licens|licenc|lizenz|copyright|(c) 19|(c) 20|reserved|proprietary|confidential|commercial|distribut|released|personal|educational|academic|prohibi|proibid|unauthori|permission|consent|terms of';
const REACH = 80;
/** The same in Chinese, Japanese and Korean. */
const CJK_CUES =
  '©|商用|商业|商業|转载|轉載|転載|再配布|版权|版權|许可证|许可协议|开源协议|ライセンス|라이선스|재배포|상업';

let fragments: Literals | undefined;
let cjkCue: RegExp | undefined;

function casesOf(word: string): string[] {
  return [word, word.toUpperCase(), ...[/^\w/, /\b\w/g].map((at) => word.replace(at, (first) => first.toUpperCase()))];
}

/** Whether some UTF-8 may state terms. */
export function hasCue(bytes: Buffer): boolean {
  fragments ??= new Literals(FRAGMENTS.split('|').flatMap(casesOf));
  for (const { offset } of fragments.findAll(bytes)) {
    const text = bytes.toString('latin1', Math.max(0, offset - REACH), offset + REACH);
    if (CUE.test(text)) return true;
  }
  cjkCue ??= new RegExp(Buffer.from(CJK_CUES).toString('latin1'));
  return !isAscii(bytes) && cjkCue.test(bytes.toString('latin1'));
}
