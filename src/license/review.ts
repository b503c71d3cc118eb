import type { RawFinding } from '../model/finding.js';
import { comparePaths } from '../model/paths.js';
import type { LicensePolicy } from '../model/record.js';
import type { Subject } from '../model/subject.js';
import { checkClaims } from './checks/claims.js';
import { checkCredit } from './checks/credit.js';
import { checkNotices } from './checks/notices.js';
import { checkTerms } from './checks/terms.js';
import type { Component } from './component.js';
import { componentRow } from './component-row.js';
import { survey } from './survey.js';
import { withVerdicts } from './verdicts.js';

export type { Component };

export interface ReviewOptions {
  reviewerPolicy?: LicensePolicy | undefined;
  /** Whether the subject's own loosening of the default policy counts. */
  trustAuthorPolicy: boolean;
  /** The path of each SKILL.md, to its `license` field. */
  skillLicenses: ReadonlyMap<string, string>;
}

export interface LicenseReview {
  /** The root first, then in path order. Their strings come from the input and are not masked. */
  components: Component[];
  findings: RawFinding[];
}

/** Whose is each part of the subject, under what terms, and may it be passed on? */
export async function reviewLicenses(subject: Subject, options: ReviewOptions): Promise<LicenseReview> {
  const parts = await survey(subject, options.skillLicenses);
  const policies = {
    author: subject.record?.policy ?? {},
    reviewer: options.reviewerPolicy ?? {},
    trustAuthor: options.trustAuthorPolicy,
  };
  const scene = { subject, parts, policies };
  const ordered = parts.all.sort((a, b) => comparePaths(a.path, b.path));
  const findings = [
    ...ordered.flatMap((part) => [checkTerms, checkClaims, checkCredit].flatMap((check) => check(part, scene))),
    ...checkNotices(scene),
  ];
  const components = ordered.map((part) => componentRow(part, parts));
  return { components: withVerdicts(components, findings), findings };
}
