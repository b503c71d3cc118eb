import { isUtf8 } from 'node:buffer';
import type { FileChange } from '../../archive/changes.js';
import { createPatcher, type Patcher } from '../../archive/patch.js';
import type { ScrubContext } from '../../model/hygiene.js';
import { MIB } from '../../model/limits.js';
import type { Mask } from '../../model/outcome.js';
import { textOf } from '../../model/text.js';
import type { FileTree } from '../../model/tree.js';
import { unwantedPart } from '../../model/unwanted.js';
import { createScanner, type Scanner } from '../../scrub/scanner.js';
import { maskedText } from '../masking.js';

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
// Each learnt value is one more rule to try. Any further ones are still masked where their key stands.
const MOST_LEARNT = 1000;

/** Each text is masked whole before it is compared, because a hunk may lack the lines that give a secret away. */
export function diffTexts(
  changes: readonly FileChange[],
  old: FileTree,
  next: FileTree,
  context: ScrubContext,
): { files: FileDiff[]; mask: Mask } {
  const sidesOf = ({ path }: FileChange): Sides => ({
    path,
    before: old.get(path)?.bytes ?? NOTHING,
    after: next.get(path)?.bytes ?? NOTHING,
  });
  const scanner = scannerKnowing(
    changes.map(sidesOf).filter((sides) => !whyNotShown(sides)),
    context,
  );
  const patchOf = createPatcher();
  const files = changes.map((change) => ({
    ...change,
    path: scanner.mask(change.path),
    ...contentChange(sidesOf(change), scanner, patchOf),
  }));
  return { files, mask: scanner.mask };
}

function contentChange(sides: Sides, scanner: Scanner, patchOf: Patcher): Pick<FileDiff, 'patch' | 'noPatch'> {
  if (sides.before.equals(sides.after)) return {};
  const noPatch = whyNotShown(sides);
  if (noPatch) return { noPatch };
  const masked = (bytes: Buffer): string => maskedText(textOf(bytes), sides.path, scanner);
  const [before, after] = [masked(sides.before), masked(sides.after)];
  return before === after ? { noPatch: 'masked values only' } : { patch: patchOf(before, after) };
}

function whyNotShown({ path, before, after }: Sides): NoPatch | undefined {
  if (unwantedPart(path)) return 'private';
  if ([before, after].some((bytes) => bytes.includes(0) || !isUtf8(bytes))) return 'binary';
  if (Math.max(before.length, after.length) > MIB) return 'too large';
  const [a, b] = [before, after].map((bytes) => textOf(bytes).replaceAll('\r\n', '\n'));
  return a === b && !before.equals(after) ? 'line endings only' : undefined;
}

/** A value that its key gave away in one place is hidden wherever else it stands. */
function scannerKnowing(shown: readonly Sides[], context: ScrubContext): Scanner {
  const scanner = createScanner(context);
  const found = shown.flatMap(({ path, before, after }) =>
    [before, after].flatMap((bytes) => secretsIn(textOf(bytes), path, scanner)),
  );
  const learnt = [...new Set(found)].filter((value) => scanner.mask(value) === value).slice(0, MOST_LEARNT);
  if (learnt.length === 0) return scanner;
  return createScanner({
    ...context,
    local: { ...context.local, credentials: [...context.local.credentials, ...learnt] },
  });
}

function secretsIn(text: string, path: string, scanner: Scanner): string[] {
  return scanner
    .findSpans(text, path)
    .filter(({ code, severity }) => code.startsWith('secret/') && severity === 'error')
    .map(({ start, end }) => text.slice(start, end))
    .filter((value) => value.length >= SHORTEST_SECRET);
}
