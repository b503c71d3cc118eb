import { finding, type RawFinding } from '../../core/finding.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import type { PackRecord } from '../../core/record.js';
import { compareVersions } from '../../core/versions.js';
import type { Target } from '../../pack/open/target.js';
import { redactor } from '../../scrub/redactor.js';
import { type Changes, describeBehaviourChanges, describeContent } from '../diff/changes.js';
import { compareSubjects } from '../diff/compare.js';
import {
  type EarlierReleases,
  goodReleases,
  openFirst,
  releaseBefore,
  releasesOfVersion,
} from '../earlier-releases.js';

export type ReleaseStatus = 'new' | 'changed' | 'unchanged';

export interface PreviousComparison {
  status: ReleaseStatus;
  /** What changed since the earlier release, as the changeNote lists it. */
  comparison: { version: string; lines: string[]; behaviour: string[] } | undefined;
  findings: RawFinding[];
}

/** Compares a pack with its last release, and reports an error if the content changed but the version did not go up. */
export async function compareWithPrevious(
  releases: EarlierReleases,
  target: Target,
  record: PackRecord,
): Promise<PreviousComparison> {
  const earlier = await releaseBefore(releases, record.version);
  const same = await openFirst(releasesOfVersion(releases, record.version));
  const latest = same ?? earlier ?? (await openFirst(goodReleases(releases.all, record.version)));
  if (latest === undefined) return { status: 'new', comparison: undefined, findings: [] };
  const changes = compareSubjects(latest, target);
  const reused = changes.authoredContentChanged && compareVersions(record.version, latest.record.version) <= 0;
  const message = `the content differs from the released ${latest.record.version}, so the version must be higher than that`;
  const hint = `Raise \`version\` with \`pack bump\`, or in ${RECIPE_FILE}; the changes suggest a ${changes.suggestedBump} release.`;
  // The changeNote compares with the release before this version, so rebuilding a released version gives the same note.
  const baseline = earlier ?? latest;
  return {
    status: changes.files.length === 0 && !changes.authoredContentChanged ? 'unchanged' : 'changed',
    comparison: forChangeNote(
      baseline.record.version,
      baseline === latest ? changes : compareSubjects(baseline, target),
    ),
    findings: reused
      ? [finding('manifest/version-reused', RECIPE_FILE, { message, hint, line: target.recipeLine?.(['version']) })]
      : [],
  };
}

function forChangeNote(version: string, changes: Changes): PreviousComparison['comparison'] {
  const [lines, behaviour] = redactor().redact([
    describeContent(changes),
    describeBehaviourChanges(changes.behaviour),
  ] as const);
  return { version, behaviour, lines: lines.length > 0 ? lines : ['Nothing changed.'] };
}
