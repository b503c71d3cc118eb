import type { ScrubContext } from '../../model/hygiene.js';
import { baseName, isUnder } from '../../model/paths.js';
import { lineBefore, type Match } from '../rule.js';

const CREDITS_FILE =
  /^(?:(?:un)?licen[cs]e|copying|copyright|notice|authors|contributors|citation|ofl|third.party.\w+)(?:[.-][\w.-]*)?$|[.-](?:ofl|licen[cs]e)(?:\.txt|\.md)?$|\.(?:ttf|otf|woff2?)$/i;
const CODE_FILE = /\.(?:[cm]?[jt]sx?|py|sh|rb|go|json|ya?ml)$/i;
const COPYRIGHT =
  /(?:^\W*(?:portions )?copyright\b|copyright:? (?:\(c\)|\d{4})|\xc2\xa9|\(c\) \d{4}|FileCopyrightText:)/i;
const AUTHOR_FIELD =
  /^\W*(?:LABEL )?(?:[\w.]+\.)?_{0,2}(?:author|maintainer|contributor)s?(?:[_-]?email)?_{0,2}["'*]*\s*[:=]|@author\b|^MAINTAINER /i;
/** The items of a list or the fields of an object that follow an author key. */
const AUTHOR_BLOCK =
  /\b(?:author|maintainer|contributor)s?["']?[ ]?[:=][ [{]*\r?\n(?:[ \t]*(?:[-{}]|["']?(?:name|email|url)["']?[ ]?[:=]|"[^"\n]*",)[^\n]*\n)*[ \t]*(?:[-{]|["']?(?:name|email)["']?[ ]?[:=]|"[^"\n]*$)[^\n]*$/i;

/** The names under the first in a file's header. */
const MORE_AUTHORS = /\bAuthors: [^\n]*\n(?:[^\n<]*<[^\n]*\n)*[^\n<]*<$/;

function isCredit(text: string, path: string, { start }: Match): boolean {
  if (CREDITS_FILE.test(baseName(path)) && !CODE_FILE.test(path)) return true;
  const line = lineBefore(text, start, 240);
  const above = text.slice(Math.max(0, start - 400), start);
  return COPYRIGHT.test(line) || AUTHOR_FIELD.test(line) || AUTHOR_BLOCK.test(above) || MORE_AUTHORS.test(above);
}

/** Makes the test for identities that are published on purpose. Secrets and the private list are never excused. */
export function attributionTest({
  authors,
  unmodifiedFolders,
}: ScrubContext): (text: string, path: string, match: Match) => boolean {
  const addresses = new Set(authors.flatMap((author) => author.toLowerCase().split(/[\s<>(),;]+/)));
  return (text, path, match) => {
    const { code } = match;
    if (!code.startsWith('identity/') || code === 'identity/private-term' || code === 'identity/private-project')
      return false;
    if (unmodifiedFolders.some((folder) => isUnder(path, folder))) return true;
    if (code !== 'identity/email' && code !== 'identity/builder') return false;
    return addresses.has(text.slice(match.start, match.end).toLowerCase()) || isCredit(text, path, match);
  };
}
