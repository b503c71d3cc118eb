import { MIB } from '../../core/limits.js';

/** Two NULs separate the pieces, so that no string runs from one into the next, even in UTF-16. */
const GAP = Buffer.alloc(2);

/** Collects the many small pieces between a container's members, such as headers, and scans them a MiB at a time. */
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
