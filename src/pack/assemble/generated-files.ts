import { isUtf8 } from 'node:buffer';
import { finding, type RawFinding } from '../../core/finding.js';
import { RECIPE_FILE, type Recipe } from '../../core/recipe.js';
import type { GeneratedPart, PackRecord } from '../../core/record.js';
import type { Subject } from '../../core/subject.js';
import { type PackFile, textFile } from '../../core/tree.js';
import { REUSE_PATH } from '../terms/annotations.js';
import { DISTRIBUTION_PATH, distributionFile } from './distribution.js';
import { defaultLicense, licenseRider, ownLicense } from './license-file.js';
import { defaultReadme, packRecordSection, README_PATH, recordOffsets } from './readme.js';
import { render } from './render.js';

interface Written {
  files: PackFile[];
  findings: RawFinding[];
}

export interface Generated extends Written {
  parts: GeneratedPart[];
}

/**
 * Produces the SOUL, README, LICENSE, REUSE.toml and distribution.yaml that ship. If the author wrote one of these
 * files, the build only appends to it.
 */
export function generatedFiles(
  authored: Subject,
  record: PackRecord,
  soul: Recipe['soul'],
  annotations: string | undefined,
): Generated {
  const license = shippedLicense(authored, record);
  const readme = shippedReadme(authored, record, license.files[0]?.path);
  const renderedSoul = shippedSoul(authored, soul);
  const reuse = shippedAnnotations(authored, annotations);
  const files = [
    ...license.files,
    ...reuse.files,
    ...readme.files,
    textFile(DISTRIBUTION_PATH, distributionFile(record)),
  ];
  return {
    files: [...files, ...renderedSoul.files],
    // The SOUL is not listed as generated, because even one rendered from pack.yaml is the author's own words.
    parts: files.map(({ path }) => ({ path, authoredBytes: authored.tree.get(path)?.bytes.length ?? 0 })),
    findings: [license, readme, reuse, renderedSoul].flatMap(({ findings }) => findings),
  };
}

function shippedSoul({ tree }: Subject, soul: Recipe['soul']): Written {
  if (soul === undefined) return { files: [], findings: [] };
  if (!tree.get('SOUL.md')) return { files: [textFile('SOUL.md', render('SOUL.md', soul))], findings: [] };
  const message = `both SOUL.md and "soul" in ${RECIPE_FILE} give the SOUL`;
  return { files: [], findings: [finding('source/conflict', 'SOUL.md', { message })] };
}

function shippedLicense({ tree, recipeLine }: Subject, record: PackRecord): Written {
  const license = ownLicense(tree) ?? defaultLicense(record);
  if (license) return withSection(license, licenseRider(record));
  const missing = finding('source/missing-license-text', RECIPE_FILE, { line: recipeLine?.(['license']) });
  return { files: [], findings: tree.files.some(({ path }) => /^LICEN[SC]E/.test(path)) ? [] : [missing] };
}

function shippedAnnotations({ tree }: Subject, section: string | undefined): Written {
  if (section === undefined) return { files: [], findings: [] };
  return withSection(tree.get(REUSE_PATH) ?? textFile(REUSE_PATH, 'version = 1\n'), section);
}

function shippedReadme(authored: Subject, record: PackRecord, licensePath: string | undefined): Written {
  const readme = authored.tree.get(README_PATH) ?? textFile(README_PATH, defaultReadme(authored, record));
  const written = withSection(readme, packRecordSection(record, licensePath));
  if (recordOffsets(authored.tree.text(README_PATH) ?? '').length > 0)
    written.findings.push(finding('source/second-record', README_PATH));
  return written;
}

function withSection(file: PackFile, section: string | undefined): Written {
  if (section === undefined) return { files: [file], findings: [] };
  const gap = file.bytes.at(-1) === 0x0a ? '\n' : '\n\n';
  return {
    files: [{ ...file, bytes: Buffer.concat([file.bytes, Buffer.from(gap + section)]) }],
    findings: isUtf8(file.bytes) ? [] : [finding('source/not-utf8', file.path)],
  };
}
