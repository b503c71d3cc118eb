import { CATALOGUE } from '../../core/finding.js';
import { baseName, lineage } from '../../core/paths.js';
import type { ScrubContext } from '../context.js';
import { lineBefore, type Match, type Scan, wordList } from '../rule.js';
import { isDeclaredContact } from './contacts.js';

const CREDITS_FILE =
  /^(?:(?:(?:un)?licen[cs]e|copying)(?:-[\w.-]+)?|copyright|notice|authors|contributors|citation|reuse|dep5|ofl|\.mailmap|codeowners|maintainers|third.party.\w+)(?:\.\w+)?$|[.-](?:ofl|licen[cs]e)(?:\.txt|\.md)?$/i;
const IN_SKILL = /(?:^|\/)(?:skills\/|SKILL\.md$)/i;
const FONT = /\.(?:ttf|otf|woff2?)$/i;
const CODE_FILE = /\.(?:[cm]?[jt]sx?|py|sh|rb|go|json|ya?ml)$/i;
const COPYRIGHT =
  /(?:^\W*(?:portions )?copyright\b|copyright:? (?:\(c\)|\d{4})|\xc2\xa9|\(c\) \d{4}|FileCopyrightText:|^\/\*!.*\blicen[cs]e\b)/i;
const AUTHOR_FIELD =
  /^\W*(?:LABEL )?(?:[\w.]+\.)?_{0,2}(?:author|maintainer|contributor)s?(?:[_-]?email)?_{0,2}["'*]*\s*[:=]|@author\b|^MAINTAINER /i;
/** Matches up to an item of a list, or a field of an object, that comes under an author key. */
const AUTHOR_BLOCK =
  /\b(?:author|maintainer|contributor)s?["']?[ ]?[:=][ [{]*\r?\n(?:[ \t]*(?:[-{}]|["']?(?:name|email|url)["']?[ ]?[:=]|"[^"\n]*",)[^\n]*\n)*[ \t]*(?:[-{]|["']?(?:name|email)["']?[ ]?[:=]|"[^"\n]*$)[^\n]*$/i;

/** Matches up to the address in a credit such as "software written by Ada Byron (". */
const NAME_AND_BRACKET = /\bby(?: [A-Z]\S{0,30}){1,4} [(<]$/;
/** Matches up to a second or later address under "Authors:" in a file's header. */
const MORE_AUTHORS = /\bAuthors: [^\n]*\n(?:[^\n<]*<[^\n]*\n)*[^\n<]*<$/;

const isCreditWord = wordList(`copyright by and the of all rights reserved contributors authors author others project
  name email url mailto written van von der den del present`);

/**
 * Whether the text before an address consists only of names. A sentence is not a credit, even after a copyright sign or
 * in a licence file.
 */
function isNames(stretch: string): boolean {
  const words = stretch.replace(/\S*[@/]\S*/g, '').match(/(?<![\w\x80-\xff-])[a-z]{2,}(?![\w\x80-\xff])/g) ?? [];
  return (
    words.filter((word) => !isCreditWord(word)).length <= 2 && !/\b(?:to|at|ask|cc|ping|notify):? \W?$/i.test(stretch)
  );
}

/**
 * Whether the match is the builder's own login or address inside a skill. Agents and editors fill in a skill's author
 * from whoever is at the machine, so it is there by accident unless `authors` declares it. A full name is assumed to
 * have been typed on purpose.
 */
function isBuildersAccount({ text, path }: Scan, { code, start, end }: Match): boolean {
  return code === 'identity/builder' && IN_SKILL.test(path) && !text.slice(start, end).includes(' ');
}

function isCredit(scan: Scan, match: Match): boolean {
  const [{ text, path, binary }, { start }] = [scan, match];
  if (binary && FONT.test(path)) return true;
  const line = lineBefore(text, start, 240);
  const isAccident = isBuildersAccount(scan, match);
  const mark = COPYRIGHT.exec(line) ?? (isAccident ? null : AUTHOR_FIELD.exec(line));
  if (mark) return isNames(line.slice(mark.index + mark[0].length));
  if (CREDITS_FILE.test(baseName(path)) && !CODE_FILE.test(path)) return isNames(line) || NAME_AND_BRACKET.test(line);
  const above = text.slice(Math.max(0, start - 400), start);
  return !isAccident && (AUTHOR_BLOCK.test(above) || MORE_AUTHORS.test(above)) && isNames(line);
}

/**
 * Makes a test for whether an identity is published on purpose: as a declared author or contact, in a credit, or in a
 * pinned vendored file. Secrets and terms of the private list never pass.
 */
export function attributionTest({ authors, pinnedFiles }: ScrubContext): (scan: Scan, match: Match) => boolean {
  const addresses = new Set(authors.flatMap((author) => author.toLowerCase().split(/[\s<>(),;]+/)));
  const pinned = new Set(pinnedFiles);
  return (scan, match) => {
    const { code } = match;
    if (CATALOGUE[code].leak !== 'identity' || CATALOGUE[code].listed) return false;
    // A file inside a zip is scanned under a path below the zip's, so the parent paths are checked too.
    if (pinned.size > 0 && lineage(scan.path).some((path) => pinned.has(path))) return true;
    if ((code === 'identity/email' || code === 'identity/phone') && isDeclaredContact(scan, match)) return true;
    if (code !== 'identity/email' && code !== 'identity/builder' && code !== 'identity/repeated') return false;
    return addresses.has(scan.text.slice(match.start, match.end).toLowerCase()) || isCredit(scan, match);
  };
}
