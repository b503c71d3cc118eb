import { parse as parseToml, TomlError } from 'smol-toml';
import { finding, type RawFinding } from '../core/finding.js';
import { append } from '../core/groups.js';
import { LIMITS } from '../core/limits.js';
import { baseName, folderOf, lineage } from '../core/paths.js';
import { decodeText, locator, withPlainNewlines } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { type Claim, claim, isPermissiveClaim } from './claims.js';
import { conjunction } from './expression.js';
import { annotatedFolder } from './file-names.js';
import { piecesOf } from './restrictions.js';

/** The licence and the copyright holder that a REUSE annotation gives to a file. */
export interface Terms {
  precedence: string;
  license: string;
  copyright: string;
}

/** One table of a REUSE.toml, or one paragraph of a dep5 file. See https://reuse.software/spec-3.3/. */
interface Annotation extends Terms {
  covers(path: string): boolean;
  /** The file in which the annotation is written. */
  path: string;
  line: number | null;
}

/**
 * The REUSE.toml and dep5 files of one project. REUSE is a convention for stating the licence of each file, and these
 * files do so for many paths at once.
 */
export class Annotations {
  readonly faults: RawFinding[] = [];
  /** For each folder, one list of annotations per file, since a folder may have both a REUSE.toml and a dep5. */
  readonly #byFolder = new Map<string, Annotation[][]>();

  /** Reads one such file. `from` is the path that it had in its original project. */
  add({ path, bytes }: PackFile, from: string): void {
    const folder = annotatedFolder(from);
    if (folder === undefined) return;
    try {
      if (bytes.length > LIMITS.yamlBytes) throw new RangeError('too large');
      const text = withPlainNewlines(decodeText(bytes));
      append(this.#byFolder, folder, baseName(from) === 'dep5' ? fromDep5(text, path) : fromToml(text, path));
    } catch (error) {
      const place = error instanceof TomlError ? { line: error.line, column: error.column } : {};
      const message = 'the annotations cannot be read, so the licences that they give are unknown';
      this.faults.push(
        finding('license/unknown', path, { ...place, message, hint: 'Correct the file.', value: bytes }),
      );
    }
  }

  /** Combines the annotations that cover a file with `own`, which is the claim in the file's own header. */
  claimFor(about: string, from: string, own: Claim | undefined): Claim | undefined {
    if (this.#byFolder.size === 0) return own;
    const counted = this.#counted(from, own !== undefined);
    const [first] = counted;
    if (first === undefined) return own;
    // An override cannot hide stricter terms that the file itself states.
    const kept = own && (!counted.some(isOverride) || !isPermissiveClaim(own)) ? [own] : [];
    const typed = conjunction([
      ...counted.map(({ license }) => license),
      ...kept.map((header) => header.expression ?? header.typed),
    ]);
    return {
      ...claim('annotation', about, first.path, typed, first.line),
      copyright: first.copyright || own?.copyright,
    };
  }

  /** Merges all the annotations that cover a file into one that has the same effect. */
  over(from: string): Terms | undefined {
    const counted = this.#counted(from, false);
    const [first] = counted;
    if (first === undefined) return undefined;
    const precedence = counted.some(isOverride) ? 'override' : counted.length > 1 ? 'aggregate' : first.precedence;
    return { precedence, license: conjunction(counted.map(({ license }) => license)), copyright: first.copyright };
  }

  /**
   * The annotations that apply to a file, the nearest first. An "override" cancels all those nearer to the file. Of the
   * "closest" ones only the nearest applies, and only if the file has no header and nothing overrides it.
   */
  #counted(from: string, hasHeader: boolean): Annotation[] {
    const found = [...lineage(folderOf(from)), ''].flatMap((folder) => {
      const within = from.slice(folder === '' ? 0 : folder.length + 1);
      return (this.#byFolder.get(folder) ?? []).flatMap((ofFile) => {
        const last = ofFile.findLast(({ covers }) => covers(within));
        return last?.license ? last : [];
      });
    });
    const override = found.findLastIndex(isOverride);
    const applicable = found.slice(Math.max(override, 0));
    const closest =
      hasHeader || override !== -1 ? undefined : applicable.find(({ precedence }) => precedence === 'closest');
    return applicable.filter((annotation) => annotation.precedence !== 'closest' || annotation === closest);
  }
}

function isOverride({ precedence }: Terms): boolean {
  return precedence === 'override';
}

const MOST_WILDCARDS = 4;

function fromToml(text: string, path: string): Annotation[] {
  const positionAt = locator(text);
  const starts = [...text.matchAll(/^[ \t]*\[\[annotations\]\]/gm)].map(({ index }) => positionAt(index).line);
  const tables = [parseToml(text).annotations ?? []].flat() as Record<string, unknown>[];
  const list = (value: unknown): string[] => [value ?? []].flat().map(String);
  return tables.map((table, at) => ({
    covers: matcher(list(table.path), false),
    precedence: String(table.precedence ?? 'closest'),
    license: conjunction(list(table['SPDX-License-Identifier'])),
    copyright: list(table['SPDX-FileCopyrightText']).join('; '),
    path,
    line: starts[at] ?? null,
  }));
}

function fromDep5(text: string, path: string): Annotation[] {
  const positionAt = locator(text);
  return piecesOf(text, /\n(?<=\n[ \t]{0,80}\n)/g).flatMap(({ text: paragraph, start }) => {
    const field = (name: string): string[] =>
      new RegExp(`^${name}:(.*(?:\\n[ \\t].*)*)`, 'im').exec(paragraph)?.[1]?.trim().split(/\n\s*/) ?? [];
    const globs = field('Files').flatMap((line) => line.split(/\s+/));
    const annotation = {
      covers: matcher(globs, true),
      precedence: 'aggregate',
      license: field('License')[0] ?? '',
      copyright: field('Copyright').join('; '),
      path,
      line: positionAt(start).line,
    };
    return globs.length > 0 ? [annotation] : [];
  });
}

/**
 * Compiles REUSE's path patterns. They differ from a shell's: brackets have no special meaning, `**` needs no slash
 * beside it, and in dep5 `*` also matches "/".
 */
function matcher(globs: readonly string[], isDep5: boolean): (path: string) => boolean {
  const translated = (token: string): string => {
    if (token.startsWith('*'))
      return isDep5 ? `.*${token.replace(/^\*+/, '')}` : token.startsWith('**') ? '.*' : `[^/]*${token.slice(1)}`;
    return token === '?' && isDep5 ? '.' : token.slice(-1).replace(/[^\w/]/, '\\$&');
  };
  // Each further wildcard would multiply the time that a match can take.
  if (globs.some((glob) => (glob.match(/\*+/g)?.length ?? 0) > MOST_WILDCARDS))
    throw new RangeError('too many wildcards');
  const pattern = new RegExp(`^(?:${globs.map((glob) => glob.replace(/\\.|\*+\/?|./gs, translated)).join('|')})$`, 's');
  return (path) => pattern.test(path);
}
