import type { Check, CheckContext } from '../core/check.js';
import type { Finding, RawFinding } from '../core/finding.js';
import { indexBy } from '../core/groups.js';
import { comparePaths, folderOf } from '../core/paths.js';
import type { Subject } from '../core/subject.js';
import { checkCredit, checkNotices } from './checks/attribution.js';
import { checkClaims } from './checks/claims.js';
import { checkStatements } from './checks/statements.js';
import { checkTerms } from './checks/terms.js';
import { checkTermsAbove, checkWithheld } from './checks/withheld.js';
import type { Component, Verdict } from './component.js';
import { componentRow } from './parts.js';
import { vendorStates } from './provenance-files.js';
import { survey } from './survey.js';
import { checkRecorded, findUnrecorded, type Unrecorded } from './unrecorded.js';

export const check: Check = { area: 'license', run: (subject, context) => reviewLicenses(subject, context).findings };

export interface LicenseReview {
  /** The root first, then in path order. */
  components: Component[];
  findings: RawFinding[];
  unrecorded: Unrecorded[];
}

// The review is cached, because commands that list the components need it again after the check has run.
const reviews = new WeakMap<Subject, { context: CheckContext; review: LicenseReview }>();

/**
 * Runs all the licence checks. It finds who owns each part of the subject, under what terms, and whether it may be
 * redistributed.
 */
export function reviewLicenses(subject: Subject, context: CheckContext): LicenseReview {
  const known = reviews.get(subject);
  const { reviewerPolicy, trustAuthorPolicy } = context;
  if (known?.context.trustAuthorPolicy === trustAuthorPolicy && known.context.reviewerPolicy === reviewerPolicy)
    return known.review;
  const shipped = reviewFiles(subject, context);
  const withheld = checkWithheld(subject, shipped, (tree) => reviewFiles({ ...subject, tree }, context));
  const above = checkTermsAbove(subject, (alone) => reviewFiles(alone, context));
  const review = { ...shipped, findings: shipped.findings.concat(withheld, above) };
  reviews.set(subject, { context, review });
  return review;
}

function reviewFiles(subject: Subject, { reviewerPolicy, trustAuthorPolicy }: CheckContext): LicenseReview {
  const parts = survey(subject);
  const policies = {
    author: subject.record?.policy ?? {},
    reviewer: reviewerPolicy ?? {},
    trustAuthor: trustAuthorPolicy,
  };
  const input = { subject, parts, policies };
  const ordered = parts.all.sort((a, b) => comparePaths(a.path, b.path));
  const unrecorded = findUnrecorded(input);
  const found = [
    ...parts.faults,
    ...ordered.flatMap((part) => [checkTerms, checkClaims, checkCredit].flatMap((check) => check(part, input))),
    ...checkRecorded(unrecorded, input),
    ...checkNotices(input),
    ...checkStatements(input),
  ];
  // Several parts may share one licence file, and would repeat its findings.
  const findings = [...new Map(found.map((one) => [JSON.stringify(one), one])).values()];
  const stateOf = vendorStates(
    ordered.flatMap(({ record }) => record ?? []),
    subject.tree,
  );
  const components = ordered.map((part) => componentRow(part, parts, stateOf));
  return { components: withVerdicts(components, findings), findings, unrecorded };
}

const RANK: Readonly<Record<Verdict, number>> = { ok: 0, warning: 1, error: 2 };

/** Gives each component the worst severity among the findings on its licence files or within it. */
export function withVerdicts(components: readonly Component[], findings: readonly Finding[]): Component[] {
  const judged = components.map((component): Component => ({ ...component, verdict: 'ok' }));
  const owners = indexBy(judged, ({ path, licenseFiles }) => new Set([path, ...licenseFiles]));
  const ownersOf = (path: string): Component[] =>
    owners.get(path || '.') ?? (path === '' ? [] : ownersOf(folderOf(path)));
  for (const { path, severity } of findings) {
    if (severity === 'note') continue;
    for (const owner of ownersOf(path)) if (RANK[severity] > RANK[owner.verdict]) owner.verdict = severity;
  }
  return judged;
}
