export type Severity = 'error' | 'warning' | 'note';

export interface CatalogueEntry {
  readonly severity: Severity;
  /** The fault, in lower case. It is the message unless the finding brings a more exact one. */
  readonly summary: string;
  /** What to do about it. */
  readonly hint: string;
  /** Found only with the private list or this machine's own knowledge, so its waivers never ship. */
  readonly local?: true;
}

export type Entries = Readonly<Record<`${string}/${string}`, CatalogueEntry>>;
