import { isDeepStrictEqual } from 'node:util';
import { finding, type RawFinding } from '../../core/finding.js';
import type { Manifest, VendoredRecord } from '../../core/record.js';
import { TOOL } from '../../core/tool.js';
import type { FileTree } from '../../core/tree.js';
import { isMapping, readYaml } from '../../core/yaml.js';
import { declaredState, NOT_COMPARED } from '../../license/provenance-files.js';
import { DISTRIBUTION_PATH, distributionFile } from '../../pack/assemble/distribution.js';
import { ownLicense } from '../../pack/assemble/license-file.js';
import { packRecordSection, README_PATH, recordOffsets } from '../../pack/assemble/readme.js';
import { type ThirdPartyWording, thirdPartyWording } from '../../pack/assemble/third-party.js';

/**
 * Checks that distribution.yaml and the README say the same as the manifest. `verify` checks the manifest, but Hermes
 * reads distribution.yaml and people read the README, so a difference could hide something from the checks.
 */
export function checkAgreement(manifest: Manifest, tree: FileTree): RawFinding[] {
  return [...checkDistribution(manifest, tree.text(DISTRIBUTION_PATH) ?? ''), ...checkReadme(manifest, tree)];
}

function checkDistribution(manifest: Manifest, shipped: string): RawFinding[] {
  const expected = distributionFile(manifest);
  if (shipped === expected) return [];
  const [ours, theirs] = [settingsOf(expected), settingsOf(shipped)];
  const differing = Object.keys(ours).filter((key) => !isDeepStrictEqual(ours[key], theirs[key]));
  if (Object.keys(theirs).some((key) => !Object.hasOwn(ours, key))) differing.push('settings that the manifest lacks');
  const message = `what Hermes would install differs from the manifest in: ${differing.join(', ')}`;
  return differing.length === 0 ? [] : [finding('manifest/contradicted', DISTRIBUTION_PATH, { message })];
}

/** How version 0.1.0 of this tool described vendored files: "unmodified", unless the author had said otherwise. */
function wordingOfFirstRelease(record: VendoredRecord): ThirdPartyWording {
  return { ...thirdPartyWording(record), state: record.modified === undefined ? 'unmodified' : 'modified' };
}

function notComparedNotes({ vendored }: Manifest): RawFinding[] {
  const message = 'this folder was recorded, not compared with an upstream, whatever the README and LICENSE say of it';
  return vendored
    .filter((record) => declaredState(record) === NOT_COMPARED)
    .map(({ path }) => finding('provenance/not-compared', path, { message, severity: 'note' }));
}

function settingsOf(text: string): Record<string, unknown> {
  const { value } = readYaml(text);
  return isMapping(value) ? value : {};
}

function checkReadme(manifest: Manifest, tree: FileTree): RawFinding[] {
  const readme = tree.text(README_PATH) ?? '';
  const start = recordOffsets(readme).at(-1);
  const isWorded = (wording: typeof thirdPartyWording): boolean =>
    start !== undefined && readme.startsWith(packRecordSection(manifest, ownLicense(tree)?.path, wording), start);
  if (isWorded(thirdPartyWording)) return [];
  if (manifest.tool.version === '0.1.0' && isWorded(wordingOfFirstRelease)) return notComparedNotes(manifest);
  const message = `the README's "Pack record" section ${start === undefined ? 'is missing' : 'does not match the manifest'}`;
  if (manifest.tool.version === TOOL.version && start !== undefined)
    return [finding('manifest/contradicted', README_PATH, { message })];
  const hint = 'Rely on MANIFEST.json. Another version of this tool may have worded that section differently.';
  return [finding('manifest/contradicted', README_PATH, { message, hint, severity: 'warning' })];
}
