import { cpSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { build, checkFix, init, scrub, scrubFix, sync } from 'packwright';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { codes, pack, REPOSITORY } from '../support/cli.js';
import { needsPosix } from '../support/posix.js';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.js';
import { contents, copied, exists, hermesHash, PASSWORD, profile, read } from './support.js';

const STYLE = 'skills/writing/style';
const saying = (text) => ({ [`${STYLE}/SKILL.md`]: skill('style', text) });
const share = (root, location) =>
  writeTree(root, { 'pack.yaml': `${read(root, 'pack.yaml')}shared: [${JSON.stringify(location)}]\n` });

/** A pack made from a profile, after one of its skills was moved out to be shared. */
async function withShared(files = {}) {
  const { from, root } = await copied({ ...saying('Be clear.'), [`${STYLE}/old.md`]: 'Old.', ...files });
  const common = join(folder(), 'style');
  renameSync(join(root, STYLE), common);
  return { from, root: share(root, common), common };
}

describe('sync of a shared skill', () => {
  it('brings edits, new files and deletions into its own folder, and says where that is', async () => {
    const { from, root, common } = await withShared();
    expect(await sync(root, { from })).toMatchObject({ status: 'up-to-date', available: [], findings: [] });
    rmSync(join(writeTree(from, { ...saying('Be brief.'), [`${STYLE}/new/a.md`]: 'New.' }), STYLE, 'old.md'));
    expect(pack(['sync', root, '--from', from, '--dry-run']).stdout).toContain('skills/style is shared from');
    const { originals, shared } = await sync(root, { from });
    expect(contents(common)).toEqual({ 'SKILL.md': skill('style', 'Be brief.'), 'new/a.md': 'New.' });
    expect([shared.map(({ path }) => path), exists(root, 'skills/style')]).toEqual([['skills/style'], false]);
    expect(contents(originals)['skills/style/old.md']).toBe('Old.');
  });

  it("keeps another pack's edit, and stops at an edit on both sides", async () => {
    const { from, root, common } = await withShared();
    writeTree(common, { 'SKILL.md': skill('style', 'From elsewhere.'), 'pack.skill.yaml': 'waivers: []\n' });
    expect(await sync(root, { from })).toMatchObject({ status: 'up-to-date', kept: ['skills/style/SKILL.md'] });
    writeTree(from, saying('Be brief.'));
    expect((await sync(root, { from })).conflicts).toMatchObject([{ path: 'skills/style/SKILL.md' }]);
    await sync(root, { from, take: ['skills/style'] });
    expect([read(common, 'SKILL.md'), exists(common, 'pack.skill.yaml')]).toEqual([skill('style', 'Be brief.'), true]);
  });

  it("never copies one of the profile's credentials into it", async () => {
    const { from, root, common } = await withShared();
    writeTree(from, saying(`Log in with ${PASSWORD}.`));
    expect(codes(await sync(root, { from }))).toEqual(['secret/known-credential']);
    await sync(root, { from, fix: true });
    expect(read(common, 'SKILL.md')).toContain('Log in with YOUR_');
  });

  it("leaves every pack that shares it knowing the profile's credentials", async () => {
    const { from, root, common } = await withShared();
    const errors = async (pack) => codes(await build(pack, { dryRun: true }), 'error');
    writeTree(common, { 'pasted.md': `Log in with ${PASSWORD}.` });
    expect(await errors(root)).toEqual(['secret/known-credential']);
    await sync(root, { from });
    expect(await errors(share(demoPack(), common))).toEqual(['secret/known-credential']);
    rmSync(from, { recursive: true });
    expect(await errors(root)).toEqual([]);
  });

  it('writes nothing to it when the pack cannot be written', async () => {
    const { from, root, common } = await withShared();
    writeTree(root, { 'skills/food/meals/data': 'Mine.' });
    writeTree(from, { ...saying('Be brief.'), 'skills/food/meals/data/a.md': 'B' });
    await expect(sync(root, { from })).rejects.toThrow('another file or folder is already at');
    expect(read(common, 'SKILL.md')).toContain('Be clear.');
  });

  it('reports an edit to a skill that comes with the tool', async () => {
    const { from, root } = await copied();
    const own = 'skills/agent-reporting';
    cpSync(join(REPOSITORY, 'templates', own), join(from, own), { recursive: true });
    expect(codes(await sync(share(root, 'agent-reporting'), { from }), 'warning')).toEqual([]);
    writeTree(from, { [`${own}/SKILL.md`]: `${read(from, `${own}/SKILL.md`)}Mine.\n` });
    expect(codes(await sync(root, { from }), 'warning')).toEqual(['source/sync-not-copied']);
  });

  it("declares an edit to a third-party one in the skill's own recipe", async () => {
    const text = skill('style');
    const from = profile({
      'skills/style/SKILL.md': `${text}Mine.\n`,
      'skills/.bundled_manifest': `style:${hermesHash('md5', { 'SKILL.md': text })}`,
    });
    const common = join(folder({ 'style/SKILL.md': text }), 'style');
    await sync(share(demoPack(), common), { from, take: ['skills/style'] });
    expect(parse(read(common, 'pack.skill.yaml')).vendor).toMatchObject([{ path: '.', modified: expect.any(String) }]);
  });

  it('leaves the rest of a repository that is one skill alone', async () => {
    const root = folder({ 'SKILL.md': skill('style'), 'CLAUDE.md': 'For contributors.\n' });
    await init(root);
    await sync(root, { from: folder(saying('Be brief.')), take: ['skills/style'] });
    expect(read(root, 'SKILL.md')).toContain('Be brief.');
    expect([exists(root, 'pack.yaml'), exists(root, 'CLAUDE.md')]).toEqual([true, true]);
  });

  it('reports nothing if the profile links to it', async () => {
    needsPosix();
    const { from, root, common } = await withShared();
    rmSync(join(from, STYLE), { recursive: true });
    symlinkSync(common, join(from, STYLE));
    expect(await sync(root, { from })).toMatchObject({ status: 'up-to-date', findings: [] });
  });
});

describe('a fix of a shared skill', () => {
  it('edits its own folder, saves the original, and a later sync does not see it as a manual edit', async () => {
    const text = 'Read /home/ibrandt/notes.md today.';
    const { from, root, common } = await withShared(saying(text));
    await sync(root, { from });
    const { originals, ok } = await scrubFix(root);
    expect([ok, contents(originals)['skills/style/SKILL.md']]).toEqual([true, skill('style', text)]);
    writeTree(from, saying(`${text}\n\nBe brief.`));
    expect((await sync(root, { from })).status).toBe('updated');
    expect(read(common, 'SKILL.md')).toMatch(/user.* today.\n\nBe brief/);
  });

  it('renames a file in it, along with the links to that file', async () => {
    const { root, common } = await withShared({ ...saying('See [it](zorblax.md).'), [`${STYLE}/zorblax.md`]: 'A.' });
    await scrubFix(writeTree(root, { 'pack.private.yaml': 'rewrite: {zorblax: acme}\n' }));
    expect(contents(common)).toEqual({
      'SKILL.md': skill('style', 'See [it](acme.md).'),
      'acme.md': 'A.',
      'old.md': 'Old.',
    });
  });

  it('leaves it alone while its recipe has a fault', async () => {
    const { root, common } = await withShared(saying('Read /home/ibrandt/notes.md today.'));
    writeTree(common, { 'pack.skill.yaml': 'vendor: [{path: ., sorce: somewhere}]\n' });
    expect((await scrubFix(root)).changes).toEqual([]);
  });

  it('repairs it too', async () => {
    const { root, common } = await withShared(saying('Read ~/.hermes/skills/style/old.md.'));
    await checkFix(root);
    expect(read(common, 'SKILL.md')).toContain('{HERMES_SKILL_DIR}/old.md');
  });

  it('edits a repository that is one skill', async () => {
    const text = 'Run scripts/a.py, and read /home/ibrandt/notes.md.';
    const root = folder({ 'SKILL.md': skill('style', text), 'scripts/a.py': `# ${text}\n` });
    await init(root);
    expect((await scrubFix(root)).ok).toBe(true);
    expect(JSON.stringify(contents(root))).not.toContain('ibrandt');
  });

  it('leaves one that lies in a live profile alone', async () => {
    const location = join(profile(saying(`Log in with ${PASSWORD}.`)), STYLE);
    expect(await scrubFix(share(demoPack(), location))).toMatchObject({ ok: false, changes: [] });
  });
});

describe('a skill that lies in a profile', () => {
  const leaking = (files = {}) => join(profile({ ...saying(`Log in with ${PASSWORD}.`), ...files }), STYLE);
  const sharing = (location) => demoPack({ 'pack.yaml': `${RECIPE}shared: [${JSON.stringify(location)}]\n` });

  it.each([
    ['.env', {}],
    ['config.yaml', { '.env': null, 'config.yaml': `mcp_servers: {shop: {env: {SHOP: ${PASSWORD}}}}` }],
    ["a plugin's settings", { '.env': null, 'plugins/shop/shop.json': `{"password": "${PASSWORD}"}` }],
  ])('is built and scrubbed with the credentials in %s', async (_, files) => {
    const location = leaking(files);
    for (const result of [await build(sharing(location), { dryRun: true }), await scrub(location)]) {
      expect(codes(result, 'error')).toEqual(['secret/known-credential']);
      expect(JSON.stringify(result)).not.toContain(PASSWORD);
    }
  });

  it('is known through a link too', async () => {
    needsPosix();
    const link = join(folder(), 'style');
    symlinkSync(leaking(), link);
    expect(codes(await build(sharing(link), { dryRun: true }), 'error')).toEqual(['secret/known-credential']);
  });
});
