import { join } from 'node:path';
import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import type { PackRecord } from '../../core/record.js';
import { compareVersions } from '../../core/versions.js';
import { kindOf, listFolder } from '../../host/files.js';
import { openArchive } from '../../pack/open/archive.js';
import type { Target } from '../../pack/open/target.js';
import { redactor } from '../../scrub/redactor.js';
import { describeBehaviourChanges, describeContent } from '../diff/changes.js';
import { compareSubjects } from '../diff/compare.js';

export type ReleaseStatus = 'new' | 'changed' | 'unchanged';

export interface Succession {
  status: ReleaseStatus;
  /** For the changeNote. */
  comparison: { version: string; lines: string[]; behaviour: string[] } | undefined;
  findings: RawFinding[];
}

type Release = Target & { record: PackRecord };

/** Compares a pack with its last release: one archive, or the right one from a folder of them. */
export async function compareWithPrevious(previous: string, target: Target, record: PackRecord): Promise<Succession> {
  const { latest, earlier } =
    kindOf(previous) === 'folder' ? await releasesIn(previous, record) : await oneRelease(previous, record);
  if (latest === undefined) return { status: 'new', comparison: undefined, findings: [] };
  const changes = compareSubjects(latest, target);
  const reused = changes.authoredContentChanged && compareVersions(record.version, latest.record.version) <= 0;
  const message = `the content differs from the released ${latest.record.version}, so the version must be higher than that`;
  const hint = `Raise \`version\` in ${RECIPE_FILE}; the changes suggest a ${changes.suggestedBump} release.`;
  const baseline = earlier ?? latest;
  const noted = baseline === latest ? changes : compareSubjects(baseline, target);
  const [lines, behaviour] = redactor().redact([
    describeContent(noted),
    describeBehaviourChanges(noted.behaviour),
  ] as const);
  return {
    status: changes.files.length === 0 && !changes.authoredContentChanged ? 'unchanged' : 'changed',
    comparison: { version: baseline.record.version, behaviour, lines: lines.length > 0 ? lines : ['Nothing changed.'] },
    findings: reused
      ? [finding('manifest/version-reused', RECIPE_FILE, { message, hint, line: target.recipeLine?.(['version']) })]
      : [],
  };
}

interface Releases {
  /** This very version if it is out already, else the one that it follows. */
  latest?: Release | undefined;
  /** The one before, so that rebuilding a released version keeps its changeNote. */
  earlier?: Release | undefined;
}

async function openRelease(path: string): Promise<Release> {
  const archive = await openArchive(path);
  if (archive.readable && archive.record) return { ...archive, record: archive.record };
  throw new PackError(
    'invalid-input',
    `cannot compare with ${path}: ${archive.findings[0]?.message ?? 'it has no manifest'}`,
  );
}

async function oneRelease(path: string, { name }: PackRecord): Promise<Releases> {
  const latest = await openRelease(path);
  if (latest.record.name !== name)
    throw new PackError('invalid-input', `${path} is a release of ${latest.record.name}, not of ${name}`);
  return { latest };
}

async function releasesIn(folder: string, { name, version }: PackRecord): Promise<Releases> {
  const candidates = listFolder(folder)
    .filter((file) => file.startsWith(`${name}-`) && file.endsWith('.tgz'))
    .map((file) => ({ path: join(folder, file), version: file.slice(name.length + 1, -'.tgz'.length) }))
    .filter((candidate) => /^\d/.test(candidate.version))
    .sort((a, b) => compareVersions(b.version, a.version));
  // Another pack's name may start with ours, so only the manifest can tell.
  const first = async (order: (comparison: number) => boolean): Promise<Release | undefined> => {
    for (const { path } of candidates.filter((candidate) => order(compareVersions(candidate.version, version)))) {
      const release = await openRelease(path);
      if (release.record.name === name) return release;
    }
    return undefined;
  };
  const same = await first((comparison) => comparison === 0);
  const earlier = await first((comparison) => comparison < 0);
  return { latest: same ?? earlier ?? (await first((comparison) => comparison > 0)), earlier };
}
