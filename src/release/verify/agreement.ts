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

/** The checks judge the manifest, but Hermes reads distribution.yaml and people the README, so all three must agree. */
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

/** Release 0.1.0 wrote "unmodified" wherever the author had not said otherwise. */
function firstWording(record: VendoredRecord): ThirdPartyWording {
  return { ...thirdPartyWording(record), state: record.modified === undefined ? 'unmodified' : 'modified' };
}

function overstated({ vendored }: Manifest): RawFinding[] {
  const message = 'it was recorded, not compared with an upstream, whatever the README and LICENSE say of it';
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
  if (manifest.tool.version === '0.1.0' && isWorded(firstWording)) return overstated(manifest);
  const message = `the "Pack record" is ${start === undefined ? 'missing' : 'not the one that the manifest gives'}`;
  if (manifest.tool.version === TOOL.version && start !== undefined)
    return [finding('manifest/contradicted', README_PATH, { message })];
  const hint = 'Go by MANIFEST.json. Another version of the tool may word the record otherwise.';
  return [finding('manifest/contradicted', README_PATH, { message, hint, severity: 'warning' })];
}
