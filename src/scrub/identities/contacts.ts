import { isForReaders, isManifest, isReadme, isToolOutput } from '../../core/file-roles.js';
import { findFrontMatter } from '../../core/front-matter.js';
import { codeBlocks } from '../../core/markdown.js';
import type { PackFile } from '../../core/tree.js';
import { BOM, lineAfter, lineBefore, type Range, type Scan, wordStart } from '../rule.js';

type Text = Pick<Scan, 'text' | 'path'>;

/** How far back to look for a heading, a code fence or the start of front matter: about two screens of text. */
const SECTION = 4000;
const SENTENCE = 160;

const CONTACT =
  /contact|\breach|question|feedback|maintain|\bauthors?\b|sponsor|\bsupport\b|inquir|enquir|\b(?:bugs?|issues?|vulnerabilit\w+|security)\b|\be-?mail (?:us|me)\b|(?:e-?mail|邮[箱件]|이메일)\W{0,3}[:：|]|kontakt|contato|联系|聯[絡繫]|作者|反馈|合作|連絡|問い?合わ?せ|문의|연락|контакт|связ/i;
/**
 * These words suggest a contact, except in a README, where they as often describe what the agent sends to its owner.
 */
const MESSAGE = /report|e-?mail|邮[箱件]|이메일/i;
const OWNER_FIELD = /\b(?:owner|publisher|developer|contact|support)\w*["']?:(?:[^{}[\]]|(?<=:\s*)[{[]){0,200}$/i;

function isOwnerInFrontMatter(text: string, start: number): boolean {
  if (start >= SECTION || !/^[ \t]*(?:owner|contact|support)\w*:/.test(lineBefore(text, start, start))) return false;
  const from = text.startsWith(BOM) ? BOM.length : 0;
  return start - from < (findFrontMatter(text.slice(from, 2 * SECTION))?.end ?? 0);
}

/**
 * Whether a page for readers, such as a README, gives the value as a way to contact the project. Only prose and the
 * heading above it count, and code blocks do not.
 */
function isOfferedToReaders({ text, path }: Text, { start, end }: Range): boolean {
  const above = text.slice(Math.max(0, start - SECTION), start).replace(BOM, '');
  if (codeBlocks(above).at(-1)?.content.end === above.length) return false;
  const heading = above.split('\n').findLast((line) => /^#{1,6} /.test(line)) ?? '';
  const line = lineBefore(text, start, SENTENCE);
  // A README covers many subjects, so there the previous line counts only if no words precede the value on its own
  // line.
  const before = isReadme(path) && /[A-Za-z\x80-\xff]/.test(line) ? line : above.slice(-SENTENCE);
  const around = Buffer.from(`${heading}\n${before} ${lineAfter(text, end, SENTENCE / 2)}`, 'latin1').toString();
  return CONTACT.test(around) || (!isReadme(path) && MESSAGE.test(around));
}

/**
 * Whether a lockfile, a manifest, front matter or a page for readers declares an address or phone number as a contact.
 */
export function isDeclaredContact(scan: Text, range: Range): boolean {
  const { text, path } = scan;
  if (isToolOutput(path) || isOwnerInFrontMatter(text, range.start)) return true;
  if (isManifest(path)) return OWNER_FIELD.test(text.slice(Math.max(0, range.start - 2 * SENTENCE), range.start));
  return isForReaders(path) && isOfferedToReaders(scan, range);
}

const DOMAIN = /@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,4}/gi;
/** A page offers only a few contact addresses. One with more than this is probably a list of other people's. */
const MOST_OFFERED = 20;

/** The contact addresses that a manifest or a page for readers offers. They are public, so they pass in every file. */
export function offeredAddresses(files: readonly PackFile[]): string[] {
  return files.flatMap(({ path, bytes }) => {
    if (!(isForReaders(path) || isManifest(path)) || !bytes.includes('@')) return [];
    const text = bytes.toString('latin1');
    const domains = Array.from(text.matchAll(DOMAIN));
    return (domains.length > MOST_OFFERED ? [] : domains).flatMap(({ 0: domain, index }) => {
      const [start, end] = [wordStart(text, index, '._+-', 64), index + domain.length];
      return start < index && isDeclaredContact({ text, path }, { start, end }) ? [text.slice(start, end)] : [];
    });
  });
}
