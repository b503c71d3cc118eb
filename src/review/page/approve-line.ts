import { shellWord } from '../../core/text.js';
import { type Html, html } from './html.js';

const REASON = 'Read on the review page';
/**
 * The command may be pasted on another system than the one that made the page. Shells disagree on how to quote these
 * characters, and a terminal acts on a pasted control character even inside quotes.
 */
const UNSAFE_TO_PASTE = /[\p{C}\p{Default_Ignorable_Code_Point}\u2028\u2029\\'"`$%!‘’‚‛“”„]/u;

/** A `pack approve` command to copy, for one place or for everything. Undefined where a place is not safe to paste. */
export function approveLine(commonArguments: readonly string[], place?: string): Html | undefined {
  if (place !== undefined && UNSAFE_TO_PASTE.test(place)) return undefined;
  const scope = place === undefined ? ['--all'] : place.startsWith('-') ? ['--', place] : [place];
  const words = ['pack', 'approve', ...commonArguments, '--reason', REASON, ...scope];
  return html`<p class="command"><code class="whole">${words.map((word) => shellWord(word)).join(' ')}</code><button type="button" class="copy">Copy</button></p>`;
}
