import { MIB } from '../core/limits.js';
import { byteSize } from '../core/text.js';
import { type Allocator, type Entry, EntryCounter, type Fault, SYMBOLIC_LINK } from './entry.js';
import { HeaderText } from './header-text.js';
import { conflict, isZero, Refusal } from './refusal.js';
import { checkAgreement, EXTENSION_TYPES, type Extension, parseExtension } from './tar-extensions.js';
import { BLOCK, hasTarMagic, parseHeader, type TarHeader } from './tar-header.js';

/** A step of the parser. It yields an empty buffer whenever it needs input, and resumes once `write` has filled it. */
type Reading<Result> = Generator<Buffer, Result>;

const MOST_END_PADDING = 16 * MIB;
const NO_EXTENSION: Extension = new Map();

/**
 * Splits a tar stream into entries as its bytes arrive. The limits are checked at each header, so an oversized file is
 * refused before its content is decompressed.
 */
export class TarStream {
  readonly entries: Entry[] = [];
  readonly headerText: HeaderText = new HeaderText();
  readonly #allocate: Allocator;
  readonly #block = Buffer.alloc(BLOCK);
  readonly #used = { headers: 0, endPadding: 0 };
  readonly #counter = new EntryCounter();
  readonly #parser = this.#archive();
  #wanted = this.#parser.next();
  #filled = 0;

  constructor(allocate: Allocator) {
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
    // GNU tar writes two extension headers for a link with a long target and a long name. They are allowed here, so
    // that the entry is refused later with the clearer reason that it is a link.
    const followsLinkTarget = header.type === 'L' && pending?.size === 1 && pending.has('linkpath');
    if (pending && !followsLinkTarget) throw conflict('one entry has several extension headers');
    this.headerText.countExtension(BLOCK + header.size);
    const body = yield* this.#content(Buffer.allocUnsafe(header.size));
    const extension = parseExtension(header.type, body.toString('latin1'));
    this.headerText.add(header.name);
    this.headerText.addExtension(extension);
    return header.type === 'g' ? undefined : new Map([...(pending ?? []), ...extension]);
  }

  *#entry(header: TarHeader, extension: Extension): Reading<void> {
    const name = extension.get('path') ?? header.name;
    const isFolder = header.type === '5';
    this.#counter.add(name, isFolder, Math.max(header.size, Number(extension.get('size') ?? 0)));
    checkAgreement(header, extension);
    checkFraming(header);
    if (!name.startsWith(header.name)) this.headerText.add(header.name);
    const content = yield* this.#content(this.#allocate(header.size));
    this.entries.push({ name, isFolder, mode: header.mode, content, fault: typeFault(header, extension) });
  }

  *#content(space: Buffer): Reading<Buffer> {
    yield space;
    const padding = this.#block.subarray(0, -space.length & (BLOCK - 1));
    yield padding;
    if (!isZero(padding)) throw new Refusal('archive/hidden-data', 'the padding after an entry is not empty');
    return space;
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

const TYPE_FAULTS: ReadonlyMap<string, Fault> = new Map([
  ['1', { code: 'archive/link', message: 'the entry is a hard link, which Hermes refuses to import' }],
  ['2', SYMBOLIC_LINK],
  ['3', { code: 'archive/device' }],
  ['4', { code: 'archive/device' }],
  ['6', { code: 'archive/device' }],
  ['S', { code: 'archive/unsupported-entry', message: 'the entry is a sparse file, which tools read differently' }],
]);

function typeFault({ type, linkName }: TarHeader, extension: Extension): Fault | undefined {
  if (!['0', '\0', '5'].includes(type)) return TYPE_FAULTS.get(type) ?? { code: 'archive/unsupported-entry' };
  if (linkName !== '' || extension.has('linkpath'))
    return { code: 'archive/link', message: 'the entry has a link target, so some tools would make a link of it' };
  if ([...extension.keys()].some((key) => key.endsWith('.security.capability')))
    return { code: 'archive/setuid', message: 'the entry carries Linux capabilities, which act like setuid' };
  return undefined;
}

/**
 * Refuses an entry if tools would disagree about where the next header starts. For example, if a folder claims to have
 * content, some tools skip that content and others read it as the next header.
 */
function checkFraming({ type, size, name }: TarHeader): void {
  if (size > 0 && '123456'.includes(type))
    throw new Refusal('archive/bad-header', 'a folder, link or device claims to have content');
  if (type === '\0' && name.endsWith('/'))
    throw new Refusal('archive/bad-header', 'an entry is a file to some tools and a folder to others');
}
