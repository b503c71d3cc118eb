import { LIMITS, MIB } from '../core/limits.js';
import { byteSize, plural } from '../core/text.js';
import { isZero } from './bytes.js';
import { HeaderText } from './header-text.js';
import { Refusal } from './refusal.js';
import { checkAgreement, conflict, EXTENSION_TYPES, type Extension, parseExtension } from './tar-extensions.js';
import { BLOCK, hasTarMagic, parseHeader, type TarHeader } from './tar-header.js';

export interface TarEntry {
  /** The header, with its name taken from an extension where there is one. */
  header: TarHeader;
  extension: Extension;
  content: Buffer;
}

/** A step of the parser: it yields each buffer that it needs filled from the stream. */
type Reading<Result> = Generator<Buffer, Result>;

const MOST_EXTENSION_BYTES = 64 * MIB;
const LONGEST_EXTENSION = MIB;
const LONGEST_PATH = 4096;
const MOST_END_PADDING = 16 * MIB;
const NO_EXTENSION: Extension = new Map();

/** Splits a tar stream into entries. Each limit is applied to a header, before the content is inflated. */
export class TarStream {
  readonly entries: TarEntry[] = [];
  readonly headerText: HeaderText = new HeaderText();
  readonly #allocate: (size: number) => Buffer;
  readonly #block = Buffer.alloc(BLOCK);
  readonly #used = { headers: 0, files: 0, folders: 0, bytes: 0, extensionBytes: 0, endPadding: 0 };
  readonly #parser = this.#archive();
  #wanted = this.#parser.next();
  #filled = 0;

  constructor(allocate: (size: number) => Buffer) {
    this.#allocate = allocate;
  }

  write(piece: Buffer): void {
    let at = 0;
    while (!this.#wanted.done) {
      const copied = piece.copy(this.#wanted.value, this.#filled, at);
      at += copied;
      this.#filled += copied;
      if (this.#filled < this.#wanted.value.length) return;
      this.#filled = 0;
      this.#wanted = this.#parser.next();
    }
    this.#afterEnd(piece.subarray(at));
  }

  end(): void {
    if (this.#wanted.done) return;
    if (this.#used.headers === 0 && !hasTarMagic(this.#block)) throw notTar();
    throw new Refusal('archive/truncated', 'the tar stream stops before its end marker');
  }

  *#archive(): Reading<void> {
    let pending: Extension | undefined;
    for (let header = yield* this.#header(); header; header = yield* this.#header()) {
      if (EXTENSION_TYPES.has(header.type)) pending = yield* this.#extension(header, pending);
      else {
        yield* this.#entry(header, pending ?? NO_EXTENSION);
        pending = undefined;
      }
    }
    if (pending) throw conflict('an extension header has no entry to describe');
    yield this.#block;
    this.#afterEnd(this.#block);
  }

  *#header(): Reading<TarHeader | undefined> {
    yield this.#block;
    if (isZero(this.#block)) return undefined;
    if (this.#used.headers++ === 0 && !hasTarMagic(this.#block)) throw notTar();
    const header = parseHeader(this.#block);
    this.headerText.addOwners(header);
    this.headerText.add(header.linkName);
    return header;
  }

  *#extension(header: TarHeader, pending: Extension | undefined): Reading<Extension | undefined> {
    // GNU tar writes a long link target and a long name one after the other; the link is refused later.
    const followsLinkTarget = header.type === 'L' && pending?.size === 1 && pending.has('linkpath');
    if (pending && !followsLinkTarget) throw conflict('one entry has several extension headers');
    this.#used.extensionBytes += BLOCK + header.size;
    if (header.size > LONGEST_EXTENSION || this.#used.extensionBytes > MOST_EXTENSION_BYTES)
      throw new Refusal('archive/limit', 'the extension headers are too large');
    const body = yield* this.#content(Buffer.allocUnsafe(header.size));
    const extension = parseExtension(header.type, body.toString('latin1'));
    this.headerText.add(header.name);
    this.headerText.addExtension(extension);
    return header.type === 'g' ? undefined : new Map([...(pending ?? []), ...extension]);
  }

  *#entry(own: TarHeader, extension: Extension): Reading<void> {
    const header = { ...own, name: extension.get('path') ?? own.name };
    if (header.name.length > LONGEST_PATH) throw new Refusal('archive/long-name', 'a path is over 4,096 bytes');
    this.#count(header, Math.max(header.size, Number(extension.get('size') ?? 0)));
    checkAgreement(own, extension);
    checkFraming(own);
    if (!header.name.startsWith(own.name)) this.headerText.add(own.name);
    this.entries.push({ header, extension, content: yield* this.#content(this.#allocate(header.size)) });
  }

  *#content(space: Buffer): Reading<Buffer> {
    yield space;
    const padding = this.#block.subarray(0, -space.length & (BLOCK - 1));
    yield padding;
    if (!isZero(padding)) throw new Refusal('archive/hidden-data', 'the padding after an entry is not empty');
    return space;
  }

  #count({ name, type }: TarHeader, size: number): void {
    const kind = type === '5' ? 'folder' : 'file';
    if (++this.#used[`${kind}s`] > LIMITS.files)
      throw new Refusal('archive/limit', `there are more than ${plural(LIMITS.files, kind)}`);
    if (size > LIMITS.fileBytes)
      throw new Refusal('archive/limit', `the file is over ${byteSize(LIMITS.fileBytes)}`, decodeName(name));
    this.#used.bytes += size;
    if (this.#used.bytes > LIMITS.totalBytes)
      throw new Refusal('archive/limit', `the files total over ${byteSize(LIMITS.totalBytes)}`);
  }

  #afterEnd(bytes: Buffer): void {
    if (!isZero(bytes)) throw this.#used.headers === 0 ? notTar() : new Refusal('archive/data-after-end');
    this.#used.endPadding += bytes.length;
    if (this.#used.endPadding > MOST_END_PADDING)
      throw new Refusal('archive/limit', `over ${byteSize(MOST_END_PADDING)} of zeros follow the end marker`);
  }
}

function notTar(): Refusal {
  return new Refusal('archive/not-an-archive', 'this is gzip data, but what it holds is not a tar archive');
}

export function decodeName(latin1: string): string {
  return /[\x80-\xff]/.test(latin1) ? Buffer.from(latin1, 'latin1').toString() : latin1;
}

/** Some tools skip the content of such an entry, and others read the next header from it. */
function checkFraming({ type, size, name }: TarHeader): void {
  if (size > 0 && '123456'.includes(type))
    throw new Refusal('archive/bad-header', 'a folder, link or device claims to have content');
  if (type === '\0' && name.endsWith('/'))
    throw new Refusal('archive/bad-header', 'an entry is a file to some tools and a folder to others');
}
