/** The ASCII characters that have each Unicode property. */
const IN_ASCII: Readonly<Record<string, string>> = {
  L: 'A-Za-z',
  Lu: 'A-Z',
  Ll: 'a-z',
  N: '0-9',
  Pd: String.raw`\-`,
  ...{ M: '', Pi: '', Pf: '', 'sc=Han': '', 'sc=Hiragana': '', 'sc=Katakana': '', 'sc=Thai': '' },
};
const BEYOND_ASCII = /[^\0-\x7f]/;

/**
 * Returns a function that gives the right compiled pattern for a text. V8 can take milliseconds to parse a pattern with
 * Unicode properties, even one that never runs. So the pattern is compiled on first use, and an ASCII text gets a
 * cheaper version without the properties. Each `\p{...}` in `source` must be inside square brackets.
 */
export function unicodePattern(source: string, flags = ''): (text: string) => RegExp {
  let full: RegExp | undefined;
  let asciiOnly: RegExp | undefined;
  return (text) => {
    if (BEYOND_ASCII.test(text)) {
      full ??= new RegExp(source, `${flags}u`);
      return full;
    }
    asciiOnly ??= new RegExp(
      source.replace(/\\p\{([\w=]+)\}/g, (property, name) => IN_ASCII[name] ?? property),
      `${flags}u`,
    );
    return asciiOnly;
  };
}
