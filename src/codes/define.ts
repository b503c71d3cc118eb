export type Severity = 'error' | 'warning' | 'note';

/**
 * What a check is about. `check`, `scrub` and `licenses` each run only some areas, while `build` and `verify` run them
 * all.
 */
export type Area = 'source' | 'archive' | 'hermes' | 'contracts' | 'license' | 'scrub';

/**
 * The definition of one finding code. The optional flags let other code select findings without listing their codes.
 */
export interface CatalogueEntry {
  readonly area: Area;
  readonly severity: Severity;
  /** What is wrong, in lower case. It is used as the message unless the finding has a more specific one. */
  readonly summary: string;
  /** What to do about it. */
  readonly hint: string;
  /** What kind of value would leak. "unknown" means that the scrub could not read something, so anything might. */
  readonly leak?: 'secret' | 'identity' | 'unknown';
  /** The finding is about characters that a reader cannot see. */
  readonly invisible?: true;
  /** The finding depends on the private list or on this machine, so its waivers never ship. */
  readonly local?: true;
  /** The finding is a match with an entry of the private list. */
  readonly listed?: true;
  /** The finding is about reading the input, so the scrub may not have seen every file. */
  readonly reading?: true;
  /** Files differ from their pin, which no reviewer's decision can excuse. */
  readonly pin?: true;
  /** The finding only says that something needs a reviewer's decision. */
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
