import { folderOf } from '../../core/paths.js';
import type { PackRecord } from '../../core/record.js';
import { archiveName } from '../../core/release-names.js';
import { skillFiles } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { markdownCode, markdownText } from '../../core/text.js';
import { render } from './render.js';
import { thirdPartyWording } from './third-party.js';

export const README_PATH = 'README.md';

/** Where each "Pack record" heading of a README starts. */
export function recordOffsets(readme: string): number[] {
  return [...readme.matchAll(/^#{1,6} +Pack record[ \t]*$/gim)].map(({ index }) => index);
}

/** Generates a README for a pack that has none. */
export function defaultReadme(subject: Subject, record: PackRecord): string {
  const skills = skillFiles(subject).map(({ path }) => markdownCode(`${folderOf(path)}/`));
  return render('README.md', {
    name: record.name,
    description: markdownText(record.description),
    archiveName: archiveName(record),
    skills,
    hasSkills: skills.length > 0,
    variables: record.env.map(({ name, description = '', required }) => ({
      name,
      description: markdownText(description),
      optional: required === false,
    })),
    hasVariables: record.env.length > 0,
    hasConfigTemplate: subject.tree.get('config/config.template.yaml') !== undefined,
  });
}

/**
 * The "Pack record" section that the build appends to the README. It repeats what the manifest declares. `licenseFile`
 * is only shown to the reader, so "LICENSE*" stands in when no file is known. `wording` gives the phrases that describe
 * each vendored folder.
 */
export function packRecordSection(record: PackRecord, licenseFile = 'LICENSE*', wording = thirdPartyWording): string {
  const classification = (['skills', 'domains'] as const)
    .map((kind) => ({ kind, names: (record.classification?.[kind] ?? []).map(markdownCode).join(', ') }))
    .filter(({ names }) => names !== '');
  return render('pack-record.md', {
    name: record.name,
    version: record.version,
    released: record.released,
    authors: markdownText(record.authors.join(', ')),
    hermes: record.hermes && markdownCode(record.hermes),
    classification,
    classified: classification.length > 0,
    license: markdownText(record.license),
    licenseFile: markdownCode(licenseFile),
    thirdParty: record.vendored.map(wording),
    hasThirdParty: record.vendored.length > 0,
  });
}
