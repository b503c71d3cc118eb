import { TOOL } from '../../core/tool.js';
import type { Component, LicensesResult } from '../component.js';
import { traitsOf } from '../traits.js';
import { addressOf, contentUuid, packageUrl, versionOf } from './identifiers.js';
import { licenseLabel } from './wording.js';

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
  return {
    type: component.kind === 'font' || component.kind === 'file' ? 'file' : 'library',
    'bom-ref': `component-${index}`,
    name: component.path,
    version: versionOf(component),
    licenses: licensesOf(component),
    copyright: component.copyright ?? undefined,
    purl: packageUrl(component),
    externalReferences: url && [{ type: component.sourceType === 'git' ? 'vcs' : 'distribution', url }],
    properties: (['basis', 'source', 'ref', 'pin', 'modified', 'verdict'] as const)
      .filter((key) => component[key] !== null)
      .map((key) => ({ name: `${TOOL.name}:${key}`, value: String(component[key]) })),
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
