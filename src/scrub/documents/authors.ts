import type { Code } from '../../core/finding.js';
import type { Member } from '../containers/member.js';
import { isUnmodified, type ScrubContext } from '../context.js';
import { wordList } from '../rule.js';

/** Words that programs and unnamed accounts write into a document's author field. */
const isDefaultWord =
  wordList(`a admin administrator adobe an anon anonymous apache author authors autor auteur benutzer
  by calc canva chatgpt claude creator default dell docx editor excel exceljs figma first generated google guest hp
  impress jspdf last lenovo libreoffice matplotlib microsoft n name named none null office openai openoffice openpyxl
  owner pandoc pc poi powerpoint pptx pptxgenjs python reportlab reviewer root sheetjs submission system the un unknown
  unspecified user usuario utilisateur windows word wps writer xlsxwriter your 作者 用户 微软用户 ユーザー 사용자`);
/** The default template of python-pptx has its maker's name as the author, so every deck made with it does. */
const TEMPLATE_AUTHOR = 'Steve Canny';

function wordsIn(name: string): string[] {
  const decoded = name.replace(/&#(x[\da-f]{1,4}|\d{1,5});/gi, (_, code) => String.fromCodePoint(Number(`0${code}`)));
  const plain = decoded.replace(/&\w+;/g, ' ').normalize('NFKD').replace(/\p{M}/gu, '').normalize();
  return plain.toLowerCase().match(/\p{L}+/gu) ?? [];
}

/**
 * Wraps a document's author field for the scrub, which reports a person's name as an identity. A default such as
 * "Microsoft Office User" is treated as ordinary text.
 */
export function author(name: string, place: string): Member {
  const text = name.trim();
  const isPerson = text !== TEMPLATE_AUTHOR && !wordsIn(text).every(isDefaultWord);
  return { kind: isPerson ? 'author' : 'text', place, text };
}

/**
 * Whether each name in a list such as "Byron, Ada; C. Babbage" consists of the words or initials of one listed author.
 */
function areListed(names: string, authors: readonly string[]): boolean {
  const listed = authors.map(wordsIn);
  const isIn = (authorWords: string[], word: string): boolean =>
    authorWords.some((each) => each === word || each[0] === word);
  return names
    .split(/[,;] | and | &(?:amp;)? /)
    .every((name) => listed.some((authorWords) => wordsIn(name).every((word) => isIn(authorWords, word))));
}

/**
 * Whether a document's author or GPS position is published on purpose: the file is an unchanged vendored one, or the
 * name is among the pack's `authors`.
 */
export function isPublishedMetadata(
  { code, value }: { code: Code; value: Buffer },
  path: string,
  context: ScrubContext,
): boolean {
  if (code !== 'identity/document-author' && code !== 'identity/position') return false;
  if (isUnmodified(path, context)) return true;
  return code === 'identity/document-author' && areListed(value.toString(), context.authors);
}
