import { sha256 } from '../core/bytes.js';
import { TOOL } from '../core/tool.js';
import { documentTime } from '../host/environment.js';
import { type Component, holderLabel, type LicensesResult, licenseLabel, pinLabel, stateLabel } from './component.js';
import { traitsOf } from './traits.js';

const UNSTATED = 'NOASSERTION';
const DOCUMENT = 'SPDXRef-DOCUMENT';

/** A component with the name, version and supplier that a software bill of materials (SBOM) needs for each entry. */
interface Item extends Component {
  name: string;
  version: string | undefined;
  supplier: string | undefined;
}

/** Lists the pack first. A component that has no record of its own gets the pack's authors and version. */
function itemsOf({ name, version, authors, components }: LicensesResult): Item[] {
  const root = components[0]?.kind === 'root' ? components[0] : undefined;
  const publisher = authors.join(', ') || (root && holderOf(root));
  return components.map((component) => ({
    ...component,
    name: component === root ? name : component.path,
    version: (component.sourceType ? versionOf(component) : version) ?? digestVersion(component),
    supplier: component === root ? publisher : (holderOf(component) ?? component.source ?? publisher),
  }));
}

function holderOf(component: Component): string | undefined {
  return holderLabel(component).replace(/(?<=^|; )(?:\d{4}(?: ?[-–] ?(?:\d{2,4}|present))?[, ]+)+/gi, '') || undefined;
}

/** Content that has no version is identified by its hash. */
function digestVersion({ sha256: digest }: Component): string | undefined {
  return digest && `sha256:${digest.slice(0, 12)}`;
}

/** An SPDX 2.3 document, as JSON, with one package for each component. */
export function spdxDocument(result: LicensesResult): string {
  const { name, version, released } = result;
  const components = itemsOf(result);
  const content = {
    name: version === null ? name : `${name}-${version}`,
    creationInfo: { created: documentTime(released ?? undefined), creators: [`Tool: ${TOOL.name}-${TOOL.version}`] },
    packages: components.map((item, index) => ({ ...packageOf(item, index), ...(index === 0 && { name }) })),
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

function packageOf(component: Item, index: number): object {
  const purl = packageUrl(component);
  return {
    SPDXID: idOf(index),
    name: component.name,
    versionInfo: component.version,
    supplier: component.supplier ? `Organization: ${component.supplier}` : UNSTATED,
    checksums: component.sha256 && [{ algorithm: 'SHA256', checksumValue: component.sha256 }],
    downloadLocation: locationOf(component),
    filesAnalyzed: false,
    licenseConcluded: component.license ?? UNSTATED,
    licenseDeclared: declaredIn(component) ?? UNSTATED,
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

/**
 * The declared licence. Unlisted terms with no id get one made from their hash, so that the document can include their
 * text.
 */
function declaredIn({ license, declared, unlistedText }: Component): string | null {
  const expression = declared ?? license;
  return unlistedText === undefined || expression?.includes('LicenseRef-')
    ? expression
    : `LicenseRef-${sha256(unlistedText).slice(0, 12)}`;
}

/** SPDX requires one entry for every LicenseRef that an expression uses. */
function referencesIn(components: readonly Component[]): object[] | undefined {
  const texts = new Map<string, Set<string>>();
  for (const component of components) {
    for (const id of `${component.license} ${declaredIn(component)}`.match(/LicenseRef-[A-Za-z\d.-]+/g) ?? [])
      texts.set(id, (texts.get(id) ?? new Set<string>()).add(component.unlistedText ?? ''));
  }
  const entries = [...texts].map(([licenseId, found]) => ({
    licenseId,
    name: UNSTATED,
    extractedText: [...found].filter(Boolean).join('\n') || 'No text was found.',
  }));
  return entries.length === 0 ? undefined : entries;
}

/** A CycloneDX 1.6 bill of materials, as JSON. */
export function cycloneDxDocument(result: LicensesResult): string {
  const items = itemsOf(result);
  const [root, ...others] = items.map(entryOf);
  const references = items.map((_, index) => referenceOf(index));
  const content = {
    metadata: {
      timestamp: documentTime(result.released ?? undefined),
      authors: [{ name: `${TOOL.name} ${TOOL.version}` }],
      tools: { components: [{ type: 'application', ...TOOL }] },
      component: { ...root, type: 'application', name: result.name },
    },
    components: others,
    dependencies: references.map((ref, index) => ({ ref, dependsOn: index === 0 ? references.slice(1) : [] })),
  };
  const heading = {
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    serialNumber: `urn:uuid:${contentUuid(content)}`,
    version: 1,
  };
  return `${JSON.stringify({ ...heading, ...content }, null, 2)}\n`;
}

function referenceOf(index: number): string {
  return `component-${index}`;
}

function entryOf(component: Item, index: number): object {
  const url = addressOf(component);
  const facts = { ...component, state: stateLabel(component) || null };
  return {
    type: component.kind === 'font' || component.kind === 'file' ? 'file' : 'library',
    'bom-ref': referenceOf(index),
    name: component.name,
    version: component.version,
    supplier: component.supplier && { name: component.supplier },
    hashes: component.sha256 && [{ alg: 'SHA-256', content: component.sha256 }],
    licenses: licensesOf(component),
    copyright: component.copyright ?? undefined,
    purl: packageUrl(component),
    externalReferences: url && [{ type: component.sourceType === 'git' ? 'vcs' : 'distribution', url }],
    properties: (['basis', 'source', 'ref', 'pin', 'modified', 'state', 'verdict'] as const)
      .filter((key) => facts[key] !== null)
      .map((key) => ({ name: `${TOOL.name}:${key}`, value: String(facts[key]) })),
  };
}

/**
 * CycloneDX's schema accepts only the ids that existed when it was published. A rare id is therefore written as an
 * expression, which the schema does not restrict.
 */
function licensesOf(component: Component): object[] | undefined {
  const { license, basis, unlistedText } = component;
  if (unlistedText !== undefined)
    return [{ license: { name: licenseLabel(component), text: { contentType: 'text/plain', content: unlistedText } } }];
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

/** The version of a vendored component. For git it is the commit, because a tag or a branch can move. */
function versionOf({ source, ref, pin, sourceType }: Component): string | undefined {
  return (sourceType === 'git' ? pin : (/^npm:.+@(.+)$/.exec(source ?? '')?.[1] ?? ref)) ?? undefined;
}
