import { createHash } from 'node:crypto';
import { cycloneDxDocument, licenses, spdxDocument } from 'packwright';
import { expect, test } from 'vitest';
import { folder } from '../support/trees.ts';
import { FRUIT, MIT, vendored } from '../vendor/fixtures.ts';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

async function documents(root) {
  const result = await licenses(root);
  return { spdx: JSON.parse(spdxDocument(result)), cyclone: JSON.parse(cycloneDxDocument(result)) };
}

test('each component has a supplier, a version, a checksum and a relationship', async () => {
  const { root, source } = await vendored();
  const { spdx, cyclone } = await documents(root);
  const listing = Object.entries(FRUIT).map(([path, text]) => `${sha256(text)}  ${path}\n`);
  const checksum = sha256(listing.join(''));
  expect(spdx.packages).toMatchObject([
    { supplier: 'Organization: The Demo authors', versionInfo: '1.0.0', checksums: [{ algorithm: 'SHA256' }] },
    { supplier: 'Organization: Orchard Works', versionInfo: source.pin, checksums: [{ checksumValue: checksum }] },
  ]);
  expect(cyclone).toMatchObject({
    metadata: { timestamp: spdx.creationInfo.created, component: { supplier: { name: 'The Demo authors' } } },
    components: [{ supplier: { name: 'Orchard Works' }, version: source.pin, hashes: [{ content: checksum }] }],
    dependencies: [{ ref: 'component-0', dependsOn: ['component-1'] }, { ref: 'component-1' }],
  });
});

test.each([
  ['unlisted', 'You may share this on Tuesdays.\n'],
  ['altered', `${MIT}\nThe Software shall be used for good.\n`],
])('an %s licence is given in full', async (_, text) => {
  const { spdx, cyclone } = await documents(folder({ LICENSE: MIT, 'lib/LICENSE': text }));
  const [{ licenseId, extractedText }] = spdx.hasExtractedLicensingInfos;
  expect([spdx.packages[1].licenseDeclared, extractedText]).toEqual([licenseId, text]);
  expect(cyclone.components[0]).toMatchObject({
    version: expect.stringMatching(/^sha256:/),
    licenses: [{ license: { text: { content: text } } }],
  });
});
