import { memoized } from '../../core/memoized.js';
import { printable } from '../../core/text.js';
import { redactor } from '../../scrub/redactor.js';
import type { Decision } from './decision.js';
import { slowDigest } from './digests.js';

const TAG = / #([\da-f]{6})$/;

/**
 * Makes a function that gives the form in which a reviews file stores a name or path. Secrets and private terms are
 * masked, and a masked name ends in a short tag made from its digest. The tag keeps two masked names distinct, and lets
 * a machine without the private list recognise them.
 */
export function storedNames(decisions: readonly Decision[]): (text: string) => string {
  const known = new Set(decisions.flatMap(({ pack, path, name, date }) => (date ? [pack, path, name] : [])));
  const byTag = new Map(
    [...known].flatMap(
      (text) =>
        TAG.exec(text)
          ?.slice(1)
          .map((tag) => [tag, text] as const) ?? [],
    ),
  );
  return memoized((text: string) => {
    const plain = printable(text);
    if (known.has(plain)) return plain;
    const masked = printable(redactor().mask(text));
    if (masked === plain && byTag.size === 0) return plain;
    const tag = slowDigest(text).slice(-6);
    return byTag.get(tag) ?? (masked === plain ? plain : `${masked} #${tag}`);
  });
}
