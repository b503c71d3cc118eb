import { MIB } from '../../core/limits.js';

/** No string runs across it, in UTF-16 either. */
const GAP = Buffer.alloc(2);

/** Joins the many small pieces that lie between a file's members, so that they are scanned a MiB at a time. */
export class Framing {
  readonly #scan: (bytes: Buffer) => void;
  #pieces: Buffer[] = [];
  #size = 0;

  constructor(scan: (bytes: Buffer) => void) {
    this.#scan = scan;
  }

  add(piece: Buffer): void {
    if (this.#size + piece.length > MIB) this.flush();
    this.#pieces.push(piece, GAP);
    this.#size += piece.length + GAP.length;
  }

  flush(): void {
    const pieces = this.#pieces;
    [this.#pieces, this.#size] = [[], 0];
    if (pieces.length > 0) this.#scan(pieces.length === 2 ? (pieces[0] as Buffer) : Buffer.concat(pieces));
  }
}
