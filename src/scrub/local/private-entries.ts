// People type a list as they would in a letter. What has one meaning is read; what has two is refused.

/** A dash, a bullet, a checkbox or a number before an entry. "-100123" is a chat's id. */
const MARKER =
  /^(?:[-–—‐−](?!\d)|[*+>](?=\s)|[•·●○◦▪■□‣⁃・►▶→✓\uf0b7]|\(?\d{1,3}[.)、）](?![\d-])(?! \d)|[a-z][.)](?=\s))\s*(?:\[[ x]\]\s+)?/;
const KEY_LINE = /^[\w"']+\s*:(?:\s+(.*))?$/;
const LIST_KEY = /^["']?(?:term|project)s?["']?\s*:/i;
const SEPARATOR = /(?<!\d),|,(?!\d{3}(?!\d))|[;，、；\t\n]|(?<=[”’»」])\s+(?=[“‘«「])/;
const COMPANY_FORM = /^(?:inc|ltd|llc|llp|plc|co|corp|gmbh|ag|s\.?a|b\.?v|jr|sr|ph\.?d|etc)\.?$/i;
const QUOTED = /^(?:["“”„«「『][^"“”«»」』]*["“”»」』]|['‘’‚].*['‘’])$/;
/** In small letters it says what the entry is. With a capital it may be a second name. */
const REMARK = /(?<=\S)\s?\([\p{Ll} ,'’/-]{1,100}\)/gu;
const TWO_MEANINGS = /[^\s\d+]\s?[(（【[]|^[^(]*\)|\s(?:[-–—/|=]|[-=]>|→|--)\s|\s\/\/|[—：“”„«»「」]|\*/;
/** Deeper than any key that someone has indented. */
const DEEP_INDENT = 8;

/** Gives each line under `terms:` and `projects:` the dash that YAML wants. Line numbers stay. */
export function withDashes(text: string): string {
  let state: 'start' | 'entries' | 'other' = 'start';
  const lines = text.split('\n').map((line) => {
    const typed = line.trim();
    if (typed === '' || typed.startsWith('#') || typed === '---') return line;
    const key = KEY_LINE.exec(typed);
    if (key && (LIST_KEY.test(typed) || /^rewrites?\s*:/i.test(typed))) {
      state = LIST_KEY.test(typed) && /^(?:#|$)/.test(key[1] ?? '') ? 'entries' : 'other';
      // A folded block would join its lines into one entry.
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

/** The entries in a text without YAML's quotes, or undefined if it could be meant in two ways. */
export function entriesIn(typed: string): string[] | undefined {
  const lines = typed.split('\n').map((line) => line.trim().replace(MARKER, '').replace(REMARK, ''));
  const parts = lines.flatMap((line) => (QUOTED.test(line) && !/[’']\s*,/.test(line) ? line : line.split(SEPARATOR)));
  const entries = parts
    .map((part) => withoutQuotes(part.trim().replace(/^(?:and|or) /, '')))
    .filter((entry, index) => entry !== '' && !(index > 0 && COMPANY_FORM.test(entry)));
  return entries.some((entry) => TWO_MEANINGS.test(entry.replace(/-\*$/, ''))) ? undefined : entries;
}
