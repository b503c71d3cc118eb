export type Severity = 'error' | 'warning' | 'note';

/** What a check is about. `check`, `scrub` and `licenses` each select by it; `build` and `verify` take all. */
export type Area = 'source' | 'archive' | 'hermes' | 'contracts' | 'license' | 'scrub';

export interface CatalogueEntry {
  readonly area: Area;
  readonly severity: Severity;
  /** The fault, in lower case. It is the message unless the finding brings a more exact one. */
  readonly summary: string;
  /** What to do about it. */
  readonly hint: string;
  /** What the finding gives away. "unknown": something may leak, and the scrub could not say what. */
  readonly leak?: 'secret' | 'identity' | 'unknown';
  /** It marks characters that a reader does not see. */
  readonly invisible?: true;
  /** Found only with the private list or this machine's own knowledge, so its waivers never ship. */
  readonly local?: true;
  /** It matches an entry of the private list. */
  readonly listed?: true;
  /** A fault in reading the input, which may have kept something from the scrub. */
  readonly reading?: true;
  /** Files differ from their pin, which no reviewer's decision can excuse. */
  readonly pin?: true;
  /** It only says that a reviewer's decision is wanted. */
  readonly pending?: true;
  /** The private list cannot be applied in full. */
  readonly listUnusable?: true;
}

/** Declares the finding codes of one area. `catalogue.ts` gathers them all. */
export function defineCodes<Name extends `${string}/${string}`>(
  area: Area,
  entries: Record<Name, Omit<CatalogueEntry, 'area'>>,
): Readonly<Record<Name, CatalogueEntry>> {
  for (const entry of Object.values<Partial<CatalogueEntry>>(entries)) Object.assign(entry, { area });
  return entries as Record<Name, CatalogueEntry>;
}
