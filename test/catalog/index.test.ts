import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { catalogStats, compareComponents, indexCatalog, relatedComponents } from 'packwright';
import { describe, expect, test } from 'vitest';
import { codes, pack, packJson } from '../support/cli.js';
import { fakeToken } from '../support/random.js';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.js';
import { catalogOf, FULL_RECORD, markdown, newDatabase, RELEASE_FILES, skills } from './support.js';

const entryOf = async (id, db) => (await compareComponents([id], { db })).components[0];

describe('what is indexed', () => {
  test('all six types, and nothing that only belongs to one', async () => {
    const { db } = await catalogOf({
      'agents/critic.md': markdown({ name: 'critic', description: 'Reads drafts.', tools: 'Read, Grep' }),
      'agents/README.md': 'About these agents.',
      'commands/git/undo.md': '# Undo\n\nTakes back the\nlast commit.\n\nMore.',
      'scripts/tidy.py': '#!/usr/bin/env python3\n"""Sorts imports.\n\nDetails."""\n',
      'hooks/guard.sh': '#!/bin/sh\nset -e\n# Blocks pushes\n# on Fridays.\nexit 0\n',
      'workflows/ops/nightly.yaml': 'name: Nightly\ndescription: Rotates logs.\n',
      'skills/food/menu/SKILL.md': skill('meals'),
      'skills/food/menu/scripts/shop.py': '"""Part of the skill."""',
      'skills/food/menu/references/component.yaml': FULL_RECORD,
      'web/src/hooks/useMenu.ts': '// A React hook.',
      'node_modules/x/agents/stray.md': 'Not ours.',
    });
    const { components } = await compareComponents(['critic', 'undo', 'tidy', 'guard', 'nightly', 'meals'], { db });
    expect(components.map(({ type, description }) => [type, description])).toEqual([
      ['agent', 'Reads drafts.'],
      ['command', 'Takes back the last commit.'],
      ['script', 'Sorts imports.'],
      ['hook', 'Blocks pushes on Fridays.'],
      ['workflow', 'Rotates logs.'],
      ['skill', 'Use when planning meals.'],
    ]);
    expect(components[0].agent_extensions.tools).toEqual(['Read', 'Grep']);
    expect(components[5].category).toBe('food');
    expect((await catalogStats({ db })).components).toBe(6);
  });

  test.each([
    ['front matter', {}],
    ['a file beside it', { 'agents/release-panel.md': 'Meets.', 'agents/release-panel.component.yaml': FULL_RECORD }],
    ['a file that names it', { 'agents/release-panel.md': 'Meets.', 'records/panel.yml': FULL_RECORD }],
  ])('a full record in %s', async (_, files) => {
    const { db, indexed } = await catalogOf({ ...RELEASE_FILES, ...files });
    expect(indexed).toMatchObject({ findings: [], components: 4 });
    expect(await entryOf('release-panel', db)).toMatchObject({
      name: 'Release Panel',
      path: 'agents/release-panel.md',
      triggers: { urgency: 'scheduled' },
      interface: { inputs: { optional: [{ name: 'quorum', default: 0.5 }] } },
      use_cases: [{ configuration: { quorum: 1 } }],
    });
  });

  test.each([
    ['plain', (text) => text],
    ['BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ])('guidance in %s prose', async (_, encode) => {
    const body = `## When to Use\n- A **form** must be\n  filled\n\n\`\`\`\n# not a heading\n\`\`\`\n**Don't use for:**\n- Scans\n## Steps\n- Open it\n## When NOT to use\n1. Slides\n`;
    const text = markdown({ name: 'pdf', description: 'Edits PDFs. Do NOT use for spreadsheets.' }, body);
    const { db } = await catalogOf({ 'pdf/SKILL.md': encode(text) });
    expect((await entryOf('pdf', db)).triggers).toEqual({
      use_when: ['A form must be filled'],
      avoid_when: ['spreadsheets.', 'Scans', 'Slides'],
    });
  });

  test('broken front matter is a warning, and the prose still counts', async () => {
    const { indexed, ids } = await catalogOf({ 'kiln/SKILL.md': '---\nname: [\n---\nFires pottery.\n' });
    expect([indexed.ok, codes(indexed)]).toEqual([true, ['component/unreadable']]);
    expect(await ids('pottery')).toEqual(['kiln']);
  });

  test.each([
    ['name: Clay&Fire\ndescription: Fires things: pottery, tiles', 'Clay&Fire'],
    ['description: "Fires\n  pottery\nname: "Clay"', 'Clay'],
    ['name: clay\r\ndescription: @home: fires\r\ntags: [pottery]', 'clay'],
    ['name: 2048\ndescription: Fires pottery', '2048'],
  ])('a skill keeps its name and its words in %j', async (frontMatter, id) => {
    const { ids } = await catalogOf({ 'skills/kiln/SKILL.md': `---\n${frontMatter}\n---\n` });
    expect(await ids('pottery')).toEqual([id]);
  });

  test('a secret reaches neither the database nor the output', async () => {
    const token = fakeToken();
    const { db } = await catalogOf(skills({ leaky: `Deploys ${'x '.repeat(45)}${token}` }));
    const part = token.slice(4, 12);
    expect(readFileSync(db, 'latin1').toLowerCase()).not.toContain(part.toLowerCase());
    const { stdout } = pack(['catalog', 'search', 'deploy', '--db', db]);
    expect(stdout).toContain('leaky');
    expect(stdout + pack(['catalog', 'related', token, '--db', db]).stdout).not.toContain(part);
  });
});

describe('re-indexing', () => {
  test('follows additions, edits and removals', async () => {
    const { root, db, ids } = await catalogOf(skills({ a: 'Brews tea.', b: 'Bakes bread.', c: 'Churns butter.' }));
    expect(await indexCatalog(root, { db })).toMatchObject({ added: 0, updated: 0, removed: 0, unchanged: 3 });
    writeTree(root, skills({ a: 'Brews coffee.', d: 'Dries herbs.' }));
    rmSync(join(root, 'skills/b'), { recursive: true });
    expect(await indexCatalog(root, { db })).toMatchObject({ added: 1, updated: 1, removed: 1, unchanged: 1 });
    expect([await ids('tea bread'), await ids('coffee')]).toEqual([[], ['a']]);
    expect(await ids('', { match: 'tea OR bread OR coffee' })).toEqual(['a']);
  });

  test('other sources stay unless pruned', async () => {
    const { db } = await catalogOf(skills({ a: 'Brews tea.' }));
    const other = folder(skills({ b: 'Bakes bread.' }));
    expect((await indexCatalog(other, { db })).components).toBe(2);
    expect(await indexCatalog(other, { db, prune: true })).toMatchObject({ components: 1, removed: 1 });
  });

  test('of two skills with one name the latest indexed is offered, and the other returns when it goes', async () => {
    const { db } = await catalogOf(skills({ a: 'Brews tea.' }));
    expect(codes(await indexCatalog(folder(skills({ a: 'Brews tea.' })), { db }))).toEqual([]);
    const other = folder(skills({ a: 'Brews coffee.' }));
    expect(codes(await indexCatalog(other, { db }))).toContain('component/duplicate-id');
    expect((await entryOf('a', db)).description).toBe('Brews coffee.');
    rmSync(join(other, 'skills'), { recursive: true });
    await indexCatalog(other, { db });
    expect((await entryOf('a', db)).description).toBe('Brews tea.');
  });

  test('a pack, then its archives: a new version replaces the old, and a damaged one changes nothing', async () => {
    const [root, out, db] = [demoPack(), folder(), newDatabase()];
    expect(await indexCatalog(root, { db: newDatabase() })).toMatchObject({ ok: true, components: 1 });
    const first = packJson(['build', root, '--out', out]).archive.path;
    const next = demoPack({
      'pack.yaml': RECIPE.replace('1.0.0', '2.0.0'),
      'skills/meals/SKILL.md': null,
      'skills/menus/SKILL.md': skill('menus'),
    });
    const second = packJson(['build', next, '--out', out]).archive.path;
    await indexCatalog(first, { db });
    expect(await indexCatalog(second, { db })).toMatchObject({ ok: true, components: 1, added: 1, removed: 1 });
    writeFileSync(second, readFileSync(second).subarray(0, 300));
    expect(await indexCatalog(second, { db, prune: true })).toMatchObject({ ok: false, components: 1, removed: 0 });
  });
});

describe('relationships', () => {
  test('are seen from both ends', async () => {
    const { db } = await catalogOf(RELEASE_FILES);
    const related = async (id) =>
      (await relatedComponents(id, { db })).related.map((link) => `${link.relation} ${link.id}`);
    expect(await related('release-panel')).toEqual([
      'depends_on notes',
      'invoked_by ship',
      'complements notes',
      'alternatives solo-release',
    ]);
    expect(await related('notes')).toEqual(['required_by release-panel', 'complements release-panel']);
    expect(await related('ship')).toEqual(['invokes release-panel']);
  });

  test('a dangling one is a finding on every run, until its target is indexed', async () => {
    const { root, db, indexed } = await catalogOf({ ...RELEASE_FILES, 'commands/ship.md': null });
    const dangling = [{ code: 'component/dangling-relationship', path: 'agents/release-panel.md' }];
    expect(indexed.findings).toMatchObject([{ ...dangling[0], line: 30 }]);
    expect(await indexCatalog(root, { db, strict: true })).toMatchObject({ ok: false, findings: dangling });
    expect((await relatedComponents('release-panel', { db })).findings).toMatchObject(dangling);
    await indexCatalog(folder({ 'commands/ship.md': 'Ships.' }), { db });
    expect((await indexCatalog(root, { db })).findings).toEqual([]);
  });

  test('compare shows when to use which', async () => {
    const { db } = await catalogOf(RELEASE_FILES);
    const { stdout } = pack(['catalog', 'compare', 'release-panel', 'solo-release', '--db', db]);
    expect(stdout).toMatch(/Use when +several teams must agree\n +Avoid when +a hotfix is urgent/);
    expect(stdout).toMatch(/Needs +candidate/);
    expect(stdout).toContain('alternative solo-release (One person decides)');
    const slip = packJson(['catalog', 'compare', 'notes', 'solo-relase', '--db', db]);
    expect([slip.status, codes(slip)]).toEqual([1, ['component/unknown-id']]);
    expect(slip.findings[0].message).toContain('did you mean "solo-release"');
  });
});
