// Libraries that remove a page, or replace its content, often still write the old objects into the new file. Their text
// can only be decoded with the document's fonts, so this file turns these leftovers into pages for PDF.js to read.

const OBJECT_START = /(?<!\d)(\d{1,9})\s+0\s+obj\b/g;
const REFERENCE = /(?:\/([^\s/()<>[\]]{1,127})\s+)?(?<!\d)(\d{1,9})\s+0\s+R\b/g;
const PAGE = /\/Type\s*\/Page\b/;
const KIDS = /\/Kids\s*\[([^\][]*)/g;

/** The number of the last object that starts in this text. */
export function lastObjectIn(text: string): string | undefined {
  return Array.from(text.matchAll(OBJECT_START)).at(-1)?.[1];
}

/** Collects a PDF's objects, and finds the pages and content that are no longer part of the document. */
export class Leftovers {
  readonly #pages = new Set<string>();
  readonly #kids = new Set<string>();
  readonly #referenced = new Set<string>();
  /** For each resource name, such as a font's, the number of the object that it last referred to. */
  readonly #named = new Map<string, string>();
  /** The fonts that each content stream uses, by the stream's object number. */
  readonly #contents = new Map<string, Set<string>>();
  #highest = 0;

  /** Adds the objects in the text between two streams. */
  addObjects(text: string): void {
    const [beforeFirst = '', ...parts] = text.split(OBJECT_START);
    this.#addObject('0', beforeFirst);
    for (let at = 0; at < parts.length; at += 2) this.#addObject(parts[at] as string, parts[at + 1] as string);
  }

  /** An object stream starts with the number and the offset of each object in it (ISO 32000-1, section 7.5.7). */
  addObjectStream(dictionary: string, text: string): void {
    const first = Number(/\/First\s+(\d+)/.exec(dictionary)?.[1] ?? 0);
    const index = text.slice(0, first).match(/\d+/g) ?? [];
    for (let [at, start] = [0, first]; at < index.length; at += 2) {
      const end = Math.max(start, first + Number(index[at + 3] ?? text.length));
      this.#addObject(index[at] as string, text.slice(start, end));
      start = end;
    }
  }

  addContent(number: string, fonts: Set<string>): void {
    this.#contents.set(number, fonts);
  }

  /**
   * A copy of the file with an added revision whose pages are the leftovers, or undefined if there are no leftovers.
   */
  asDocument(bytes: Buffer): Buffer | undefined {
    const removed = [...this.#pages].filter((page) => !this.#kids.has(page));
    const unused = [...this.#contents].filter(
      ([number, fonts]) => !this.#referenced.has(number) && [...fonts].some((name) => this.#named.has(name)),
    );
    const previous = /startxref\s+(\d+)/.exec(bytes.toString('latin1', Math.max(bytes.lastIndexOf('startxref'), 0)));
    if (removed.length + unused.length === 0 || !previous) return undefined;
    const root = this.#highest + 1;
    const kids = [...removed, ...unused.map((_, index) => root + 2 + index)].map((number) => `${number} 0 R`);
    const objects = [
      `<</Type/Catalog/Pages ${root + 1} 0 R>>`,
      `<</Type/Pages/Kids[${kids.join(' ')}]/Count ${kids.length}>>`,
      ...unused.map(([number, fonts]) => this.#pageFor(number, fonts)),
    ];
    return withRevision(bytes, root, objects, Number(previous[1]));
  }

  #addObject(number: string, body: string): void {
    this.#highest = Math.max(this.#highest, Number(number));
    if (PAGE.test(body)) this.#pages.add(number);
    for (const [, name, target = ''] of body.matchAll(REFERENCE)) {
      this.#referenced.add(target);
      if (name) this.#named.set(name, target);
    }
    for (const [, kids = ''] of body.matchAll(KIDS))
      for (const [, , kid = ''] of kids.matchAll(REFERENCE)) this.#kids.add(kid);
  }

  /** PDF.js leaves out text beyond the edge of a page, so this page has the largest size allowed. */
  #pageFor(content: string, fonts: Set<string>): string {
    const known = [...fonts].filter((name) => this.#named.has(name));
    const resources = known.map((name) => `/${name} ${this.#named.get(name)} 0 R`).join('');
    return `<</Type/Page/MediaBox[-14400 -14400 14400 14400]/Contents ${content} 0 R/Resources<</Font<<${resources}>>>>>>`;
  }
}

/** Appends objects that are numbered from `root`, which is the new catalog (ISO 32000-1, section 7.5.6). */
function withRevision(bytes: Buffer, root: number, objects: readonly string[], previous: number): Buffer {
  // Offsets count from the header, which need not be the first thing in the file.
  const length = bytes.length - Math.max(bytes.indexOf('%PDF-'), 0);
  let [text, table] = ['\n', ''];
  for (const [index, body] of objects.entries()) {
    table += `${String(length + text.length).padStart(10, '0')} 00000 n \n`;
    text += `${root + index} 0 obj\n${body}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${root + objects.length}/Root ${root} 0 R/Prev ${previous}>>`;
  const end = `xref\n${root} ${objects.length}\n${table}${trailer}\nstartxref\n${length + text.length}\n%%EOF\n`;
  return Buffer.concat([bytes, Buffer.from(text + end, 'latin1')]);
}
