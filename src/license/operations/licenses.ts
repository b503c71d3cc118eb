import { areaOf } from '../../core/finding.js';
import type { CommonOptions } from '../../core/outcome.js';
import { judge, runChecks } from '../../pack/checks.js';
import { openTarget } from '../../pack/open/open.js';
import { readPolicy } from '../../pack/recipe/recipe.js';
import { redactor } from '../../scrub/redactor.js';
import type { Component, LicensesResult } from '../component.js';
import { reviewLicenses, withVerdicts } from '../licenses.check.js';

export interface LicensesOptions extends CommonOptions {
  /** A file with the reviewer's own policy. */
  policy?: string;
  /** The optional vendored references of a pack to include. */
  with?: string[];
  /** Lets an archive's own waivers, and its loosening of the policy, count. */
  acceptWaivers?: boolean;
}

/** The licence and provenance of each component of a pack, an archive or any folder. */
export async function licenses(path: string, options: LicensesOptions = {}): Promise<LicensesResult> {
  const reviewerPolicy = options.policy === undefined ? undefined : readPolicy(options.policy);
  const target = await openTarget(path, { with: options.with ?? [] });
  const context = { reviewerPolicy, trustAuthorPolicy: target.waiversCount || options.acceptWaivers === true };
  // Leaks are the scrub's to report.
  const faults = target.findings.filter(({ code }) => areaOf(code) !== 'scrub');
  const outcome = judge(target, faults.concat(target.readable ? runChecks(target, context, ['license']) : []), options);
  const components = target.readable ? reviewLicenses(target, context).components : [];
  for (const component of components) keepIds(component);
  return {
    ...outcome,
    name: target.record?.name ?? target.name,
    version: target.record?.version ?? null,
    released: target.record?.released ?? null,
    components: withVerdicts(
      components,
      outcome.findings.filter(({ code }) => areaOf(code) === 'license'),
    ),
  };
}

/** A private list may name MIT, the institute; the licence keeps its id. */
function keepIds({ license, declared, resembles }: Component): void {
  for (const id of [license, declared, resembles]) if (id && !id.includes('LicenseRef-')) redactor().clear(id);
}
