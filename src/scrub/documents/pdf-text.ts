import { getDocument } from 'unpdf/pdfjs';
import { DAMAGED, ENCRYPTED, type Member } from '../containers/member.js';
import { author } from './authors.js';
import { xmpMembers } from './metadata.js';

// Only the PDF thread imports this file, and with it PDF.js.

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

function passage(place: string, value: unknown, label?: string): Member[] {
  const text = stringsIn(value).filter(Boolean).join('\n');
  return text === '' ? [] : [{ kind: 'text', place, text: label ? `${label}: ${text}` : text }];
}

function attached({ filename, content }: Attachment): Member[] {
  const file: Member[] = content ? [{ kind: 'file', name: filename, bytes: Buffer.from(content) }] : [];
  return [...passage("in an attachment's name", filename), ...file];
}

/** Pieces on one baseline belong together; PDF.js has put spaces where they lie apart. */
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
  // A font with no table of its letters gives their numbers.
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

export async function readPdf(data: Uint8Array): Promise<Member[]> {
  const members: Member[][] = [];
  const hasPictures = Buffer.from(data.buffer).includes('/Image');
  /** PDF.js asks here for the character maps and standard fonts that a document leaves out. */
  class BinaryDataFactory {
    fetch({ kind }: { kind: string }): Promise<never> {
      if (kind === 'cMapUrl') members.push([UNKNOWN_ENCODING]);
      return Promise.reject(new Error('not shipped'));
    }
  }
  const safely = { isEvalSupported: false, useWorkerFetch: false, useSystemFonts: false, useWasm: false };
  const loading = getDocument({ data, verbosity: 0, BinaryDataFactory, ...safely });
  try {
    const document = await loading.promise;
    for (let page = 1; page <= document.numPages; page++)
      members.push(await pageMembers(await document.getPage(page), hasPictures));
    members.push(await documentMembers(document));
  } catch (error) {
    members.push([(error as Error).name === 'PasswordException' ? ENCRYPTED : DAMAGED]);
  }
  await loading.destroy();
  return members.flat();
}
