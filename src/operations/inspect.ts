import { checkContracts } from '../contracts/check.js';
import { checkHermes } from '../hermes/check.js';
import { discoverSkills } from '../hermes/skills.js';
import { checkProvenance } from '../license/provenance.js';
import { type Component, type ReviewOptions, reviewLicenses } from '../license/review.js';
import { skillLicenses } from '../license/skill-licenses.js';
import type { RawFinding } from '../model/finding.js';
import type { Subject } from '../model/subject.js';
import type { ScannedFile } from './scan-tree.js';

export interface Inspection {
  findings: RawFinding[];
  scans: ScannedFile[];
  /** Not masked. */
  components: Component[];
}

/** The one set of checks, for a pack's source and for an archive. The scrub, from `startScan`, runs on other threads meanwhile. */
export async function inspect(
  subject: Subject,
  finishScan: () => Promise<ScannedFile[]>,
  policy: Omit<ReviewOptions, 'skillLicenses'> = { trustAuthorPolicy: true },
): Promise<Inspection> {
  const skills = discoverSkills(subject);
  const structure = await checkHermes(subject);
  const contracts = await checkContracts(subject, { skills });
  const licenses = await reviewLicenses(subject, { ...policy, skillLicenses: skillLicenses(skills) });
  const provenance = checkProvenance(subject);
  const scans = await finishScan();
  const findings = [structure, contracts, licenses.findings, provenance, ...scans.map((scan) => scan.findings)].flat();
  return { findings, scans, components: licenses.components };
}
