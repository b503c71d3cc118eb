import { baseName, folderOf } from '../core/paths.js';
import type { VendoredRecord } from '../core/record.js';
import type { PackFile } from '../core/tree.js';
import type { Claim } from './claims.js';
import type { Component } from './component.js';
import type { Identification } from './identify.js';

/** A licence file, or the licence that a font carries inside it. */
export interface Evidence {
  path: string;
  text: string;
  reading: Identification;
}

/** A component, with all that was found about it, before it is judged. */
export interface Part {
  /** The root is the empty string. */
  path: string;
  kind: Component['kind'];
  record?: VendoredRecord;
  files: PackFile[];
  evidence: Evidence[];
  /** The first one that names a licence is the declaration. */
  claims: Claim[];
  /** From a font or a header, where no licence file names the holder. */
  copyright?: string | undefined;
}

export class Parts {
  readonly #byPath = new Map<string, Part>();
  readonly root: Part = this.open('', 'root');

  get all(): Part[] {
    return [...this.#byPath.values()];
  }

  at(path: string): Part | undefined {
    return this.#byPath.get(path);
  }

  /** The part at this path, made if there is none. */
  open(path: string, kind: Part['kind']): Part {
    const part = this.at(path) ?? { path, kind, files: [], evidence: [], claims: [] };
    this.#byPath.set(path, part);
    return part;
  }

  /** The parts above a path, the nearest first. */
  above(path: string): Part[] {
    if (path === '') return [];
    const folder = folderOf(path);
    const part = this.at(folder);
    return part ? [part, ...this.above(folder)] : this.above(folder);
  }

  /** The record of this path or of a folder above it. */
  recordOver(path: string): VendoredRecord | undefined {
    return this.at(path)?.record ?? this.above(path).find((part) => part.record)?.record;
  }
}

export function declarationOf({ claims }: Part): string | undefined {
  return claims.find(({ expression }) => expression !== undefined)?.expression;
}

/** The REUSE convention keeps a folder's licences in LICENSES/ below it. */
export function licensedFolder(path: string): string {
  const folder = folderOf(path);
  return baseName(folder) === 'LICENSES' ? folderOf(folder) : folder;
}
