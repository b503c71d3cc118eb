import { isReadme } from '../core/file-roles.js';
import type { RawFinding } from '../core/finding.js';
import { baseName, folderOf, isUnder } from '../core/paths.js';
import type { VendoredRecord } from '../core/record.js';
import type { Subject } from '../core/subject.js';
import type { PackFile } from '../core/tree.js';
import type { Claim } from './claims.js';
import type { Basis, Component } from './component.js';
import { conjunction, idsOf, names } from './expression.js';
import type { Header } from './headers.js';
import type { Identification } from './identify.js';
import type { Policies } from './policy.js';
import { NOT_COMPARED, type VendorState } from './provenance-files.js';
import { obligationsOf } from './traits.js';

/** A licence file, or the licence that a font carries inside it. */
export interface Evidence {
  path: string;
  /** The licence file's name inside the archive at `path`, if it is in one. */
  member?: string;
  text: string;
  reading: Identification;
}

/**
 * A folder or file with terms of its own, and all that was found about it. Once judged, it is reported as a
 * `Component`.
 */
export interface Part {
  /** The root is the empty string. */
  path: string;
  kind: Component['kind'];
  record?: VendoredRecord;
  files: PackFile[];
  evidence: Evidence[];
  /** The texts in the part's LICENSES/ folder. Each applies only to the files that name it. */
  pool?: PackFile[];
  /** The first claim that identifies a licence is called the part's declaration. */
  claims: Claim[];
  /** The holder that a font or a header names. It is used if no licence file names one. */
  copyright?: string | undefined;
}

/** All the parts of one pack or folder, by path. `survey` fills it, and the checks read it. */
export class Parts {
  readonly #byPath = new Map<string, Part>();
  readonly root: Part = this.open('', 'root');
  /** The headers that forbid something, and the headers of all files inside archives. */
  readonly headers: Header[] = [];
  /** Findings about files that could not be read. */
  readonly faults: RawFinding[] = [];

  get all(): Part[] {
    return [...this.#byPath.values()];
  }

  at(path: string): Part | undefined {
    return this.#byPath.get(path);
  }

  /** Gives the part at this path, and creates it if there is none. */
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

  /**
   * The parts that this file may describe. A README may describe any part in its folder, and other files describe none.
   */
  describedBy(path: string): Part[] {
    const folder = folderOf(path);
    const parts = isReadme(path) ? this.all : [];
    return parts.filter((part) => part.path !== path && (part.path === folder || isUnder(part.path, folder)));
  }

  /** The record of this path or of a folder above it. */
  recordOver(path: string): VendoredRecord | undefined {
    return this.at(path)?.record ?? this.above(path).find((part) => part.record)?.record;
  }
}

export function declarationOf({ claims }: Part): string | undefined {
  return claims.find(({ expression }) => expression !== undefined)?.expression;
}

/** The part's declared `LicenseRef-` id, by which a policy can allow terms that are not on the SPDX list. */
export function referenceOf(part: Part): string | undefined {
  return declarationOf(part)?.match(/^LicenseRef-.*/)?.[0];
}

/** The folder that a licence file applies to. A file in LICENSES/ applies to the parent, as in the REUSE convention. */
export function licensedFolder(path: string): string {
  const folder = folderOf(path);
  return baseName(folder) === 'LICENSES' ? folderOf(folder) : folder;
}

/**
 * The part's licence according to its texts. The declaration is used only if there is no text, or to say whether
 * several texts are joined by AND or OR.
 */
export function licenseOf(part: Part): string | null {
  const declared = declarationOf(part);
  if (part.evidence.length === 0) return declared ?? null;
  const found = part.evidence.flatMap(({ reading }) => reading.license ?? []);
  if (found.length < part.evidence.length) return null;
  const texts = found.flatMap((expression) => (expression.includes(' OR ') ? expression : idsOf(expression)));
  // The LGPL is a supplement to the GPL, so an LGPL project ships both texts. That does not put it under the GPL.
  const isBase = (id: string): boolean =>
    id.startsWith('GPL-') &&
    texts.some((other) => other.startsWith(`L${id.slice(0, 5)}`)) &&
    !names(declared ?? '', id);
  const all = conjunction(texts.filter((id) => !isBase(id)));
  if (declared === undefined || !idsOf(declared).every((id) => names(all, id))) return all;
  return conjunction([declared, ...idsOf(all).filter((id) => !names(declared, id))]);
}

export function copyrightOf(part: Part): string | null {
  const lines = new Set(part.evidence.flatMap(({ reading }) => reading.copyright ?? []));
  return [...lines].join('; ') || (part.record?.copyright ?? part.copyright ?? null);
}

const WORST_FIRST: readonly Basis[] = ['unknown text', 'altered text', 'text', 'notice'];

/** Turns a part into its row of the licence report. The verdict stays "ok" until the findings are applied. */
export function componentRow(part: Part, parts: Parts, stateOf: (record: VendoredRecord) => VendorState): Component {
  const readings = part.evidence.map(({ reading }) => reading);
  const license = licenseOf(part);
  const declared = declarationOf(part) ?? null;
  const record = parts.recordOver(part.path);
  const state = record ? stateOf(record) : NOT_COMPARED;
  return {
    path: part.path || '.',
    kind: part.kind,
    license,
    declared,
    basis:
      WORST_FIRST.find((basis) => readings.some((reading) => reading.basis === basis)) ??
      (declared ? 'declaration' : 'none'),
    resembles: readings.find(({ resembles }) => resembles)?.resembles ?? null,
    licenseFiles: [...new Set(part.evidence.map(({ path }) => path))],
    added: readings.flatMap(({ added }) => added),
    removed: readings.flatMap(({ removed }) => removed),
    copyright: copyrightOf(part),
    source: record?.source ?? null,
    sourceType: record?.type ?? null,
    ref: record?.ref ?? null,
    pin: record?.pin ?? null,
    modified: state === NOT_COMPARED ? null : state === 'modified',
    obligations: [...new Set(idsOf(license ?? '').flatMap(obligationsOf))],
    verdict: 'ok',
  };
}

/** What every check of a part may look at. */
export interface CheckInput {
  subject: Subject;
  parts: Parts;
  policies: Policies;
}

/**
 * The path for a finding about a part's licence: its licence file, or else the file inside it that claims a licence.
 */
export function placeOf(part: Part): string {
  return part.evidence[0]?.path ?? part.claims.find(({ by }) => by !== 'record')?.path ?? part.path;
}
