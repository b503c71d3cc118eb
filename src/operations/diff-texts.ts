import { isUtf8 } from 'node:buffer';
import type { FileChange } from '../archive/changes.js';
import { createPatcher } from '../archive/patch.js';
import type { ScrubContext } from '../model/hygiene.js';
import { MIB } from '../model/limits.js';
import type { Mask } from '../model/outcome.js';
import { textOf } from '../model/text.js';
import type { FileTree } from '../model/tree.js';
import { unwantedPart } from '../model/unwanted.js';
import { createScanner, type Scanner } from '../scrub/scanner.js';

export type NoPatch = 'binary' | 'too large' | 'private' | 'line endings only' | 'masked values only';

export interface FileDiff extends FileChange {
  /** The hunks of a unified diff, with secrets and identities masked. */
  patch?: string;
  /** Why changed content has no patch. */
  noPatch?: NoPatch;
}

interface Sides {
  path: string;
  before: Buffer;
  after: Buffer;
}

const NOTHING = Buffer.alloc(0);
const SHORTEST_SECRET = 8;

/** Each text is masked whole before it is compared, because a hunk may lack the lines that give a secret away. */
export function diffTexts(
  changes: readonly FileChange[],
  [old, next]: readonly [FileTree, FileTree],
  context: ScrubContext,
): { files: FileDiff[]; mask: Mask } {
  const sides = changes.map(({ path }) => ({
    path,
    before: old.get(path)?.bytes ?? NOTHING,
    after: next.get(path)?.bytes ?? NOTHING,
  }));
  const scanner = scannerKnowing(
    sides.filter((pair) => !whyNotShown(pair)),
    context,
  );
  const patchOf = createPatcher();
  const describe = (pair: Sides): Pick<FileDiff, 'patch' | 'noPatch'> => {
    if (pair.before.equals(pair.after)) return {};
    const noPatch = whyNotShown(pair);
    if (noPatch) return { noPatch };
    const [before, after] = [maskedText(pair.before, pair.path, scanner), maskedText(pair.after, pair.path, scanner)];
    return before === after ? { noPatch: 'masked values only' } : { patch: patchOf(before, after) };
  };
  const files = changes.map((change, at) => ({
    ...change,
    path: scanner.mask(change.path),
    ...describe(sides[at] as Sides),
  }));
  return { files, mask: scanner.mask };
}

function whyNotShown({ path, before, after }: Sides): NoPatch | undefined {
  if (unwantedPart(path)) return 'private';
  if ([before, after].some((bytes) => bytes.includes(0) || !isUtf8(bytes))) return 'binary';
  if (Math.max(before.length, after.length) > MIB) return 'too large';
  const [a, b] = [before, after].map((bytes) => textOf(bytes).replaceAll('\r\n', '\n'));
  return a === b && !before.equals(after) ? 'line endings only' : undefined;
}

/** A value that its key gave away in one place is hidden wherever else it stands. */
function scannerKnowing(sides: readonly Sides[], context: ScrubContext): Scanner {
  const scanner = createScanner(context);
  const secrets = sides.flatMap(({ path, before, after }) =>
    [textOf(before), textOf(after)].flatMap((text) =>
      scanner
        .findSpans(text, path)
        .filter(
          ({ code, severity, start, end }) =>
            code.startsWith('secret/') && severity === 'error' && end - start >= SHORTEST_SECRET,
        )
        .map(({ start, end }) => text.slice(start, end)),
    ),
  );
  const credentials = [...new Set([...context.local.credentials, ...secrets])];
  return secrets.length === 0 ? scanner : createScanner({ ...context, local: { ...context.local, credentials } });
}

/** Line breaks stay, so that line numbers hold. */
function maskedText(bytes: Buffer, path: string, scanner: Scanner): string {
  const text = textOf(bytes);
  let masked = '';
  let at = 0;
  for (const { code, start, end } of scanner.findSpans(text, path)) {
    if (code.startsWith('unicode/')) continue;
    masked += text.slice(at, start) + text.slice(start, end).replace(/[^\r\n]+/g, '***');
    at = end;
  }
  return masked + text.slice(at);
}
