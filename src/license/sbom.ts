import { sha256 } from '../core/bytes.js';
import { TOOL } from '../core/tool.js';
import { documentTime } from '../host/environment.js';
import { type Component, type LicensesResult, licenseLabel, pinLabel, stateLabel } from './component.js';
import { traitsOf } from './traits.js';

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

/** A CycloneDX 1.6 bill of materials, as JSON. It has no timestamp, which the format leaves optional. */
export function cycloneDxDocument({ name, version, components }: LicensesResult): string {
  const [root, ...others] = components.map(entryOf);
  const content = {
    metadata: {
      tools: { components: [{ type: 'application', ...TOOL }] },
      component: { ...root, type: 'application', name, version: version ?? undefined },
    },
    components: others,
  };
  const heading = {
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    serialNumber: `urn:uuid:${contentUuid(content)}`,
    version: 1,
  };
  return `${JSON.stringify({ ...heading, ...content }, null, 2)}\n`;
}

function entryOf(component: Component, index: number): object {
  const url = addressOf(component);
  const facts = { ...component, state: stateLabel(component) || null };
  return {
    type: component.kind === 'font' || component.kind === 'file' ? 'file' : 'library',
    'bom-ref': `component-${index}`,
    name: component.path,
    version: versionOf(component),
    licenses: licensesOf(component),
    copyright: component.copyright ?? undefined,
    purl: packageUrl(component),
    externalReferences: url && [{ type: component.sourceType === 'git' ? 'vcs' : 'distribution', url }],
    properties: (['basis', 'source', 'ref', 'pin', 'modified', 'state', 'verdict'] as const)
      .filter((key) => facts[key] !== null)
      .map((key) => ({ name: `${TOOL.name}:${key}`, value: String(facts[key]) })),
  };
}

/** The schema lists the ids of its own day, so a rare one goes as an expression, which it does not restrict. */
function licensesOf(component: Component): object[] | undefined {
  const { license, basis } = component;
  if (license === null) return basis === 'none' ? undefined : [{ license: { name: licenseLabel(component) } }];
  return /^[\w.-]+$/.test(license) && traitsOf(license).known
    ? [{ license: { id: license } }]
    : [{ expression: license }];
}

/** A UUID (version 8) that depends on the content alone, so that a document is reproducible. */
function contentUuid(content: unknown): string {
  const hex = sha256(JSON.stringify(content));
  return [hex.slice(0, 8), hex.slice(8, 12), `8${hex.slice(13, 16)}`, `8${hex.slice(17, 20)}`, hex.slice(20, 32)].join(
    '-',
  );
}

/** A source can be free text or a local path, which neither format takes as an address. */
function addressOf({ source }: Component): string | undefined {
  return source !== null && /^(?:https?|git|ssh):\/\/(?:[\w.~:/?@!$&'()*+,;=-]|%[\da-f]{2})+$/i.test(source)
    ? source
    : undefined;
}

/** The package URL of a vendored folder from GitHub or npm. */
function packageUrl({ kind, source, sourceType, pin, ref }: Component): string | undefined {
  if (kind !== 'vendored' || source === null) return undefined;
  const [, name, version = ref] = /^npm:((?:@[\w.-]+\/)?[\w.-]+)(?:@([\w.+-]+))?$/.exec(source) ?? [];
  if (name !== undefined)
    return `pkg:npm/${name.replace('@', '%40')}${version ? `@${encodeURIComponent(version)}` : ''}`;
  const repository = /^https:\/\/github\.com\/([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(source)?.[1];
  return repository && sourceType === 'git' && pin
    ? `pkg:github/${repository.toLowerCase()}@${encodeURIComponent(pin)}`
    : undefined;
}

/** For git this is the commit, because a label proves nothing. */
function versionOf({ kind, ref, pin, sourceType }: Component): string | undefined {
  return kind === 'vendored' ? ((sourceType === 'git' ? pin : ref) ?? undefined) : undefined;
}
