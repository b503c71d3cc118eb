import { hasTemplateName, isReadme } from '../core/file-roles.js';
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
import { closingStatements, isAboutItself, isOwnNotice, statementsIn, TERMS_HEADING } from './own-statements.js';
import { blank, HEAD_BYTES, openingComments, ownProse, PAGE_TAIL_BYTES } from './own-text.js';
import { type Piece, type Restriction, restrictionsIn } from './restrictions.js';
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

const SKILL_KEY = '\nlicense:';

const PROSE = /\.(?:md|mdx|markdown|txt|rst|adoc|license)$|(?:^|\/)readme$/i;

/**
 * Matches "Proprietary" as a list item or a subheading. There it is not a statement of terms, unless it follows
 * "License".
 */
const LISTED_WORD = /^(?<!licen[cs]e\W{0,8})[ \t]{0,16}(?:[-*+]|\d+[.)]|#{2,6}) \W{0,2}proprietary[*_.\r ]{0,8}$/gim;

/**
 * Finds the licence, the copyright line and any bans at the top of a file, and also at the end of a document. Undefined
 * if there is neither a licence nor a ban.
 */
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
  const { text: readable, offsetInFile } = isProse
    ? ownProse(name === SKILL_FILE ? text.replace(/^licen[cs]e:.*/im, blank) : text, tailBytes)
    : openingComments(text);
  const own = /proprietary/i.test(readable) ? readable.replace(LISTED_WORD, blank) : readable;
  const opening = isFrontPage || !readsTail ? own : own.slice(0, textOf(head).length);
  // A REUSE sidecar holds only tags, so it has no closing sentences to read.
  const hasEnd = isProse && !path.endsWith(SIDECAR) && (readsTail || bytes.length <= HEAD_BYTES);
  const isForm = isProse && (hasTemplateName(path) || /licen[cs]e[-_]templates?\//i.test(path));
  const sentences = isForm ? [] : [...statementsIn(opening, isProse), ...(hasEnd ? closingStatements(own) : [])];
  const statements = [...new Map(sentences.map((piece) => [piece.start, piece])).values()];
  const locate = locator(text);
  const positionAt = (offset: number): Position => locate(offsetInFile(offset));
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
  if (!licensed && restrictions.length === 0) return undefined;
  const copyright = copyrightIn(own.slice(0, HEAD_BYTES));
  const found = licensed && {
    ...claim('header', path, path, licensed.text, positionAt(licensed.start).line),
    copyright,
    isDoubtful: isProse && !/spdx-/i.test(own) && !isOwnNotice(own, licensed.start),
  };
  return { path, claim: found, copyright, restrictions };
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

/** The licence that a sentence grants, as in "Released under the MIT License", or that follows a licence heading. */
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

/** Reads the `__license__` variable of a Python module. */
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
