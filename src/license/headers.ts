import { hasTemplateName, isReadme } from '../core/file-roles.js';
import { findFrontMatter } from '../core/front-matter.js';
import { codeBlocks } from '../core/markdown.js';
import { memoized } from '../core/memoized.js';
import { baseName } from '../core/paths.js';
import { SKILL_FILE } from '../core/skills.js';
import { asUtf8, locator, type Position, textOf } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { type Claim, claim } from './claims.js';
import { hasCue } from './cues.js';
import { conjunction, idsOf, normalizeLicense } from './expression.js';
import { SIDECAR } from './file-names.js';
import { identifyLicense } from './identify.js';
import { licensesNamed } from './mentions.js';
import { type Piece, piecesOf, type Restriction, restrictionsIn, SENTENCE_END } from './restrictions.js';
import { isListed } from './spdx-list.js';

/** What a file says of its own terms. */
export interface Header {
  path: string;
  /** The file's name inside the archive at `path`, if it is in one. */
  member?: string;
  claim?: Claim | undefined;
  copyright?: string | undefined;
  restrictions: (Position & Omit<Restriction, 'offset'> & { words: string })[];
}

const HEAD_BYTES = 3072;
const PAGE_TAIL_BYTES = 1024;
const SKILL_KEY = '\nlicense:';

const PROSE = /\.(?:md|mdx|markdown|txt|rst|adoc|license)$|(?:^|\/)readme$/i;

/**
 * Matches "Proprietary" as a list item or a subheading. There it is not a statement of terms, unless it follows
 * "License".
 */
const LISTED_WORD = /^(?<!licen[cs]e\W{0,8})[ \t]{0,16}(?:[-*+]|\d+[.)]|#{2,6}) \W{0,2}proprietary[*_.\r ]{0,8}$/gim;

/** Finds the licence, the copyright line and any bans at the top of a file, and also at the end of a document. */
export function readHeader(file: PackFile): Header | undefined {
  const { path } = file;
  const name = baseName(path);
  const bytes = asUtf8(file.bytes);
  const isProse = PROSE.test(path);
  // A README or SKILL.md describes its own folder. Any other page may describe someone else's work.
  const isFrontPage = isReadme(path) || /^SKILL\.md$/i.test(name);
  const tailBytes = isFrontPage ? HEAD_BYTES : PAGE_TAIL_BYTES;
  const readsTail = isProse && bytes.length > HEAD_BYTES && hasCue(bytes.subarray(-tailBytes));
  const head = bytes.subarray(0, HEAD_BYTES);
  // A skill's `license` key applies to its whole folder, so `skillClaims` reads it and it is skipped here.
  const key = name === SKILL_FILE ? head.indexOf(SKILL_KEY) : -1;
  const pieces = key === -1 ? [head] : [head.subarray(0, key), head.subarray(key + SKILL_KEY.length)];
  if ((!isProse && head.includes(0)) || !(readsTail || pieces.some(hasCue))) return undefined;
  const text = textOf(readsTail ? bytes : head);
  const readable = isProse
    ? ownProse(name === SKILL_FILE ? text.replace(/^licen[cs]e:.*/im, blank) : text, tailBytes)
    : openingComments(text);
  const own = readable.replace(LISTED_WORD, blank);
  const opening = isFrontPage || !readsTail ? own : own.slice(0, textOf(head).length);
  // A REUSE sidecar holds only tags, so it has no closing sentences to read.
  const hasEnd = isProse && !path.endsWith(SIDECAR) && (readsTail || bytes.length <= HEAD_BYTES);
  const isForm = isProse && (hasTemplateName(path) || /licen[cs]e[-_]templates?\//i.test(path));
  const sentences = isForm ? [] : [...statementsIn(opening, isProse), ...(hasEnd ? closingStatements(own) : [])];
  const statements = [...new Map(sentences.map((piece) => [piece.start, piece])).values()];
  const positionAt = locator(text);
  const copyright = copyrightIn(own.slice(0, HEAD_BYTES));
  const licensed =
    taggedLicense(isProse ? own : text) ??
    statedLicense(statements) ??
    (isProse ? undefined : (quotedLicense(own) ?? moduleLicense(text)));
  const restrictions = statements.flatMap(({ text: words, start }) =>
    restrictionsIn(words).map(({ code, offset, isDoubtful }) => ({
      code,
      words: words.replace(/\s+/g, ' ').trim(),
      // In code that names a listed licence, the rest of the comment often describes the code and sets no terms.
      isDoubtful:
        isDoubtful ||
        (isProse
          ? !isOwnNotice(own, start) && !(isFrontPage && isAboutItself(words))
          : isListed(licensed?.text ?? '') && !isAboutItself(words) && !/this (?:file|software)/i.test(words)),
      ...positionAt(start + offset),
    })),
  );
  const found = licensed && {
    ...claim('header', path, path, licensed.text, positionAt(licensed.start).line),
    copyright,
    isDoubtful: isProse && !/spdx-/i.test(own) && !isOwnNotice(own, licensed.start),
  };
  return { path, claim: found, copyright, restrictions };
}

const NOTICE_REACH = 200;

/** A document may describe other people's terms. Only its front matter or a copyright notice shows them to be its own. */
function isOwnNotice(own: string, at: number): boolean {
  return isLicenseKey(own, at) || NOTICE.test(own.slice(Math.max(0, at - NOTICE_REACH), at + NOTICE_REACH));
}

/**
 * Whether a sentence is about the page's own content. "You may not share this skill" is, whereas "Tidecast is
 * non-commercial" may describe a tool.
 */
function isAboutItself(words: string): boolean {
  const sentence = words.replace(OPENING_MARKS, '').replace(/\s+/g, ' ');
  const isOfOthers = /\b(?:models?|weights|data(?:sets?)?|APIs?|third)\b/i.test(sentence);
  return !isOfOthers && [ITSELF, ADDRESSED, BARE_TERMS].some((wording) => wording.test(sentence));
}

/** Replaces text with spaces, so that later offsets and line numbers do not change. */
function blank(text: string): string {
  return text.replace(/[^\n]+/g, (line) => ' '.repeat(line.length));
}

/** Tables, indented code, code spans and quotations. */
const SHOWN =
  /^(?: {0,3}\||(?: {4}|\t)\s*(?:[#/]|SPDX)).*|`[^`\n]+`|(?<!^[Ll]icen[cs]e: )"[^"\n]{12,}"|“[^”\n]{12,}”|「[^」\n]+」/gm;

/**
 * Blanks out the middle of a document, and also its code blocks, tables and quotations, which may show other people's
 * terms.
 */
function ownProse(text: string, tailBytes: number): string {
  let [own, end] = ['', 0];
  const middle = { start: HEAD_BYTES, end: text.length - tailBytes };
  for (const hidden of [...codeBlocks(text), middle].sort((a, b) => a.start - b.start)) {
    const from = Math.max(end, hidden.start);
    if (hidden.end <= from) continue;
    own += `${text.slice(end, from)}${'\n'.repeat(Math.min(2, hidden.end - from)).padEnd(hidden.end - from)}`;
    end = hidden.end;
  }
  return (own + text.slice(end)).replace(SHOWN, blank);
}

const COMMENT = String.raw`\/\*[^]*?(?:\*\/|$)|<!--[^]*?(?:-->|$)|<#[^]*?(?:#>|$)|--\[\[[^]*?(?:\]\]|$)|=begin[^]*?(?:=end|$)|\{[-#][^]*?(?:[-#]\}|$)|r?"""[^]*?(?:"""|$)|r?'''[^]*?(?:'''|$)|(?:#|\/\/|;|%|--|::|REM |')[^\n]*`;
const PROLOGUE = String.raw`<(?:\?|!doctype)[^\n>]*>?|<(?:svg|html|head)\b[^<>]*>|(?:#!|["']use |package |import |using |from \S+ import |(?:const|let|var) [^\n=]{1,80}= ?require|set -|@echo )[^\n]*`;
const OPENING = new RegExp(String.raw`\s+|${PROLOGUE}|(${COMMENT})`, 'giy');
const COMMENT_MARKS = /^[ \t]*(?:[#/*;%!=-]+|<!--|<#|\{[-#]|::|REM |r?"""|'+)|(?:\*\/|-->|#>|"""|''')[ \t]*$/gm;

/** Keeps the comments before the first line of code, and blanks out comment markers such as "#". */
function openingComments(text: string): string {
  return [...text.matchAll(OPENING)]
    .map(([all, comment]) => comment?.replace(COMMENT_MARKS, blank) ?? blank(all))
    .join('');
}

const NOTICE =
  /(?:copyright|©|\(c\)|版[权權]所有)[\s:©(c)]{0,9}(?:19|20)\d\d|all rights reserved|^\W*(?:copyright (?:\(c\)|©)|© ?\w|SPDX-FileCopyrightText)/im;
const TEMPLATE = /\{\{|\[(?:your |company|year|name)|<(?:year|name|company)/i;
const HEADING = /^\s*(?:#|\w.*\r?\n[=~-]{3,}\r?\n)/;
const TERMS_HEADING =
  /^\s*(?:#{1,6}|(?=\w.{0,40}\r?\n[=~-]{3}))[^\w\n]{0,6}(?:(?:licen[cs](?:e|ing|ia)|licença|lizenz|copyright|terms of use)(?: (?:and|&) \w+)?\W*|.{0,4}(?:许可|許可|授权|协议|版权|ライセンス|라이선스).{0,6})$/im;
// The repeated group is a capturing one, because V8 otherwise spends milliseconds on unrolling it.
const ITSELF =
  /^(?:(?:note|notice|warning|important|licen[cs]e)\W+)?(?:(?:the )?(?:use|contents?|unauthori[sz]ed [\w ,]{4,60}) of )?(?:this|these) ([\w-]+ ){0,2}?(?:files?|scripts?|software|code|program|library|module|work|document|documentation|guide|materials?|content|page|reference|article|notes|data|dataset|skills?|project|repo(?:sitory)?|pack(?:age)?|plugins?|template|form)\b|^(?:本|此)\s?(?:项目|仓库|技能|文|指南|资料|資料|ドキュメント|作品|软件|skill|スキル|リポジトリ|ソフトウェア)|^この(?:文書|資料|ドキュメント)|^(?:이|본) (?:스킬|프로젝트|문서|저장소|자료|가이드)/i;
/** "Do not share this file" may be advice about secrets, and "for internal use only" may mark a private function. */
const LEGAL =
  /proprietary|confidential|distribut|commercial|permission|consent|unauthori[sz]ed|licen[cs]|released\s+under|(?:personal|educational|academic)\s+(?:use|purposes)|商[用业業]|[转轉転][载載]|配布|ライセンス|배포|상업|라이선스/i;
const BARE_TERMS =
  /^(?:proprietary\W*(?:(?:and|&|,) ?)?(?:confidential|$|do not|all rights)|confidential\W+(?:(?:and|&) )?(?:proprietary|do not)|(?:do )?not (?:for |to be )?(?:re)?distribut\w+\W*(?:$|without|outside|this)|(?:free )?(?:for non-?commercial|not for commercial) (?:use|purposes)(?: only)?\W*$)/i;
const ADDRESSED =
  /^(?:@?licen[cs]e|licensed|released|distributed|you (?:may|can|must|are)|for |free for|not? |non-?commercial|commercial use|redistribution|unauthori[sz]ed|禁止|严禁|未经|仅)/i;
const OPENING_MARKS = /^[\0-/:-?[-`{-\xbf\u2000-\u3020\ud800-\uffff]+/;
const PARAGRAPH_END = /(?<=\n[ \t\r]{0,80}\n)|(?<=\n)(?= {0,3}(?:#{1,6}|[-*+]|\d+\.) |[\w-]+: )/;

/**
 * The sentences that state the file's own terms: those beside a copyright notice or under a heading such as "License",
 * and those whose subject is the file. A document that only discusses licences has none.
 */
function statementsIn(own: string, isProse: boolean): Piece[] {
  const paragraphs = piecesOf(own, isProse ? PARAGRAPH_END : /(?<=\n[ \t\r]{0,80}\n)/).filter(
    ({ text }) => text.trim() !== '',
  );
  const isCredited = !isProse && NOTICE.test(own);
  let isUnderHeading = false;
  return paragraphs.flatMap(({ text, start }, at) => {
    if (isProse && HEADING.test(text)) isUnderHeading = TERMS_HEADING.test(text);
    if (!(isUnderHeading || isCredited || LEGAL.test(text) || NOTICE.test(text)) || TEMPLATE.test(text)) return [];
    const isNotice = isUnderHeading || NOTICE.test(text);
    const isNearNotice =
      !isProse || NOTICE.test(paragraphs[at - 1]?.text ?? '') || /^\s*<!--/.test(text) || isLicenseKey(own, start);
    const isStatement = (sentence: string): boolean =>
      isNotice ||
      BARE_TERMS.test(sentence) ||
      (!isProse && sentence.split(/\n\W*/).some((line) => BARE_TERMS.test(line))) ||
      (LEGAL.test(sentence) &&
        (isCredited || ITSELF.test(sentence.replace(/\s+/g, ' ')) || (isNearNotice && ADDRESSED.test(sentence))));
    return piecesOf(text).flatMap((sentence) =>
      isStatement(sentence.text.replace(OPENING_MARKS, '')) ? [{ ...sentence, start: start + sentence.start }] : [],
    );
  });
}

/**
 * Matches before a heading or a horizontal rule. A longer row of dashes directly under a line is a heading's underline.
 */
const SECTION_START =
  /(?<=\n)(?=#{1,6} |---\r?\n|(?:Licen[cs]|Copyright).{0,20}\r?\n[=~-]{4})|(?<=\n\r?\n)(?=(?:-{3,}|\*{3,}|_{3,})[ \t\r]*\n)/;
const FOOTER = /^(?:-{3}|\*{3}|_{3})|\n\W{0,9}(?:last )?updated\W{0,3}:/i;
const CLOSING_END = new RegExp(String.raw`${PARAGRAPH_END.source}|${SENTENCE_END.source}|(?<=\n)(?=[*_])|(?<= [|·•] )`);

/**
 * The statements of terms in a document's last lines: a sentence about the document itself, terms in a footer, and
 * everything beside a copyright notice or in a final section such as "License".
 */
function closingStatements(own: string): Piece[] {
  const from = Math.max(0, own.length - PAGE_TAIL_BYTES, (findFrontMatter(own)?.bodyOffset ?? 0) - 1);
  return piecesOf(own.slice(from), SECTION_START).flatMap((section, at, all) => {
    if (TEMPLATE.test(section.text)) return [];
    const isLast = all.slice(at + 1).every(({ text }) => !text.startsWith('#'));
    const isNotice = isLast && (TERMS_HEADING.test(section.text) || NOTICE.test(section.text));
    const wordings = isLast && FOOTER.test(section.text) ? [ITSELF, ADDRESSED, BARE_TERMS] : [ITSELF];
    return piecesOf(section.text, CLOSING_END).flatMap(({ text, start }) => {
      const sentence = text.replace(OPENING_MARKS, '').replace(/\s+/g, ' ');
      const isStatement = isNotice || (LEGAL.test(sentence) && wordings.some((wording) => wording.test(sentence)));
      return sentence !== '' && isStatement ? { text, start: from + section.start + start } : [];
    });
  });
}

/** Whether the `license` key of a document's front matter starts at this offset. */
function isLicenseKey(own: string, at: number): boolean {
  return /^licen[cs]e:/i.test(own.slice(at, at + 8)) && at < (findFrontMatter(own)?.end ?? 0);
}

const TAG = /^[ \t#/*;%!<{(.=+]{0,40}(?:--|-#)?[ \t]*(?:REM )?SPDX-Licen[cs]e-Identifier:[ \t]*([\w.+() -]{1,200})/gim;

/** Reads SPDX-License-Identifier tags. A tag counts only on a line of its own, since a quoted one is an example. */
function taggedLicense(text: string): Piece | undefined {
  const tags = /spdx-/i.test(text) ? [...text.slice(0, codeBlocks(text)[0]?.start).matchAll(TAG)] : [];
  const typed = tags.map(([, expression = '']) => expression.replace(/[ -]+$/, '')).filter(Boolean);
  return tags[0] && typed.length > 0 ? { text: conjunction(typed), start: tags[0].index } : undefined;
}

const GRANT =
  /\b(?:under|(?:governed|covered)\s+by|subject\s+to)\b|^\W*@?licen[cs]e\b|[采採]用|遵循|ライセンス|라이선스/i;
const LABEL = /^\W*licen[cs]e\b\W*([^\r\n"']{1,200})/i;

function statedLicense(statements: readonly Piece[]): Piece | undefined {
  for (const [at, { text, start }] of statements.entries()) {
    if (!GRANT.test(text) && !TERMS_HEADING.test(text) && !TERMS_HEADING.test(statements[at - 1]?.text ?? '')) continue;
    const ids = licensesNamed(text);
    const isChoice = /\bdual|\beither\b(?! version)/i.test(text);
    const named = normalizeLicense(LABEL.exec(text)?.[1]?.trim() ?? '') ?? ids.join(isChoice ? ' OR ' : ' AND ');
    if (named !== '') return { text: named, start: start + text.search(/\S/) };
  }
  return undefined;
}

/** The result is cached, because the files of one project often have the same header. */
const identifyQuoted = memoized((text) => identifyLicense(text));

/** Identifies a short licence, such as MIT or BSD, whose whole text is in the header. */
function quotedLicense(own: string): Piece | undefined {
  const start = own.search(/Permission (?:is hereby granted|to use, copy)|Redistribution and use in/);
  const reading = start === -1 ? undefined : identifyQuoted(own);
  if (!reading?.resembles) return reading?.license ? { text: reading.license, start } : undefined;
  // A header may also describe its file, or be cut short. So only a replaced word or an added duty counts as a change.
  const isReworded = reading.removed.some((words) => words.length < 60) && reading.terms.length > 0;
  const isAltered = isReworded || reading.terms.some((words) => ADDED_DUTY.test(words));
  return { text: isAltered ? `LicenseRef-altered-${idsOf(reading.resembles)[0]}` : reading.resembles, start };
}

const ADDED_DUTY = /\b(?:software|you|licensees?) (?:may not|may only|must|shall)\b/i;

function moduleLicense(text: string): Piece | undefined {
  const match = /^__license__ ?= ?["']([^"'\n]{1,200})/m.exec(text);
  return match?.[1] ? { text: match[1], start: match.index } : undefined;
}

const COPYRIGHT_LINE =
  /^[\s#/*;%!<-]{0,40}((?:SPDX-FileCopyrightText:|Copyright|©) [^\r\n*]{1,200}?)\s{0,9}(?:-->)?\r?$/gm;

function copyrightIn(text: string): string | undefined {
  const lines = [...text.matchAll(COPYRIGHT_LINE)].map(([, line = '']) =>
    line.replace('SPDX-FileCopyrightText:', 'Copyright').replace(/\. (?:Licensed|Released|All rights).*/i, ''),
  );
  return lines.join('; ') || undefined;
}
