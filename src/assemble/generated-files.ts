import { isUtf8 } from 'node:buffer';
import { finding, type RawFinding } from '../model/finding.js';
import { RECIPE_FILE, type Recipe } from '../model/recipe.js';
import type { PackRecord } from '../model/record.js';
import type { Subject } from '../model/subject.js';
import { type PackFile, textFile } from '../model/tree.js';
import { distributionFile } from './distribution.js';
import { defaultLicense, licenseRider } from './license-file.js';
import { defaultReadme, packRecordSection } from './readme.js';
import { render } from './render.js';

const OWN_LICENSE = /^(?:LICEN[SC]E|COPYING)(?:\.md|\.txt)?$/i;

/** The SOUL, README, LICENSE and distribution.yaml as they ship. The author's own bytes are only ever added to. */
export async function generatedFiles(
  authored: Subject,
  record: PackRecord,
  soul: Recipe['soul'],
): Promise<{ files: PackFile[]; findings: RawFinding[] }> {
  const { tree } = authored;
  const files = [textFile('distribution.yaml', distributionFile(record))];
  const findings: RawFinding[] = [];
  const ship = (file: PackFile, section: string | undefined): void => {
    if (section !== undefined && !isUtf8(file.bytes)) findings.push(finding('source/not-utf8', file.path));
    files.push(section === undefined ? file : withSection(file, section));
  };

  if (soul && tree.get('SOUL.md')) {
    findings.push(
      finding('source/conflict', 'SOUL.md', { message: `both SOUL.md and "soul" in ${RECIPE_FILE} give the SOUL` }),
    );
  } else if (soul) files.push(textFile('SOUL.md', render('SOUL.md', soul)));

  const license = tree.files.find(({ path }) => OWN_LICENSE.test(path)) ?? (await generatedLicense(record));
  if (license) ship(license, licenseRider(record));
  else if (!tree.files.some(({ path }) => /^LICEN[SC]E/.test(path)))
    findings.push(finding('source/missing-license-text', RECIPE_FILE, { line: authored.recipeLine?.(['license']) }));

  const readme = tree.get('README.md') ?? textFile('README.md', defaultReadme(authored, record));
  if (/^#+ +Pack record\s*$/im.test(tree.text('README.md') ?? ''))
    findings.push(finding('source/second-record', 'README.md'));
  ship(readme, packRecordSection(record, license?.path ?? 'LICENSE*'));
  return { files, findings };
}

async function generatedLicense(record: PackRecord): Promise<PackFile | undefined> {
  const text = await defaultLicense(record);
  return text === undefined ? undefined : textFile('LICENSE', text);
}

function withSection(file: PackFile, section: string): PackFile {
  const gap = file.bytes.at(-1) === 0x0a ? '\n' : '\n\n';
  return { ...file, bytes: Buffer.concat([file.bytes, Buffer.from(gap + section)]) };
}
