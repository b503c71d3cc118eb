import { getDocument } from 'unpdf/pdfjs';
import type { ReportProgress } from '../../host/isolated.js';
import { contentOf, DAMAGED, ENCRYPTED, type Member } from '../containers/member.js';
import { author } from './authors.js';
import { xmpMembers } from './metadata.js';
import type { PdfRequest } from './pdf-thread.js';

// Extracts the text of a PDF with PDF.js. Only the PDF thread imports this file, so other threads never load PDF.js.

type Document = Awaited<ReturnType<typeof getDocument>['promise']>;
type Page = Awaited<ReturnType<Document['getPage']>>;

interface Attachment {
  filename: string;
  content: Uint8Array | null;
}

interface Annotation {
  titleObj?: { str: string };
  contentsObj?: { str: string };
  richText?: { str: string };
  unsafeUrl?: string;
  fieldName?: string;
  fieldValue?: unknown;
  file?: Attachment;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (typeof value !== 'object' || value === null) return [];
  return (value instanceof Map ? [...value.values()] : Object.values(value)).flatMap(stringsIn);
}

/** The strings in a value as one piece of text to scan. `place` tells the user where it is, such as "on page 3". */
function passage(place: string, value: unknown, label?: string): Member[] {
  const text = stringsIn(value).filter(Boolean).join('\n');
  return text === '' ? [] : [{ kind: 'text', place, text: label ? `${label}: ${text}` : text }];
}

function attached({ filename, content }: Attachment): Member[] {
  const file: Member[] = content ? [{ kind: 'file', name: filename, bytes: Buffer.from(content) }] : [];
  return [...passage("in an attachment's name", filename), ...file];
}

/**
 * Joins the pieces of text on one baseline into a line. PDF.js has already put spaces between pieces that lie apart.
 */
async function pageText(page: Page): Promise<string> {
  let [text, baseline, atLineStart] = ['', 0, true];
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item)) continue;
    const isLevel = item.transform[1] !== 0 || Math.abs(item.transform[5] - baseline) <= item.height / 2;
    text += `${isLevel || item.str.trim() === '' || atLineStart ? '' : '\n'}${item.str}${item.hasEOL ? '\n' : ''}`;
    atLineStart = item.hasEOL;
    baseline = item.transform[5];
  }
  return text;
}

function annotationMembers(note: Annotation, onPage: string): Member[] {
  const { titleObj, contentsObj, richText, unsafeUrl, fieldName, fieldValue, file } = note;
  if (fieldName !== undefined) return passage(`in a form field ${onPage}`, fieldValue, fieldName.split('.').at(-1));
  const place = `in an annotation ${onPage}`;
  return [
    ...passage(place, contentsObj?.str || richText?.str),
    ...passage(`in a link ${onPage}`, unsafeUrl),
    ...(titleObj?.str ? [author(titleObj.str, place)] : []),
    ...(file ? attached(file) : []),
  ];
}

async function pageMembers(page: Page, hasPictures: boolean): Promise<Member[]> {
  const place = `on page ${page.pageNumber}`;
  const text = await pageText(page);
  const notes: Annotation[] = await page.getAnnotations({ intent: 'any' });
  const members = [...passage(place, text), ...notes.flatMap((note) => annotationMembers(note, place))];
  if (text.trim() === '' && hasPictures) members.push({ kind: 'unread', part: 'scanned pages' });
  // If a font does not map its glyphs to letters, PDF.js returns glyph numbers, which look like control characters.
  if ((text.match(/[\0-\x08\x0e-\x1f\ufffd]/g)?.length ?? 0) > text.length / 10) members.push(UNKNOWN_ENCODING);
  page.cleanup();
  return members;
}

const UNKNOWN_ENCODING: Member = { kind: 'unread', part: 'text in an unknown encoding' };

function titlesOf(outline: Awaited<ReturnType<Document['getOutline']>> | null): unknown[] {
  return (outline ?? []).map(({ title, unsafeUrl, items }) => [title, unsafeUrl, titlesOf(items)]);
}

async function documentMembers(document: Document): Promise<Member[]> {
  const { info, metadata } = await document.getMetadata();
  const { Custom = {}, Author, ...standard } = info as { Custom?: object; Author?: string };
  return [
    ...(Author ? [author(Author, 'in the property Author')] : []),
    ...Object.entries({ ...standard, ...Custom }).flatMap(([name, value]) =>
      passage(`in the property ${name.slice(0, 80)}`, value, name),
    ),
    ...xmpMembers(metadata?.getRaw() ?? ''),
    ...passage('in a bookmark', titlesOf(await document.getOutline())),
    ...passage('in a script', await document.getJSActions()),
    ...Object.values<Attachment>((await document.getAttachments()) ?? {}).flatMap(attached),
  ];
}

function faultOf(error: unknown): Member[] {
  return [(error as Error).name === 'PasswordException' ? ENCRYPTED : DAMAGED];
}

/** By default, PDF.js silently drops the rest of a page after an error. */
const OPTIONS = { stopAtErrors: true, verbosity: 0 };
const SAFELY = { isEvalSupported: false, useWorkerFetch: false, useSystemFonts: false, useWasm: false };

async function readRevision(data: Uint8Array, report: ReportProgress): Promise<Member[]> {
  const members: Member[][] = [];
  const hasPictures = Buffer.from(data.buffer).includes('/Image');
  /** PDF.js calls this for character maps and standard fonts that the document does not embed. We do not ship them. */
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }): Promise<never> {
      if (kind === 'cMapUrl') members.push([UNKNOWN_ENCODING]);
      return Promise.reject(new Error('not shipped'));
    }
  }
  const loading = getDocument({ data, BinaryDataFactory, ...OPTIONS, ...SAFELY });
  try {
    const document = await loading.promise;
    for (let number = 1; number <= document.numPages; number++) {
      report((number - 1) / document.numPages);
      const page = document.getPage(number);
      members.push(await page.then((opened) => pageMembers(opened, hasPictures)).catch(faultOf));
    }
    report(1);
    members.push(await documentMembers(document));
  } catch (error) {
    members.push(faultOf(error));
  }
  await loading.destroy();
  return members.flat();
}

/**
 * Extracts the text, annotations, properties and attachments of each requested revision of a PDF, as pieces for the
 * secret scan ("members"). Content that several revisions share is returned once.
 */
export async function readPdf({ data, ends }: PdfRequest, report: ReportProgress): Promise<Member[]> {
  const members: Member[] = [];
  const known = new Set<string>();
  for (const [index, end] of ends.entries()) {
    // PDF.js takes ownership of the buffer that it is given, so each revision needs its own copy.
    const own = new Uint8Array(data.buffer, 0, end);
    const isWhole = ends.length === 1 && end === data.length;
    const shown = await readRevision(isWhole ? own : own.slice(), (done) => report((index + done) / ends.length));
    for (const member of shown) if (!known.has(contentOf(member))) members.push(member);
    if (index < ends.length - 1) for (const member of shown) known.add(contentOf(member));
  }
  return members;
}
