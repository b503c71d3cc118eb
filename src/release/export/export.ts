import { join } from 'node:path';
import { checkNames } from '../../archive/names.js';
import { zipTree } from '../../archive/write-zip.js';
import { sha256 } from '../../core/bytes.js';
import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { withFindings } from '../../core/outcome.js';
import { MANIFEST_PATH } from '../../core/record.js';
import { DEFAULT_OUTPUT } from '../../core/release-names.js';
import { discoverSkills } from '../../core/skills.js';
import { kindOf } from '../../host/files.js';
import { writeOutputs } from '../../pack/outputs.js';
import { redactor } from '../../scrub/redactor.js';
import { type Verification, type VerifyOptions, type VerifyResult, verifyArchive } from '../verify/verify.js';
import { type OasfRecord, oasfRecord } from './oasf.js';
import { skillBundler } from './skill.js';

export interface ExportOptions extends VerifyOptions {
  as: 'skills' | 'oasf';
  /**
   * For skills, the folder of the zips; `dist/<name>-<version>-skills` unless given.
   * For OASF, a file or an existing folder; without it the record is only returned.
   */
  out?: string;
}

export interface ExportedFile {
  path: string;
  sha256: string;
  bytes: number;
  /** The licence files that a skill's zip gained. */
  licenses?: string[];
}

export interface ExportResult extends VerifyResult {
  exported: ExportedFile[];
  record?: OasfRecord;
}

interface Prepared {
  outputs: { path: string; data: Buffer; licenses?: string[] }[];
  findings: RawFinding[];
  record?: OasfRecord;
}

/** Verifies an archive, then writes one zip for each skill, or its OASF record. */
export async function exportArchive(path: string, options: ExportOptions): Promise<ExportResult> {
  if (options.as !== 'skills' && options.as !== 'oasf') throw new PackError('usage', '--as takes skills or oasf');
  const verification = await verifyArchive(path, options);
  if (!verification.result.ok) return { ...verification.result, exported: [] };

  const { outputs, findings, record } = await (options.as === 'skills' ? skillZips : oasfDocument)(
    verification,
    options.out,
  );
  const result = withFindings(verification.result, findings, options);
  if (!result.ok) return { ...result, exported: [] };

  await writeOutputs(options.as === 'skills' ? 'skill zip' : 'OASF record', outputs);
  const exported = outputs.map(({ data, ...rest }) => ({
    ...rest,
    path: redactor().location(rest.path),
    sha256: sha256(data),
    bytes: data.length,
  }));
  return { ...result, exported, ...(record && { record }) };
}

function stem({ archive }: Verification): string {
  return archive.manifest ? `${archive.name}-${archive.manifest.version}` : archive.name;
}

async function skillZips(
  verification: Verification,
  out = join(DEFAULT_OUTPUT, `${stem(verification)}-skills`),
): Promise<Prepared> {
  if (kindOf(out) === 'file') throw new PackError('usage', `${out} is a file`, 'Give --out a folder for the zips.');
  const { archive, inspection } = verification;
  const bundles = await Promise.all(discoverSkills(archive).map(skillBundler(archive.tree, inspection.components)));
  if (bundles.length === 0) return { outputs: [], findings: [finding('skill/nothing-to-export', '')] };
  return {
    outputs: bundles.map(({ name, tree, added }) => ({
      path: join(out, `${name}.zip`),
      data: Buffer.from(zipTree(name, tree)),
      licenses: added,
    })),
    findings: [...checkNames(bundles.map(({ name }) => `${name}.zip`)), ...bundles.flatMap(({ findings }) => findings)],
  };
}

function oasfDocument(verification: Verification, out?: string): Prepared {
  const { manifest } = verification.archive;
  if (!manifest?.classification?.skills?.length)
    return { outputs: [], findings: [finding('classification/incomplete-record', MANIFEST_PATH)] };
  const record = oasfRecord(manifest, verification.result.archive.sha256);
  if (out === undefined) return { outputs: [], findings: [], record };
  const isFolder = kindOf(out) === 'folder' || /[/\\]$/.test(out);
  const path = isFolder ? join(out, `${stem(verification)}.oasf.json`) : out;
  return { outputs: [{ path, data: Buffer.from(`${JSON.stringify(record, null, 2)}\n`) }], findings: [], record };
}
