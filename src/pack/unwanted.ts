import { isAppleDouble } from '../archive/names.js';
import { type Code, finding, type RawFinding } from '../core/finding.js';
import { baseName } from '../core/paths.js';
import { ANSWERS_FILE } from '../core/recipe.js';
import type { FileTree } from '../core/tree.js';
import { isInStore, type UnwantedKind, unwantedPart } from '../core/unwanted.js';

const UNWANTED_CODES: Readonly<Record<UnwantedKind, Code>> = {
  'credential-store': 'archive/credential-store',
  'private-list': 'archive/private-list',
  'runtime-state': 'archive/runtime-state',
  junk: 'archive/junk',
  recipe: 'archive/junk',
};

/** Reports the files that a build would have left out, in an archive that was made some other way. */
export function checkUnwanted(tree: FileTree): RawFinding[] {
  const kinds = new Map<string, UnwantedKind>();
  for (const { path } of tree.files) for (const part of unwantedParts(path)) kinds.set(part.path, part.kind);
  // A repository that is installed directly contains its answers file, and that is no fault.
  return [...kinds].flatMap(([path, kind]) => (baseName(path) === ANSWERS_FILE ? [] : unwantedFinding(path, kind)));
}

/** A credential store is an error even inside a folder that only earns a warning. */
function unwantedParts(path: string): { path: string; kind: UnwantedKind }[] {
  const outer = unwantedPart(path);
  if (outer === undefined) return [];
  if (outer.path === path || outer.kind === 'credential-store') return [outer];
  // The unwanted folder is renamed "-", which is harmless, so that the search goes on below it.
  const inner = unwantedParts(`-${path.slice(outer.path.length)}`).filter(({ kind }) => isPrivate(kind));
  if (inner.length === 0 && isInStore(path)) return [outer, { path, kind: 'credential-store' }];
  return [outer, ...inner.map((part) => ({ ...part, path: outer.path + part.path.slice(1) }))];
}

function isPrivate(kind: UnwantedKind): boolean {
  return kind === 'credential-store' || kind === 'private-list';
}

function unwantedFinding(path: string, kind: UnwantedKind): RawFinding {
  const name = baseName(path);
  if (isAppleDouble(name)) return finding('archive/apple-double', path);
  if (name.toLowerCase() !== '.git') return finding(UNWANTED_CODES[kind], path);
  const message = 'the archive holds a git repository, whose history cannot be scanned and whose settings run commands';
  return finding('archive/junk', path, { severity: 'error', message });
}
