import { join } from 'node:path';
import { checkNames } from '../../archive/names.js';
import { sha256 } from '../../core/bytes.js';
import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { conclude, withFindings } from '../../core/outcome.js';
import { MANIFEST_PATH } from '../../core/record.js';
import { DEFAULT_OUTPUT } from '../../core/release-names.js';
import { discoverSkills } from '../../core/skills.js';
import { didYouMean } from '../../core/suggest.js';
import { kindOf } from '../../host/files.js';
import { writeOutputs } from '../../pack/outputs.js';
import { redactor } from '../../scrub/redactor.js';
import { type Verification, type VerifyOptions, type VerifyResult, verifyRelease } from '../verify/verify.js';
import { type OasfRecord, oasfRecord } from './oasf.js';
import { portable, withDistinctNames } from './portable.js';
import { siteFaults } from './site-faults.js';
import type { SkillBundle } from './skill.js';
import { skillBundler } from './skill.js';
import { writeWellKnown } from './well-known.js';
import { zipsOf } from './zips.js';

export const EXPORT_FORMS = ['skills', 'well-known', 'oasf'] as const;

export interface ExportOptions extends VerifyOptions {
  as: (typeof EXPORT_FORMS)[number];
  /**
   * For `skills`, the folder for the zips. The default is `dist/<name>-<version>-skills`.
   * For `well-known`, the site's root. The default is `dist/<name>-<version>-site`.
   * For `oasf`, a file or an existing folder. By default the record is returned and not written.
   */
  out?: string;
  /** Exports only the skills with these names. */
  skill?: string[];
}

export interface ExportedFile {
  path: string;
  sha256: string;
  bytes: number;
  /** The licence files that were added to a skill's zip. */
  licenses?: string[];
}

export interface ExportResult extends VerifyResult {
  exported: ExportedFile[];
  record?: OasfRecord;
}

/** Verifies an archive, then writes one zip for each skill, a site's `.well-known/` folder, or its OASF record. */
export async function exportArchive(path: string, options: ExportOptions): Promise<ExportResult> {
  if (!EXPORT_FORMS.includes(options.as)) throw new PackError('usage', `--as takes ${EXPORT_FORMS.join(', ')}`);
  const verification = await verifyRelease(path, options);
  if (!verification.result.ok) return { ...verification.result, exported: [] };
  return { skills: exportZips, 'well-known': exportSite, oasf: exportRecord }[options.as](verification, options);
}

/** The zips are independent, so a skill that is refused does not stop the others from being written. */
async function exportZips(verification: Verification, options: ExportOptions): Promise<ExportResult> {
  const out = outputFolder(verification, options, 'skills');
  const bundles = withDistinctNames(bundlesOf(verification, options).map(portable));
  const passes = (findings: RawFinding[]): boolean => conclude(findings, options).ok;
  const accepted = bundles.filter(({ findings }) => passes(findings));
  const nameFaults = checkNames(accepted.map(({ name }) => `${name}.zip`));
  const written = passes(nameFaults) ? accepted : [];
  const zips = await zipsOf(written.map(({ name, tree }) => ({ top: name, tree })));
  const outputs = written.map(({ name, tree, added }) => ({
    path: join(out, `${name}.zip`),
    data: zips.get(tree) as Buffer,
    licenses: added,
  }));
  await writeOutputs('skill zip', outputs);
  const result = withFindings(verification.result, [...nameFaults, ...findingsOf(bundles)], options);
  return { ...result, exported: outputs.map((output) => exportedFile(output)) };
}

async function exportSite(verification: Verification, options: ExportOptions): Promise<ExportResult> {
  const out = outputFolder(verification, options, 'site');
  const bundles = bundlesOf(verification, options);
  const faults = [...checkNames(bundles.map(({ name }) => name)), ...bundles.flatMap(siteFaults)];
  const result = withFindings(verification.result, [...faults, ...findingsOf(bundles)], options);
  const files = result.ok ? await writeWellKnown(out, verification.archive.name, bundles) : [];
  const digests = scannedDigests(verification);
  const exported = files.map(({ path, bytes }) =>
    exportedFile({ path: join(out, path), data: bytes }, digests.get(bytes)),
  );
  return { ...result, exported };
}

/** The scrub has hashed each file of the pack already, and a site holds most of them unchanged. */
function scannedDigests({ archive, inspection }: Verification): Map<Buffer | undefined, string> {
  return new Map(inspection.scans.map((scan) => [archive.tree.get(scan.path)?.bytes, scan.sha256]));
}

async function exportRecord(verification: Verification, options: ExportOptions): Promise<ExportResult> {
  const { result, archive } = verification;
  if (!archive.manifest?.classification?.skills?.length) {
    const faults = [finding('classification/incomplete-record', MANIFEST_PATH)];
    return { ...withFindings(result, faults, options), exported: [] };
  }
  const record = oasfRecord(archive.manifest, result.archive.sha256);
  const { out } = options;
  if (out === undefined) return { ...result, exported: [], record };
  const isFolder = kindOf(out) === 'folder' || /[/\\]$/.test(out);
  const path = isFolder ? join(out, `${stem(verification)}.oasf.json`) : out;
  const output = { path, data: Buffer.from(`${JSON.stringify(record, null, 2)}\n`) };
  await writeOutputs('OASF record', [output]);
  return { ...result, exported: [exportedFile(output)], record };
}

function stem({ archive }: Verification): string {
  return archive.manifest ? `${archive.name}-${archive.manifest.version}` : archive.name;
}

function outputFolder(verification: Verification, options: ExportOptions, suffix: string): string {
  const { out = join(DEFAULT_OUTPUT, `${stem(verification)}-${suffix}`) } = options;
  if (kindOf(out) === 'file') throw new PackError('usage', `${out} is a file`, 'Give --out a folder.');
  return out;
}

function bundlesOf({ archive, inspection }: Verification, { skill: wanted }: ExportOptions): SkillBundle[] {
  const skills = discoverSkills(archive);
  const names = skills.map(({ name }) => name);
  const unknown = wanted?.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new PackError('not-found', `there is no skill named "${unknown}"${didYouMean(unknown, names)}`);
  const chosen = skills.filter(({ name }) => wanted?.includes(name) ?? true);
  return chosen.map(skillBundler(archive.tree, inspection.components));
}

function findingsOf(bundles: readonly SkillBundle[]): RawFinding[] {
  return bundles.length > 0 ? bundles.flatMap(({ findings }) => findings) : [finding('skill/nothing-to-export', '')];
}

interface Output {
  path: string;
  data: Buffer;
  licenses?: string[];
}

function exportedFile({ data, ...rest }: Output, digest: string = sha256(data)): ExportedFile {
  // A digest that we computed repeats no input, so the redactor need not scan thousands of them.
  return { ...rest, path: redactor().location(rest.path), sha256: redactor().clear(digest), bytes: data.length };
}
