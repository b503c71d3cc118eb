import type { Outcome } from '../core/outcome.js';
import type { SourceType } from '../core/record.js';

export type Verdict = 'ok' | 'warning' | 'error';

/** What the licence of a component was read from. */
export type Basis = 'text' | 'notice' | 'altered text' | 'unknown text' | 'declaration' | 'none';

/** A part of a pack with terms of its own: the root, a vendored or separately licensed folder, a font or a file. */
export interface Component {
  /** The root is ".". */
  path: string;
  kind: 'root' | 'vendored' | 'folder' | 'font' | 'file';
  /** An SPDX expression; null when the text is not that of a listed licence. */
  license: string | null;
  /** What pack.yaml, a record, package.json or a skill says that the licence is. */
  declared: string | null;
  basis: Basis;
  /** The listed licence that an altered text comes closest to. */
  resembles: string | null;
  licenseFiles: string[];
  /** Words that the listed text lacks, harmless or not. Copyright lines and titles are left out. */
  added: string[];
  removed: string[];
  copyright: string | null;
  source: string | null;
  sourceType: SourceType | null;
  ref: string | null;
  pin: string | null;
  /** Null where no record says. */
  modified: boolean | null;
  obligations: string[];
  verdict: Verdict;
}

export interface LicensesResult extends Outcome {
  name: string;
  /** Null for a plain folder and for an archive without a manifest. */
  version: string | null;
  released: string | null;
  components: Component[];
}
