import { readArchive } from '../../archive/read.js';
import { answerKey, type RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import type { PackFile } from '../../core/tree.js';
import { openTest, type Waiver } from '../../core/waivers.js';
import { readManifest } from '../../pack/manifest.js';
import { type Target, withRecord } from '../../pack/open/target.js';
import { isBuiltArchive } from '../../pack/outputs.js';
import { scanTree } from '../scan-tree.js';

/**
 * Drops the findings in built archives that `verify` would not report. A folder of packs often holds their archives
 * too. The scrub reads each as a plain container and ignores its manifest, which has the author's answers and says
 * whose addresses are public.
 */
export async function withoutAnsweredInArchives(
  target: Target,
  findings: readonly RawFinding[],
): Promise<RawFinding[]> {
  if (target.kind !== 'folder') return [...findings];
  const isOpen = openTest(target.waivers, true);
  const answered = new Set<RawFinding>();
  for (const [path, own] of groupBy(findings.filter(isOpen), ({ path }) => path)) {
    const file = target.tree.get(path);
    const isAnswered = file && isBuiltArchive(file.bytes) ? await answeredTest(file, target) : undefined;
    for (const found of own) if (isAnswered?.(found)) answered.add(found);
  }
  return findings.filter((found) => !answered.has(found));
}

/**
 * Scans an archive with its own manifest, and makes a test for whether its answers or waivers settle a finding. Returns
 * undefined for an archive that is not an intact release.
 */
async function answeredTest(file: PackFile, target: Target): Promise<((found: RawFinding) => boolean) | undefined> {
  const { tree, readable, headerText, findings: damage } = await readArchive(file.bytes);
  const { manifest } = readManifest(tree);
  if (!readable || damage.length > 0 || headerText !== '' || manifest === undefined) return undefined;
  // Anyone can write a waiver into an archive, so one counts only if a pack in the folder has it too.
  const trusted = new Set(target.waivers.map(keyOf));
  const waived = manifest.waivers.filter((waiver) => trusted.has(keyOf(waiver)));
  const waivers = [...waived, ...(manifest.answers ?? [])];
  const scans = await scanTree(tree, withRecord(target, manifest, tree).context, waivers);
  const isOpenInside = (found: RawFinding): boolean => openByAnswers(found) && openByWaivers(found);
  const [openByAnswers, openByWaivers] = [openTest(waivers, false), openTest(waived, true)];
  const open = new Set(scans.flatMap((scan) => scan.findings.filter(isOpenInside).map(({ digest }) => digest)));
  const waivedDigests = new Set(waived.map(({ digest }) => digest));
  return ({ digest, topic }) =>
    digest !== undefined && !open.has(digest) && (topic !== undefined || waivedDigests.has(digest));
}

function keyOf({ rule, digest }: Waiver): string {
  return answerKey(rule, digest);
}
