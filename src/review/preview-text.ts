import { isMarkdown } from '../core/file-roles.js';
import { findFrontMatter } from '../core/front-matter.js';
import { sharedAllocator } from '../core/tree.js';
import { noteGarbage } from '../host/memory.js';
import type { Task } from '../host/pool.js';
import type { ScrubContext } from '../scrub/context.js';
import { Redactor, withLabels } from '../scrub/redactor.js';
import type { Span } from '../scrub/scanner.js';
import { cutAt, keptRanges, type Place, type Range, sentencesAt } from './excerpts.js';
import { decoded, hidesSecret } from './masks.js';
import { escaped } from './page/html.js';

/** A file that will be shown. If the page has no room left, only the lines around its `places` are shown. */
export interface FileToShow {
  path: string;
  bytes: Uint8Array;
  /** The places of its findings and of its behaviour. */
  places: Place[];
  /** The places of the sentences that its licence findings quote. */
  quoted: Place[];
  hasRoom: boolean;
}

/** A part of a file, and where in the file it starts. */
export interface Excerpt {
  line: number;
  column: number;
  /** The text in UTF-8, masked and escaped for HTML. */
  markup: Uint8Array;
}

/** The parts of a file to show, and the sentences that its licence findings quote. */
export interface ShownText {
  parts: Excerpt[];
  quotes: Excerpt[];
  isCut: boolean;
  /** The number of lines of front matter at the start of the first part. */
  frontMatterLines: number;
}

/**
 * A file with nothing to mask is ready to show. Otherwise only its spans are given, because their labels depend on
 * other files. Undefined if invisible characters hide a secret from the scanner, but not from a reader.
 */
export type Examined = { shown: ShownText } | { spans: Span[] } | undefined;

/**
 * Finds what to mask in each file. It can run on worker threads, so it also does the slow work of escaping the text.
 */
export const PREVIEW_TASK: Task<{ context: ScrubContext; isNarrow: boolean }, FileToShow, Examined> = {
  name: 'preview',
  prepare({ context, isNarrow }) {
    const masker = new Redactor().know(context);
    const encode = sharedEncoder();
    return (file) =>
      masker.withMasks(isNarrow, () => {
        noteGarbage(file.bytes.length);
        const text = decoded(file.bytes);
        const spans = masker.spans(text, file.path);
        if (hidesSecret(masker, text, file.path, spans)) return undefined;
        return spans.length > 0
          ? { spans }
          : { shown: shownText(file, text, (start, end) => text.slice(start, end), encode) };
      });
  },
};

type Encoder = (text: string) => Uint8Array;

/** Encodes text in shared memory, so that it is not copied on its way to the main thread. */
function sharedEncoder(): Encoder {
  const allocate = sharedAllocator();
  return (text) => {
    const bytes = allocate(Buffer.byteLength(text));
    bytes.write(text);
    return bytes;
  };
}

/** `spans` were found in the whole text, because a secret that an excerpt cuts in half would not be recognised. */
export function maskedText(
  file: FileToShow,
  text: string,
  spans: readonly Span[],
  labelOf: (span: Span) => string,
): ShownText {
  const masked = (start: number, end: number): string => {
    const within = spans.filter((span) => span.end > start && span.start < end);
    const moved = within.map((span) => ({ ...span, start: Math.max(0, span.start - start), end: span.end - start }));
    return withLabels(text.slice(start, end), moved, (index) => labelOf(within[index] as Span));
  };
  return shownText(file, text, masked, (markup) => Buffer.from(markup));
}

function shownText(
  { path, places, quoted, hasRoom }: FileToShow,
  text: string,
  slice: (start: number, end: number) => string,
  encode: Encoder,
): ShownText {
  const textIn = ({ start, end }: Range): string => slice(start, end).replaceAll('\r\n', '\n');
  const excerpt = ({ line, column }: Range, part: string): Excerpt => ({ line, column, markup: encode(escaped(part)) });
  const ranges = keptRanges(text, hasRoom ? cutAt(text) : 0, places);
  const texts = ranges.map(textIn);
  return {
    parts: ranges.map((range, index) => excerpt(range, texts[index] as string)),
    quotes: sentencesAt(text, quoted).map((range) => excerpt(range, textIn(range))),
    isCut: (ranges.at(-1)?.end ?? 0) < text.length,
    frontMatterLines: isMarkdown(path) ? frontMatterLines(texts[0] ?? '') : 0,
  };
}

function frontMatterLines(text: string): number {
  const span = findFrontMatter(text);
  return span ? text.slice(0, span.bodyOffset).trimEnd().split('\n').length : 0;
}
