import type { Code } from '../../core/finding.js';
import type { PackFile } from '../../core/tree.js';
import { isChangelog, isForReaders, isManifest, isMarkupOrData, isSampleFile, isToolOutput } from '../file-roles.js';
import { lineBefore, type Scan, wordStart } from '../rule.js';
import {
  decoded,
  headingAbove,
  isCalledExample,
  isGenerated,
  isInCodeBlock,
  SECTION_REACH,
  SENTENCE,
  sentenceAround,
  type Text,
} from '../setting.js';

const CONTACT =
  /contact|reach|report|e-?mail|question|feedback|maintain|author|sponsor|support|inquir|enquir|kontakt|contato|联系|聯[絡繫]|邮[箱件]|作者|反馈|合作|連絡|問い?合わ?せ|문의|연락|이메일|контакт|связ/i;
/** Unlike "contact Ada", which may be an order to the agent, these speak to the public. */
const INVITATION =
  /\b(?:contact|e-?mail|reach|write to) us\b|\bplease (?:contact|reach|report)|\bget in touch|\byou can reach|\bfor (?:more information|support|help|questions|licensing)|\b(?:maintained|written|created|developed|suggested) by\b|\bquestions\W{0,3}:|联系(?:我们|作者)|商务|合作|问题反馈|お問い合わせ|문의|contáct[ae]nos|fale conosco/i;
const CONTACT_HEADING =
  /^\W*(?:\d[\d.]* )?(?:contact(?: us| info\w*)?$|contacto|contato|kontakt|support\b|(?:getting )?help$|feedback|(?:about the )?authors?\b|maintainers?|credits|acknowledg)|联系(?:我|作者|方式)|关于作者|问题反馈|お問い合わせ|문의/i;
const HANDOUT =
  /\[[^\]]*(?:template|pdf|pptx|slides|guide|tutorial|dataset|download|discord|community|模板|教程|指南|テンプレート|템플릿|가이드)[^\]]*\]\($|(?:tutorial|user guide|教程|使用指南|使用说明)[:：] ?$/i;
/** Services whose links are as often shared with everyone as kept inside a team. */
const SHAREABLE = /google\.com|notion\.|feishu|larksuite|yuque|qq\.com|figma|discord|t\.me|whatsapp|kakao/;
const OWNER_FIELD = /\b(?:owner|publisher|developer|contact|support)\w*["']?:(?:[^{}[\]]|(?<=:\s*)[{[]){0,200}$/i;

/** Some of these read like sample domains, but anyone can have a mailbox there. */
export const MAIL_PROVIDER =
  /^(?:gmail|googlemail|outlook|hotmail|live|yahoo|icloud|proton|protonmail|fastmail|aol|gmx|qq|foxmail|163|126|139)\.|^(?:mail\.(?:ru|com|de)|web\.de|mailbox\.org)$/i;

/** The comment that opens a library, where its authors give their copyright and their addresses. */
function isInNotice({ text, path }: Text, start: number): boolean {
  if (start > SECTION_REACH || /\.(?:md|txt)$/i.test(path)) return false;
  const above = text.slice(0, start).split('\n');
  return (
    above.every((line) => /^\s*(?:$|[%#*;]|\/[/*]|--)/.test(line)) &&
    /copyright|licen[cs]e|\bauthors?\b/i.test(text.slice(0, start + SECTION_REACH))
  );
}

function isInFrontMatter(text: string, start: number): boolean {
  return (
    start < SECTION_REACH &&
    /^(?:\xef\xbb\xbf)?---\r?\n(?:(?!---)[^\n]*\n)*[ \t]*(?:owner|contact|support)\w*:[^\n]*$/.test(
      text.slice(0, start),
    )
  );
}

/** Whether a name is what the file is about, as a product's is in the skill for that product. */
export function isSubject(path: string, name: string): boolean {
  return (
    name.length > 3 &&
    path
      .toLowerCase()
      .split(/[^a-z\d]+/)
      .includes(name.toLowerCase())
  );
}

/** "published" is there on purpose and passes. "doubtful" probably is, or is made up, and warns. */
type Purpose = 'published' | 'doubtful' | undefined;

function purposeOfContact(scan: Text, start: number, end: number): Purpose {
  const { text, path } = scan;
  if (isToolOutput(path)) return 'published';
  const isMetadata = isManifest(path) || isInFrontMatter(text, start);
  if (isMetadata && OWNER_FIELD.test(text.slice(Math.max(0, start - 2 * SENTENCE), start))) return 'published';
  const sentence = sentenceAround(text, start, end);
  const heading = headingAbove(text, start);
  if (isForReaders(path) && (CONTACT.test(sentence) || CONTACT.test(heading))) return 'published';
  const isLinkOnPage = isMarkupOrData(path) && sentence.includes('mailto:');
  // A dump of web pages repeats the addresses that those pages offer.
  const isQuoted = isGenerated(scan, start) && /\b(?:contact|reach out|an e-?mail to|questions,) /i.test(sentence);
  const isOffered =
    isLinkOnPage ||
    isQuoted ||
    isChangelog(path) ||
    INVITATION.test(sentence) ||
    CONTACT_HEADING.test(heading) ||
    isInNotice(scan, start);
  return isOffered || isVendorsSample(text, start, end) || isSample(scan, start, end) ? 'doubtful' : undefined;
}

/** The manual of an API fills its requests with first names at the vendor's own domain. */
function isVendorsSample(text: string, start: number, end: number): boolean {
  const domain = /^[a-z]+@(.+)/.exec(text.slice(start, end))?.[1];
  const section = text.slice(Math.max(0, start - SECTION_REACH), start);
  return (
    domain !== undefined && [`//api.${domain}`, `${domain}/api/`, `${domain}/v`].some((url) => section.includes(url))
  );
}

function isSample({ text, path }: Text, start: number, end: number): boolean {
  // Authors test with their own private mailboxes.
  const isPrivateMailbox = MAIL_PROVIDER.test(text.slice(start, end).split('@')[1] ?? '');
  return (isSampleFile(path) && !isPrivateMailbox) || isCalledExample(text, start, end);
}

function isHandout(scan: Scan, start: number, end: number): boolean {
  const { text, path } = scan;
  return (
    SHAREABLE.test(text.slice(start, end)) &&
    (isForReaders(path) ||
      isGenerated(scan, start) ||
      isCalledExample(text, start) ||
      HANDOUT.test(decoded(lineBefore(text, start, SENTENCE))))
  );
}

/**
 * Why an identity stands where it does. A home path or a chat id in an example was most often pasted from a real run, so
 * those have no excuse.
 */
function purposeOf(scan: Scan, code: Code, start: number, end: number): Purpose {
  if (scan.binary) return undefined;
  if (code === 'identity/email' || code === 'identity/phone') return purposeOfContact(scan, start, end);
  if (code === 'identity/private-link') return isHandout(scan, start, end) ? 'doubtful' : undefined;
  return code === 'identity/task-reference' && (isInCodeBlock(scan, start) || isSample(scan, start, end))
    ? 'doubtful'
    : undefined;
}

const DOMAIN = /@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){1,4}/gi;
/** A page offers a few addresses. One with more is a list of other people's. */
const MOST_OFFERED = 20;

/** The addresses that a manifest or a page for readers offers. No other place can give these away. */
export function offeredAddresses(files: readonly PackFile[]): string[] {
  return files.flatMap(({ path, bytes }) => {
    if (!(isForReaders(path) || isManifest(path)) || !bytes.includes('@')) return [];
    const text = bytes.toString('latin1');
    const domains = Array.from(text.matchAll(DOMAIN));
    return (domains.length > MOST_OFFERED ? [] : domains).flatMap(({ 0: domain, index }) => {
      const [start, end] = [wordStart(text, index, '._+-', 64), index + domain.length];
      return start < index && purposeOfContact({ text, path }, start, end) === 'published'
        ? [text.slice(start, end)]
        : [];
    });
  });
}

/** Reports an identity, unless it is there on purpose. */
export function reportIdentity(scan: Scan, code: Code, start: number, end: number, isDoubtful = false): void {
  const purpose = purposeOf(scan, code, start, end);
  if (purpose !== 'published') scan.report(code, start, end, purpose || isDoubtful ? { severity: 'warning' } : {});
}
