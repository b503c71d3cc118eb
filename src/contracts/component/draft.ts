import type { RawFinding } from '../../core/finding.js';
import type { ComponentRecord, ComponentType, Relation } from './record.js';

export interface Link {
  relation: Relation;
  id: string;
  note?: string | undefined;
  required?: boolean | undefined;
  path: string;
  line: number | null;
  /** False when it was taken from ordinary front matter. */
  declared: boolean;
}

/** What one file says, as plain data, so that the catalog can keep it until the file changes. */
export interface Draft {
  path: string;
  /** What the file is by its place and name; absent for a record file. */
  own?: { type: ComponentType; id: string } | undefined;
  declared?: ComponentRecord | undefined;
  /** What front matter and prose give; a declared field takes its place. */
  inferred?: ComponentRecord | undefined;
  /** The line of the record's `component` key. */
  line: number | null;
  links: Link[];
  findings: RawFinding[];
}
