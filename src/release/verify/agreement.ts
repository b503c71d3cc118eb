import { isDeepStrictEqual } from 'node:util';
import { finding, type RawFinding } from '../../core/finding.js';
import type { Manifest } from '../../core/record.js';
import { TOOL } from '../../core/tool.js';
import type { FileTree } from '../../core/tree.js';
import { isMapping, readYaml } from '../../core/yaml.js';
import { DISTRIBUTION_PATH, distributionFile } from '../../pack/assemble/distribution.js';
import { ownLicense } from '../../pack/assemble/license-file.js';
import { packRecordSection, README_PATH, recordOffsets } from '../../pack/assemble/readme.js';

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

function settingsOf(text: string): Record<string, unknown> {
  const { value } = readYaml(text);
  return isMapping(value) ? value : {};
}

function checkReadme(manifest: Manifest, tree: FileTree): RawFinding[] {
  const readme = tree.text(README_PATH) ?? '';
  const start = recordOffsets(readme).at(-1);
  if (start !== undefined && readme.startsWith(packRecordSection(manifest, ownLicense(tree)?.path), start)) return [];
  const message = `the "Pack record" is ${start === undefined ? 'missing' : 'not the one that the manifest gives'}`;
  if (manifest.tool.version === TOOL.version && start !== undefined)
    return [finding('manifest/contradicted', README_PATH, { message })];
  const hint = 'Go by MANIFEST.json. Another version of the tool may word the record otherwise.';
  return [finding('manifest/contradicted', README_PATH, { message, hint, severity: 'warning' })];
}
