import { discoverSkills } from '../hermes/skills.js';
import type { Component } from '../license/component.js';
import { checkProvenance } from '../license/provenance.js';
import { reviewLicenses } from '../license/review.js';
import { skillLicenses } from '../license/skill-licenses.js';
import { withVerdicts } from '../license/verdicts.js';
import type { RawFinding } from '../model/finding.js';
import { conclude, type Mask, type Outcome, type Strictness } from '../model/outcome.js';
import { openTarget, type Target } from './target.js';

export interface LicensesOptions extends Strictness {
  /** A file with the reviewer's own policy. */
  policy?: string;
  /** The optional vendored references of a pack to include. */
  with?: string[];
  /** Lets an archive's own waivers, and its loosening of the policy, count. */
  acceptWaivers?: boolean;
}

export interface LicensesResult extends Outcome {
  name: string;
  /** Null for a plain folder and for an archive without a manifest. */
  version: string | null;
  released: string | null;
  components: Component[];
}

/** The licence and provenance of each component of a pack, an archive or any folder. */
export async function licenses(path: string, options: LicensesOptions = {}): Promise<LicensesResult> {
  const reviewerPolicy =
    options.policy === undefined ? undefined : (await import('../source/policy.js')).readPolicy(options.policy);
  const target = await openTarget(path, { with: options.with ?? [] });
  const trustAuthorPolicy = target.waiversCount || options.acceptWaivers === true;
  const review = target.readable
    ? await reviewLicenses(target, {
        reviewerPolicy,
        trustAuthorPolicy,
        skillLicenses: skillLicenses(discoverSkills(target)),
      })
    : { components: [], findings: [] };
  const findings = [...readingFaults(target), ...review.findings, ...checkProvenance(target)];
  const { mask } = target;
  const outcome = conclude(findings, { ...options, waivers: target.waivers, waiversCount: trustAuthorPolicy, mask });
  const components = review.components.map((component) => masked(component, mask));
  return {
    ...outcome,
    name: mask(target.record?.name ?? target.name),
    version: target.record ? mask(target.record.version) : null,
    released: target.record?.released ?? null,
    components: withVerdicts(
      components,
      outcome.findings.filter(({ code }) => /^(?:license|provenance)\//.test(code)),
    ),
  };
}

/** Leaks are the scrub's to report. */
function readingFaults({ findings }: Target): RawFinding[] {
  return findings.filter(({ code }) => !/^(?:secret|identity|unicode)\//.test(code));
}

function masked(component: Component, mask: Mask): Component {
  const optional = (text: string | null): string | null => text && mask(text);
  const expression = (text: string | null): string | null => (text?.includes('LicenseRef-') ? mask(text) : text);
  return {
    ...component,
    path: mask(component.path),
    license: expression(component.license),
    declared: expression(component.declared),
    licenseFiles: component.licenseFiles.map(mask),
    added: component.added.map(mask),
    copyright: optional(component.copyright),
    source: optional(component.source),
    ref: optional(component.ref),
    pin: optional(component.pin),
  };
}
