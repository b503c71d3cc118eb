import { discoverSkills } from '../../hermes/skills.js';
import { kindOf } from '../../host/files.js';
import type { RawFinding } from '../../model/finding.js';
import { conclude } from '../../model/outcome.js';
import type { FileTree } from '../../model/tree.js';
import type { Target } from '../target-context.js';
import type { Draft } from './draft.js';
import type { BuildOptions, BuildResult } from './result.js';

/** The result so far, with the findings of the steps that followed the draft. */
export function verdictOn(draft: Draft, later: readonly RawFinding[], options: BuildOptions): BuildResult {
  const { target, tree, findings, path, previous } = draft;
  const result = resultOf(target, tree, findings.concat(later), options);
  const olderArchive = !result.ok && kindOf(path) === 'file' ? target.mask(path) : undefined;
  return { ...result, status: previous?.status, olderArchive };
}

export function resultOf(
  target: Target,
  tree: FileTree,
  findings: RawFinding[],
  { strict }: BuildOptions,
): BuildResult {
  const { record, mask } = target;
  const outcome = conclude(findings, { ...target, strict });
  // Each name that ships was scrubbed, so after a clean scrub none needs the mask.
  const flagged = findings.some(({ code }) => /^(?:secret|identity)\//.test(code));
  return {
    ...outcome,
    name: mask(target.name),
    version: record ? mask(record.version) : null,
    sample: target.source?.sample ?? false,
    archive: null,
    changeNote: null,
    included: tree.files.map(({ path }) => (flagged ? mask(path) : path)),
    leftOut: target.leftOut.map(({ path, reason }) => ({ path: mask(path), reason })),
    skills: discoverSkills(target).length,
    thirdParty: record?.vendored.map(({ path, license }) => ({ path: mask(path), license: license ?? null })) ?? [],
    privateListUsed: target.privateListUsed,
  };
}
