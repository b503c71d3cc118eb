const fold = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

/**
 * Names that a fix must not change. Letter case, "-" and "_" are ignored, because programs convert between such
 * spellings, as when the flag `--out-dir` sets the variable `out_dir`.
 */
export class KeptNames {
  readonly #names = new Set<string>();

  get size(): number {
    return this.#names.size;
  }

  add(name: string): void {
    this.#names.add(fold(name));
  }

  has(name: string): boolean {
    return this.#names.has(fold(name));
  }
}
