import { archiveEntries } from './archive.js';
import { authoringEntries } from './authoring.js';
import { componentEntries } from './component.js';
import { contractsEntries } from './contracts.js';
import type { CatalogueEntry } from './entry.js';
import { hermesEntries } from './hermes.js';
import { hygieneEntries } from './hygiene.js';
import { licenseEntries } from './license.js';
import { manifestEntries } from './manifest.js';
import { provenanceEntries } from './provenance.js';
import { releaseEntries } from './release.js';
import { sourceEntries } from './source.js';

const entries = {
  ...sourceEntries,
  ...authoringEntries,
  ...archiveEntries,
  ...manifestEntries,
  ...releaseEntries,
  ...hygieneEntries,
  ...hermesEntries,
  ...licenseEntries,
  ...provenanceEntries,
  ...contractsEntries,
  ...componentEntries,
};

export type Code = keyof typeof entries;

/** Every finding that the tool can report, worded once. */
export const CATALOGUE: Readonly<Record<Code, CatalogueEntry>> = entries;
