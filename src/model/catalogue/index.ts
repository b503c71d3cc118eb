import { adapterEntries } from './adapter.js';
import { appliesWhenEntries } from './applies-when.js';
import { archiveEntries } from './archive.js';
import { capabilityEntries } from './capability.js';
import { classificationEntries } from './classification.js';
import { componentEntries } from './component.js';
import { configEntries } from './config.js';
import type { CatalogueEntry } from './entry.js';
import { hygieneEntries } from './hygiene.js';
import { licenseEntries } from './license.js';
import { manifestEntries } from './manifest.js';
import { provenanceEntries } from './provenance.js';
import { reportEntries } from './report.js';
import { signatureEntries } from './signature.js';
import { skillEntries } from './skill.js';
import { soulEntries } from './soul.js';
import { sourceEntries } from './source.js';

// One file for each area, except that hygiene.ts holds the scrub's three.
const entries = {
  ...sourceEntries,
  ...archiveEntries,
  ...manifestEntries,
  ...signatureEntries,
  ...hygieneEntries,
  ...soulEntries,
  ...skillEntries,
  ...configEntries,
  ...classificationEntries,
  ...licenseEntries,
  ...provenanceEntries,
  ...capabilityEntries,
  ...appliesWhenEntries,
  ...adapterEntries,
  ...reportEntries,
  ...componentEntries,
};

export type Code = keyof typeof entries;

/** Every finding that the tool can report, worded once. */
export const CATALOGUE: Readonly<Record<Code, CatalogueEntry>> = entries;
