import { TOOL } from '../../core/tool.js';
import { documentTime } from '../../host/environment.js';
import type { Component, LicensesResult } from '../component.js';
import { addressOf, contentUuid, packageUrl, versionOf } from './identifiers.js';
import { licenseLabel, pinLabel, stateLabel } from './wording.js';

const UNSTATED = 'NOASSERTION';
const DOCUMENT = 'SPDXRef-DOCUMENT';

/** An SPDX 2.3 document, as JSON, with one package for each component. */
export function spdxDocument({ name, version, released, components }: LicensesResult): string {
  const own = { name, versionInfo: version ?? undefined };
  const content = {
    name: version === null ? name : `${name}-${version}`,
    creationInfo: { created: documentTime(released ?? undefined), creators: [`Tool: ${TOOL.name}-${TOOL.version}`] },
    packages: components.map((component, index) => ({ ...packageOf(component, index), ...(index === 0 && own) })),
    hasExtractedLicensingInfos: referencesIn(components),
    relationships: components.map((_, index) => ({
      spdxElementId: index === 0 ? DOCUMENT : idOf(0),
      relationshipType: index === 0 ? 'DESCRIBES' : 'CONTAINS',
      relatedSpdxElement: idOf(index),
    })),
  };
  const heading = {
    spdxVersion: 'SPDX-2.3',
    dataLicense: 'CC0-1.0',
    SPDXID: DOCUMENT,
    documentNamespace: `urn:uuid:${contentUuid(content)}`,
  };
  return `${JSON.stringify({ ...heading, ...content }, null, 2)}\n`;
}

function idOf(index: number): string {
  return `SPDXRef-Package-${index}`;
}

function packageOf(component: Component, index: number): object {
  const purl = packageUrl(component);
  return {
    SPDXID: idOf(index),
    name: component.path,
    versionInfo: versionOf(component),
    downloadLocation: locationOf(component),
    filesAnalyzed: false,
    licenseConcluded: component.license ?? UNSTATED,
    licenseDeclared: component.declared ?? component.license ?? UNSTATED,
    licenseComments: component.basis === 'text' ? undefined : licenseLabel(component),
    copyrightText: component.copyright ?? UNSTATED,
    sourceInfo: [component.source, pinLabel(component), stateLabel(component)].filter(Boolean).join(', ') || undefined,
    externalRefs: purl && [{ referenceCategory: 'PACKAGE-MANAGER', referenceType: 'purl', referenceLocator: purl }],
  };
}

function locationOf(component: Component): string {
  const address = component.kind === 'vendored' ? addressOf(component) : undefined;
  if (address === undefined) return UNSTATED;
  if (component.sourceType !== 'git') return address;
  return `${address.startsWith('git:') ? '' : 'git+'}${address}@${encodeURIComponent(component.pin ?? '')}`;
}

/** The format wants an entry for every LicenseRef that an expression uses. */
function referencesIn(components: readonly Component[]): object[] | undefined {
  const entries = new Map<string, object>();
  for (const { license, declared, licenseFiles } of components) {
    const extractedText = licenseFiles.length > 0 ? `See ${licenseFiles.join(', ')}.` : 'No text was found.';
    for (const licenseId of `${license} ${declared}`.match(/LicenseRef-[A-Za-z\d.-]+/g) ?? [])
      entries.set(licenseId, { licenseId, name: UNSTATED, extractedText });
  }
  return entries.size === 0 ? undefined : [...entries.values()];
}
