import { memoized } from '../../core/memoized.js';
import { printable } from '../../core/text.js';
import { redactor } from '../../scrub/redactor.js';
import type { Decision } from './decision.js';
import { slowDigest } from './digests.js';

const TAG = / #([\da-f]{6})$/;

/**
 * Gives the spelling that a name or a path has in a reviews file, which holds no secret and no private term. A masked
 * name ends in a short tag. The tag tells two such names apart, and finds them on a machine that has no private list.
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
