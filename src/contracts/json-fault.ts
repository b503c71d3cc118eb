// The grammar is that of RFC 8259. Each pattern that ends in _START matches as much of a token as could still be valid.
const SPACE = /[ \t\n\r]*/y;
const STRING_PART = /[^"\\\x00-\x1f]+|\\["\\/bfnrt]|\\u[\da-fA-F]{4}/y;
const ESCAPE_START = /\\(?:u[\da-fA-F]{0,3})?/y;
const WORD_START = /t(?:r(?:ue?)?)?|f(?:a(?:l(?:se?)?)?)?|n(?:u(?:ll?)?)?/y;
const NUMBER_START = /-?(?:(?:0|[1-9]\d*)(?:\.(?!\d)|(?:\.\d+)?(?:[eE][+-]?\d*)?))?/y;

/**
 * Returns the offset of the first character that makes a text invalid JSON, or the end of the text if it is only
 * unfinished. `JSON.parse` has no field for this: some of its messages give a position, and they differ between engines.
 */
export function jsonFaultOffset(text: string): number {
  const scanner = new Scanner(text);
  const closers: string[] = [];
  while (scanValue(scanner, closers)) {
    while (closers.length > 0 && scanner.take(closers.at(-1) as string)) closers.pop();
    if (closers.length === 0) scanner.match(SPACE);
    if (closers.length === 0 || !scanner.take(',') || (closers.at(-1) === '}' && !scanner.key())) break;
  }
  return Math.min(scanner.at, text.trimEnd().length);
}

/**
 * Scans to the end of the next scalar, empty list or empty object. The closing bracket of each list or object that opens
 * on the way is pushed onto `closers`, so deep nesting cannot overflow the call stack.
 */
function scanValue(scanner: Scanner, closers: string[]): boolean {
  for (;;) {
    const closer = scanner.take('[') ? ']' : scanner.take('{') ? '}' : undefined;
    if (closer === undefined) return scanner.scalar();
    if (scanner.take(closer)) return true;
    closers.push(closer);
    if (closer === '}' && !scanner.key()) return false;
  }
}

/** Each method advances over what is valid. If it returns false, `at` is where the text stopped being valid. */
class Scanner {
  at = 0;

  constructor(private readonly text: string) {}

  match(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const matched = pattern.exec(this.text)?.[0] ?? '';
    this.at += matched.length;
    return matched;
  }

  take(character: string): boolean {
    this.match(SPACE);
    if (this.text[this.at] !== character) return false;
    this.at++;
    return true;
  }

  key(): boolean {
    return this.take('"') && this.#restOfString() && this.take(':');
  }

  scalar(): boolean {
    if (this.take('"')) return this.#restOfString();
    return /(?:\d|true|false|null)$/.test(this.match(WORD_START) || this.match(NUMBER_START));
  }

  #restOfString(): boolean {
    while (this.match(STRING_PART) !== '');
    if (this.text[this.at] === '"') return this.take('"');
    this.match(ESCAPE_START);
    return false;
  }
}
