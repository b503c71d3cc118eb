/** What each property holds of ASCII. */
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
 * A pattern with Unicode properties, each inside brackets, for the text that it will be run on. V8 takes up to milliseconds
 * to read one, even as a literal that never runs. So it is made on first need, and cut down for a text in ASCII.
 */
export function unicodePattern(source: string, flags = ''): (text: string) => RegExp {
  let whole: RegExp | undefined;
  let cut: RegExp | undefined;
  return (text) => {
    if (BEYOND_ASCII.test(text)) {
      whole ??= new RegExp(source, `${flags}u`);
      return whole;
    }
    cut ??= new RegExp(
      source.replace(/\\p\{([\w=]+)\}/g, (property, name) => IN_ASCII[name] ?? property),
      `${flags}u`,
    );
    return cut;
  };
}
