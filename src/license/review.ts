import type { RawFinding } from '../model/finding.js';
import type { LicensePolicy } from '../model/record.js';
import type { Subject } from '../model/subject.js';
import type { Component } from './component.js';

export type { Component };

export interface ReviewOptions {
  reviewerPolicy?: LicensePolicy | undefined;
  /** Whether the subject's own loosening of the default policy counts. */
  trustAuthorPolicy: boolean;
  /** The path of each SKILL.md, to its `license` field. */
  skillLicenses: ReadonlyMap<string, string>;
}

export interface LicenseReview {
  components: Component[];
  findings: RawFinding[];
}

/** One row for the root and for each vendored folder, as declared. */
export async function reviewLicenses({ record }: Subject, _options: ReviewOptions): Promise<LicenseReview> {
  const root = { path: '.', license: record?.license, copyright: record?.authors.join(', ') };
  const components = [root, ...(record?.vendored ?? [])].map(
    (part): Component => ({
      path: part.path,
      kind: part === root ? 'root' : 'vendored',
      license: part.license ?? null,
      declared: part.license ?? null,
      basis: 'declaration',
      resembles: null,
      licenseFiles: [],
      added: [],
      removed: [],
      copyright: part.copyright ?? null,
      source: ('source' in part && part.source) || null,
      sourceType: 'type' in part ? part.type : null,
      ref: ('ref' in part && part.ref) || null,
      pin: ('pin' in part && part.pin) || null,
      modified: 'type' in part ? part.modified !== undefined : null,
      obligations: [],
      verdict: 'ok',
    }),
  );
  return { components, findings: [] };
}
