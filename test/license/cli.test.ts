import { describe, expect, test } from 'vitest';
import { pack, packJson } from '../support/cli.js';
import { demoPack, folder, RECIPE } from '../support/trees.js';
import { ccNotice, MIT } from './texts.js';

const FILES = {
  'pack.yaml': `${RECIPE}vendor:\n  - {path: skills/meals/tides, type: record, source: "a <b>|handout", license: CC-BY-4.0, copyright: Tidewater Labs}\n`,
  'skills/meals/tides/LICENSE': ccNotice(),
};
const document = (path, format) => pack(['licenses', path, '--format', format]).stdout;

test('text gives a row for each component, under either spelling', () => {
  const { status, stdout } = pack(['licences', demoPack(FILES)]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/ok +skills\/meals\/tides +CC-BY-4\.0 \(notice, not full text\) +2026 Tidewater Labs/);
  expect(stdout).toContain('credit the holder');
});

test('JSON gives null for a text that is no listed licence', () => {
  const { status, components } = packJson(['licenses', folder({ LICENSE: `${MIT}\nNo resale.` })]);
  expect(status).toBe(1);
  expect(components).toMatchObject([{ path: '.', license: null, resembles: 'MIT', source: null, verdict: 'error' }]);
});

describe('documents', () => {
  test.each(['cyclonedx', 'spdx', 'markdown'])('%s is the same for a pack and for its archive', (format) => {
    const { archive } = packJson(['build', demoPack(FILES), '--out', folder()]);
    expect(document(demoPack(FILES), format)).toContain('CC-BY-4.0');
    expect(document(archive.path, format)).toBe(document(demoPack(FILES), format));
  });

  test('CycloneDX has the pack as its subject', () => {
    expect(JSON.parse(document(demoPack(FILES), 'cyclonedx'))).toMatchObject({
      specVersion: '1.6',
      metadata: { component: { name: 'demo', version: '1.0.0', licenses: [{ license: { id: 'MIT' } }] } },
      components: [{ name: 'skills/meals/tides', licenses: [{ license: { id: 'CC-BY-4.0' } }] }],
    });
  });

  test('SPDX relates each package to the pack, and free text is no download location', () => {
    expect(JSON.parse(document(demoPack(FILES), 'spdx'))).toMatchObject({
      packages: [{ name: 'demo' }, { licenseConcluded: 'CC-BY-4.0', downloadLocation: 'NOASSERTION' }],
      relationships: [{ relationshipType: 'DESCRIBES' }, { relationshipType: 'CONTAINS' }],
    });
  });

  test('Markdown keeps input as text', () =>
    expect(document(demoPack(FILES), 'markdown')).toContain('a &lt;b&gt;\\|handout'));

  test('the exit status is the verdict', () => {
    const { status, stdout } = pack(['licenses', folder({ LICENSE: 'You may not share this.' }), '--format', 'spdx']);
    expect([status, JSON.parse(stdout).packages[0].licenseConcluded]).toEqual([1, 'NOASSERTION']);
  });
});
