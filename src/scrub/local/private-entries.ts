// Reads the entries of a private list that was typed informally, with bullets, commas or remarks. Anything with one
// clear meaning is accepted, and anything ambiguous is refused.

/** A dash, a bullet, a checkbox or a number before an entry. The dash in "-100123" is part of a chat id. */
const MARKER =
  /^(?:[-–—‐−](?!\d)|[*+>](?=\s)|[•·●○◦▪■□‣⁃・►▶→✓\uf0b7]|\(?\d{1,3}[.)、）](?![\d-])(?! \d)|[a-z][.)](?=\s))\s*(?:\[[ x]\]\s+)?/;
const KEY_LINE = /^[\w"']+\s*:(?:\s+(.*))?$/;
const LIST_KEY = /^["']?(?:term|project)s?["']?\s*:/i;
const SEPARATOR = /(?<!\d),|,(?!\d{3}(?!\d))|[;，、；\t\n]|(?<=[”’»」])\s+(?=[“‘«「])/;
const COMPANY_FORM = /^(?:inc|ltd|llc|llp|plc|co|corp|gmbh|ag|s\.?a|b\.?v|jr|sr|ph\.?d|etc)\.?$/i;
const QUOTED = /^(?:["“”„«「『][^"“”«»」』]*["“”»」』]|['‘’‚].*['‘’])$/;
/**
 * A remark in parentheses, such as "(our client)". It must be in lower case, because with a capital it may be a second
 * name.
 */
const REMARK = /(?<=\S)\s?\([\p{Ll} ,'’/-]{1,100}\)/gu;
const AMBIGUOUS_ENTRY = /[^\s\d+]\s?[(（【[]|^[^(]*\)|\s(?:[-–—/|=]|[-=]>|→|--)\s|\s\/\/|[—：“”„«»「」]|\*/;
/** Entries are indented this far, which is deeper than anyone indents a key. */
const DEEP_INDENT = 8;

/** Gives each line under `terms:` and `projects:` the dash that YAML needs. Line numbers do not change. */
export function withDashes(text: string): string {
  let state: 'start' | 'entries' | 'other' = 'start';
  const lines = text.split('\n').map((line) => {
    const typed = line.trim();
    if (typed === '' || typed.startsWith('#') || typed === '---') return line;
    const key = KEY_LINE.exec(typed);
    if (key && (LIST_KEY.test(typed) || /^rewrites?\s*:/i.test(typed))) {
      state = LIST_KEY.test(typed) && /^(?:#|$)/.test(key[1] ?? '') ? 'entries' : 'other';
      // A folded block (">") would join its lines into one entry, so it becomes a literal block ("|").
      return LIST_KEY.test(typed) ? line.replace(/(?<=:\s{1,9})>(?=[+-]?\s*$)/, '|') : line;
    }
    if (state === 'start') state = MARKER.test(typed) ? 'entries' : 'other';
    if (typed.startsWith('[') || (key && !/^\s/.test(line))) state = 'other';
    return state === 'entries' ? `${' '.repeat(DEEP_INDENT)}- ${typed.replace(MARKER, '')}` : line;
  });
  return lines.join('\n');
}

export function withoutQuotes(text: string): string {
  return QUOTED.test(text) ? text.slice(1, -1).trim() : text;
}

/** Splits a text that is not in YAML quotes into entries. Returns undefined if the text is ambiguous. */
export function entriesIn(typed: string): string[] | undefined {
  const lines = typed.split('\n').map((line) => line.trim().replace(MARKER, '').replace(REMARK, ''));
  const parts = lines.flatMap((line) => (QUOTED.test(line) && !/[’']\s*,/.test(line) ? line : line.split(SEPARATOR)));
  const entries = parts
    .map((part) => withoutQuotes(part.trim().replace(/^(?:and|or) /, '')))
    .filter((entry, index) => entry !== '' && !(index > 0 && COMPANY_FORM.test(entry)));
  return entries.some((entry) => AMBIGUOUS_ENTRY.test(entry.replace(/-\*$/, ''))) ? undefined : entries;
}
