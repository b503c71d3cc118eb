import { isSourceCode } from '../core/file-roles.js';
import { matchAt, matchesOf } from '../core/text.js';
import { isPlaceholder } from './local/credentials.js';
import { type Span, wordList, wordStart } from './rule.js';
import { kindOfKey } from './secrets/key-names.js';

/**
 * The end of a key, up to its value. It starts at the ":" or "=" and looks back for the key's last word, because trying
 * the words at every position takes four times as long.
 */
const KEY_END =
  /[:=](?<=((?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|key|credential)(?:(?:\\?["']|\*\*)?:(?!`)|(?:\\?["']\]?)? {0,40}=)))(?:\*\*)? {0,40}/gi;
const QUOTED = /(\\?["'`])((?:(?!\1)(?:[^\\\r\n]|\\.)){4,200})\1/y;
const BARE = /[^\s"'`#=|>&*!([{][^\r\n]{3,199}?(?= +#|[ \t]*$)/my;
const BLOCK = /[|>][+-]?\r?\n +(?=\S)/y;
const OPENS_LINE = /(?:^|\n)\ufeff?[ \t>*#+-]*(?:export |set )?["']?$/;
/**
 * Values that look like a command, a URL or a sentence are not masked, or an author could hide them from a reviewer.
 */
const MORE_THAN_A_VALUE = /\$[{(A-Z_]|^\$|\{\w*\}|<\w.*>|`|:\/\/|\s[|&;>/-]|[;:.]\s|^[~.]*\/|(?:\S+\s+){8}/;
const EXPRESSION = /^(?:await |new )?[\w.]+[([]|^[a-z_]+(?:\.[a-z_]+)+$|[,;{\\]$/i;
const isKeyword = wordList('true false null none string number boolean optional required write read');
const VARIABLE_NAME = /^[A-Z]+(?:_[A-Z\d]+)+$|^[a-z_]+_(?:token|key|secret|password)$/;

/**
 * Finds the literal values of keys that name a secret, such as `password: otter`, for masking. The scrub needs more
 * evidence before it reports a value, because a false alarm stops a release. Masking one by mistake costs little, so
 * here the key's name is enough.
 */
export function keyedValues(text: string, path: string): Span[] {
  const spans: Span[] = [];
  for (const { 0: fromSign, 1: throughSign = '', index } of matchesOf(KEY_END, text)) {
    const keyStart = wordStart(text, index + 1 - throughSign.length, '_-.', 64);
    const keyEnd = index + fromSign.length;
    const kind = kindOfKey(text.slice(keyStart, keyEnd));
    if ((kind !== 'password' && kind !== 'secret') || keyStart < (spans.at(-1)?.end ?? 0)) continue;
    const mayBeBare = !isSourceCode(path) && OPENS_LINE.test(text.slice(Math.max(0, keyStart - 80), keyStart));
    const [start, value] = valueAt(text, keyEnd, mayBeBare) ?? [0, ''];
    if (isLiteral(value)) spans.push({ code: 'secret/literal', severity: 'warning', start, end: start + value.length });
  }
  return spans;
}

function valueAt(text: string, at: number, mayBeBare: boolean): [start: number, value: string] | undefined {
  const [, quote, quoted] = matchAt(QUOTED, text, at) ?? [];
  if (quote && quoted) return [at + quote.length, quoted];
  const start = at + (matchAt(BLOCK, text, at)?.[0].length ?? 0);
  const bare = mayBeBare ? matchAt(BARE, text, start)?.[0] : undefined;
  // A token has no spaces, so this is a sentence about a token.
  if (bare?.includes(' ') && /token\W*$/i.test(text.slice(Math.max(0, at - 50), at))) return undefined;
  return bare === undefined || EXPRESSION.test(bare) ? undefined : [start, bare];
}

function isLiteral(value: string): boolean {
  if (!/^\S/.test(value) || isKeyword(value.toLowerCase()) || VARIABLE_NAME.test(value)) return false;
  return !isPlaceholder(value) && !MORE_THAN_A_VALUE.test(value);
}
