import { findFrontMatter } from '../core/front-matter.js';
import { PAGE_TAIL_BYTES } from './own-text.js';
import { type Piece, piecesOf, SENTENCE_END } from './restrictions.js';

const NOTICE =
  /(?:copyright|©|\(c\)|版[权權]所有)[\s:©(c)]{0,9}(?:19|20)\d\d|all rights reserved|^\W*(?:copyright (?:\(c\)|©)|© ?\w|SPDX-FileCopyrightText)/im;
const TEMPLATE = /\{\{|\[(?:your |company|year|name)|<(?:year|name|company)/i;
const HEADING = /^\s*(?:#|\w.*\r?\n[=~-]{3,}\r?\n)/;
export const TERMS_HEADING: RegExp =
  /^\s*(?:#{1,6}|(?=\w.{0,40}\r?\n[=~-]{3}))[^\w\n]{0,6}(?:(?:licen[cs](?:e|ing|ia)|licença|lizenz|copyright|terms of use)(?: (?:and|&) \w+)?\W*|.{0,4}(?:许可|許可|授权|协议|版权|ライセンス|라이선스).{0,6})$/im;
// Matches a sentence whose subject is the file itself, such as "This guide may not be copied".
// The repeated group is a capturing one, because V8 otherwise spends milliseconds on unrolling it.
const ITSELF =
  /^(?:(?:note|notice|warning|important|licen[cs]e)\W+)?(?:(?:the )?(?:use|contents?|unauthori[sz]ed [\w ,]{4,60}) of )?(?:this|these) ([\w-]+ ){0,2}?(?:files?|scripts?|software|code|program|library|module|work|document|documentation|guide|materials?|content|page|reference|article|notes|data|dataset|skills?|project|repo(?:sitory)?|pack(?:age)?|plugins?|template|form)\b|^(?:本|此)\s?(?:项目|仓库|技能|文|指南|资料|資料|ドキュメント|作品|软件|skill|スキル|リポジトリ|ソフトウェア)|^この(?:文書|資料|ドキュメント)|^(?:이|본) (?:스킬|프로젝트|문서|저장소|자료|가이드)/i;
/**
 * A statement of terms needs one of these words. Without one, "Do not share this file" may be advice about secrets, and
 * "for internal use only" may mark a private function.
 */
const LEGAL_LATIN =
  /proprietary|confidential|distribut|commercial|permission|consent|unauthori[sz]ed|licen[cs]|released\s+under|(?:personal|educational|academic)\s+(?:use|purposes)/i;
/** These are a pattern of their own, because the two patterns take less time than one. */
const LEGAL_CJK = /商[用业業]|[转轉転][载載]|配布|ライセンス|배포|상업|라이선스/;
/** Terms that need no subject, such as "Proprietary and confidential". */
const BARE_TERMS =
  /^(?:proprietary\W*(?:(?:and|&|,) ?)?(?:confidential|$|do not|all rights)|confidential\W+(?:(?:and|&) )?(?:proprietary|do not)|(?:do )?not (?:for |to be )?(?:re)?distribut\w+\W*(?:$|without|outside|this)|(?:free )?(?:for non-?commercial|not for commercial) (?:use|purposes)(?: only)?\W*$)/i;
/** The openings of a term that addresses the reader, such as "You may" or "For personal use". */
const ADDRESSED =
  /^(?:@?licen[cs]e|licensed|released|distributed|you (?:may|can|must|are)|for |free for|not? |non-?commercial|commercial use|redistribution|unauthori[sz]ed|禁止|严禁|未经|仅)/i;
const OPENING_MARKS = /^[\0-/:-?[-`{-\xbf\u2000-\u3020\ud800-\uffff]+/;
const EMPTY_LINE = /\n(?<=\n[ \t\r]{0,80}\n)/g;
const PARAGRAPH_END = new RegExp(String.raw`${EMPTY_LINE.source}|\n(?= {0,3}(?:#{1,6}|[-*+]|\d+\.) |[\w-]+: )`, 'g');

function hasLegalWord(text: string): boolean {
  return LEGAL_LATIN.test(text) || LEGAL_CJK.test(text);
}

/** The short patterns are far quicker than `NOTICE`, and every match of it contains one of them. */
function hasNotice(text: string): boolean {
  return (/right/i.test(text) || /[©版]/.test(text) || /\(c\)/i.test(text)) && NOTICE.test(text);
}

/**
 * The sentences that state the file's own terms: those beside a copyright notice or under a heading such as "License",
 * and those whose subject is the file. A document that only discusses licences has none. `own` is the file's text, with
 * its code and quotations blanked out.
 */
export function statementsIn(own: string, isProse: boolean): Piece[] {
  const paragraphs = piecesOf(own, isProse ? PARAGRAPH_END : EMPTY_LINE).filter(({ text }) => /\S/.test(text));
  const isCredited = !isProse && hasNotice(own);
  let isUnderHeading = false;
  return paragraphs.flatMap(({ text, start }, at) => {
    if (isProse && HEADING.test(text)) isUnderHeading = TERMS_HEADING.test(text);
    // Blanked text leaves a long run of spaces at the start of a paragraph, which need not be searched.
    const words = text.trimStart();
    const isNotice = isUnderHeading || hasNotice(words);
    if (!(isNotice || isCredited || hasLegalWord(words)) || TEMPLATE.test(words)) return [];
    const isNearNotice =
      !isProse || hasNotice(paragraphs[at - 1]?.text ?? '') || /^\s*<!--/.test(text) || isLicenseKey(own, start);
    const isStatement = (sentence: string): boolean =>
      isNotice ||
      BARE_TERMS.test(sentence) ||
      (!isProse && sentence.split(/\n\W*/).some((line) => BARE_TERMS.test(line))) ||
      (hasLegalWord(sentence) &&
        (isCredited || ITSELF.test(sentence.replace(/\s+/g, ' ')) || (isNearNotice && ADDRESSED.test(sentence))));
    return piecesOf(text).flatMap((sentence) =>
      isStatement(sentence.text.replace(OPENING_MARKS, '')) ? [{ ...sentence, start: start + sentence.start }] : [],
    );
  });
}

/**
 * Matches the line break before a heading or a horizontal rule. A longer row of dashes directly under a line is a
 * heading's underline.
 */
const SECTION_START =
  /\n(?=#{1,6} |---\r?\n|(?:Licen[cs]|Copyright).{0,20}\r?\n[=~-]{4})|\n(?<=\n\r?\n)(?=(?:-{3,}|\*{3,}|_{3,})[ \t\r]*\n)/g;
const FOOTER = /^(?:-{3}|\*{3}|_{3})|\n\W{0,9}(?:last )?updated\W{0,3}:/i;
const CLOSING_END = new RegExp(
  String.raw`${PARAGRAPH_END.source}|${SENTENCE_END.source}|\n(?=[*_])|[|·•](?<= .) `,
  'g',
);

/**
 * The statements of terms in a document's last lines: a sentence about the document itself, terms in a footer, and
 * everything beside a copyright notice or in a final section such as "License".
 */
export function closingStatements(own: string): Piece[] {
  const from = Math.max(0, own.length - PAGE_TAIL_BYTES, (findFrontMatter(own)?.bodyOffset ?? 0) - 1);
  return piecesOf(own.slice(from), SECTION_START).flatMap((section, at, all) => {
    if (TEMPLATE.test(section.text)) return [];
    const isLast = all.slice(at + 1).every(({ text }) => !text.startsWith('#'));
    const isNotice = isLast && (TERMS_HEADING.test(section.text) || hasNotice(section.text));
    const wordings = isLast && FOOTER.test(section.text) ? [ITSELF, ADDRESSED, BARE_TERMS] : [ITSELF];
    if (!isNotice && !hasLegalWord(section.text)) return [];
    return piecesOf(section.text, CLOSING_END).flatMap(({ text, start }) => {
      const sentence = text.replace(OPENING_MARKS, '').replace(/\s+/g, ' ');
      const isStatement = isNotice || (hasLegalWord(sentence) && wordings.some((wording) => wording.test(sentence)));
      return sentence !== '' && isStatement ? { text, start: from + section.start + start } : [];
    });
  });
}

/** Whether the `license` key of a document's front matter starts at this offset. */
function isLicenseKey(own: string, at: number): boolean {
  return /^licen[cs]e:/i.test(own.slice(at, at + 8)) && at < (findFrontMatter(own)?.end ?? 0);
}

const NOTICE_REACH = 200;

/**
 * A document may describe other people's terms. Only its front matter or a copyright notice shows them to be its own.
 */
export function isOwnNotice(own: string, at: number): boolean {
  return isLicenseKey(own, at) || hasNotice(own.slice(Math.max(0, at - NOTICE_REACH), at + NOTICE_REACH));
}

/**
 * Whether a sentence is about the page's own content. "You may not share this skill" is, whereas "Tidecast is
 * non-commercial" may describe a tool.
 */
export function isAboutItself(words: string): boolean {
  const sentence = words.replace(OPENING_MARKS, '').replace(/\s+/g, ' ');
  const isOfOthers = /\b(?:models?|weights|data(?:sets?)?|APIs?|third)\b/i.test(sentence);
  return !isOfOthers && [ITSELF, ADDRESSED, BARE_TERMS].some((wording) => wording.test(sentence));
}
