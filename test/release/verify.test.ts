import { appendFileSync, chmodSync, copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { build, verify } from 'packwright';
import { beforeAll, describe, expect, test } from 'vitest';
import { builtDemo, repacked, sha256, shipped } from '../support/builds.ts';
import { codes, pack, packJson } from '../support/cli.ts';
import { needsPosix } from '../support/posix.js';
import { fakeToken } from '../support/random.ts';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.ts';

let built = { archive: { path: '', sha256: '', bytes: 0, files: 0 }, changeNote: '' };
beforeAll(async () => {
  built = await builtDemo();
});

const noteFile = (text) => join(folder({ 'note.md': text }), 'note.md');
const editManifest = (edit) => (root) => {
  const manifest = JSON.parse(readFileSync(join(root, 'MANIFEST.json'), 'utf8'));
  edit(manifest);
  writeFileSync(join(root, 'MANIFEST.json'), JSON.stringify(manifest));
};
function recompressed() {
  const path = join(folder(), 'demo-1.0.0.tgz');
  writeFileSync(path, gzipSync(gunzipSync(readFileSync(built.archive.path)), { level: 9 }));
  return path;
}

describe('against the manifest', () => {
  test('an untouched archive is self-consistent only, whatever lies beside it', () => {
    const { status, stdout } = pack(['verify', built.archive.path]);
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/checked against +its own manifest \(self-consistent only\)/),
    ]);
  });

  test.each([
    ['manifest/changed-file', 'SOUL.md', (root) => appendFileSync(join(root, 'SOUL.md'), 'More.')],
    ['manifest/unlisted-file', 'skills/meals/extra.md', (root) => writeTree(root, { 'skills/meals/extra.md': 'x' })],
    ['manifest/missing-file', 'README.md', (root) => rmSync(join(root, 'README.md'))],
    ['manifest/changed-mode', 'SOUL.md', (root) => chmodSync(join(root, 'SOUL.md'), 0o755)],
    ['manifest/missing', 'MANIFEST.json', (root) => rmSync(join(root, 'MANIFEST.json'))],
    ['manifest/invalid', 'MANIFEST.json', (root) => writeTree(root, { 'MANIFEST.json': '{' })],
    ['manifest/invalid', 'MANIFEST.json', (root) => writeTree(root, { 'MANIFEST.json': 'null' })],
    ['manifest/invalid', 'MANIFEST.json', editManifest((manifest) => Object.assign(manifest, { vendored: [{}] }))],
    [
      'manifest/newer-format',
      'MANIFEST.json',
      editManifest((manifest) => Object.assign(manifest, { formatVersion: 3 })),
    ],
    [
      'manifest/invalid',
      'MANIFEST.json',
      editManifest((manifest) => Object.assign(manifest, { classification: { skills: Array(1001).fill('x') } })),
    ],
    ['manifest/wrong-folder', '.', editManifest((manifest) => Object.assign(manifest, { name: 'other' }))],
  ])('%s names %s', async (code, path, edit) => {
    if (code === 'manifest/changed-mode') needsPosix();
    const result = await verify(repacked(built.archive.path, edit));
    expect(result.findings).toContainEqual(expect.objectContaining({ code, path, severity: 'error' }));
    expect([result.ok, result.basis]).toEqual([false, []]);
  });

  test('a name that was decomposed in repacking is one warning, and its content is still compared', async () => {
    const path = 'skills/meals/crêpes.md';
    const { archive } = await builtDemo({ [path]: 'Flour.\n' });
    const decompose = (root) => renameSync(join(root, path), join(root, path.normalize('NFD')));
    const result = await verify(repacked(archive.path, decompose));
    expect(result.ok).toBe(true);
    expect(result.findings.filter((found) => found.path === path)).toMatchObject([{ code: 'archive/unicode-form' }]);
    const edited = repacked(archive.path, (root) => decompose(writeTree(root, { [path]: 'Sugar.\n' })));
    expect(codes(await verify(edited), 'error')).toEqual(['manifest/changed-file']);
  });

  test('a recompressed archive is still self-consistent, but is not the pinned one', async () => {
    const path = recompressed();
    expect(await verify(path)).toMatchObject({ ok: true, findings: [], basis: ['self-consistent'] });
    expect(codes(await verify(path, { changeNote: noteFile(built.changeNote) }), 'error')).toEqual([
      'manifest/recompressed',
    ]);
    writeFileSync(path.replace('.tgz', '.changenote.md'), built.changeNote);
    expect(await verify(path)).toMatchObject({
      ok: true,
      findings: [{ code: 'manifest/recompressed', severity: 'warning' }],
    });
  });

  test("with no manifest, only --foreign or the user's own pin lets it pass", async () => {
    const path = repacked(built.archive.path, (root) => rmSync(join(root, 'MANIFEST.json')));
    const digest = sha256(readFileSync(path));
    writeFileSync(path.replace('.tgz', '.changenote.md'), `sha256 ${digest}`);
    expect(codes(await verify(path), 'error')).toEqual(['manifest/missing']);
    expect(await verify(path, { foreign: true })).toMatchObject({ ok: true, basis: [] });
    expect(await verify(path, { sha256: digest })).toMatchObject({ ok: true, basis: ['sha256'] });
  });
});

describe('a manifest that was rewritten to match', () => {
  /** Edits one file, and gives the manifest its new hash. */
  const resealed = (path, edit, more = () => {}) =>
    repacked(built.archive.path, (root) => {
      const text = edit(readFileSync(join(root, path), 'utf8'));
      writeFileSync(join(root, path), text);
      editManifest((manifest) => {
        const entry = manifest.files.find((file) => file.path === path);
        Object.assign(entry, { size: Buffer.byteLength(text), sha256: sha256(text) });
        more(manifest);
      })(root);
    });

  test.each([
    ['distribution.yaml', (text) => text.replace('"demo"', '"work"')],
    ['distribution.yaml', (text) => `${text}env_requires: [{name: BANK_PIN}]\n`],
    ['README.md', (text) => text.replace('Licence: MIT', 'Licence: CC0-1.0')],
    ['README.md', (text) => `${text}\n## Pack record\n\n- Pack: other\n`],
  ])('cannot let %s say something else (%#)', async (path, edit) => {
    expect(await verify(resealed(path, edit))).toMatchObject({
      ok: false,
      basis: [],
      findings: [{ code: 'manifest/contradicted', path }],
    });
  });

  test('may spell the same settings otherwise, and another version of the tool may word the record otherwise', async () => {
    const respelled = resealed('distribution.yaml', (text) => text.replace('"demo"', 'demo # the profile'));
    expect(await verify(respelled)).toMatchObject({ ok: true, findings: [] });
    const newer = (manifest) => Object.assign(manifest.tool, { version: '99.0.0' });
    const reworded = resealed('README.md', (text) => text.replace('Authors', 'Written by'), newer);
    expect(await verify(reworded)).toMatchObject({ ok: true, findings: [{ severity: 'warning' }] });
  });

  test('is refused unparsed when it holds a million values', async () => {
    const bomb = editManifest((manifest) => Object.assign(manifest, { files: Array(1e6).fill([]) }));
    const { findings } = await verify(repacked(built.archive.path, bomb));
    expect(findings).toMatchObject([{ code: 'manifest/invalid', message: expect.stringContaining('more than') }]);
  });
});

test('says which folders it took for upstream’s', async () => {
  const { archive, thirdParty } = await build('sitebase', { out: folder() });
  expect((await verify(archive.path)).takenOnTrust).toEqual(thirdParty.map(({ path }) => path));
  expect(pack(['verify', archive.path]).stdout).toMatch(/on trust +1 folder .* not scrubbed for identities/);
});

describe('pins', () => {
  test('--sha256 takes a hash as tools print it', () => {
    const { path, sha256: digest } = built.archive;
    for (const typed of [digest.toUpperCase(), `sha256:${digest}`, `${digest}  demo-1.0.0.tgz`]) {
      expect(packJson(['verify', path, '--sha256', typed]).basis).toEqual(['self-consistent', 'sha256']);
    }
    expect(packJson(['verify', path, '--sha256', sha256('other')])).toMatchObject({
      status: 1,
      findings: [{ code: 'manifest/sha256' }],
    });
    expect(pack(['verify', path, '--sha256', digest.slice(0, 12)]).status).toBe(2);
    expect(pack(['verify', path, '--sha256', '']).status).toBe(2);
  });

  const grouped = (number) => number.toLocaleString('en-US');
  test.each([
    [true, () => built.changeNote],
    [true, () => `\ufeff${built.changeNote.replaceAll('\n', '\r\n')}`],
    [
      true,
      ({ sha256, bytes, files }) =>
        `Release 1.0.0 (3 files changed): SHA-256 ${sha256.toUpperCase()}, ${grouped(bytes)} bytes, ${files} files.`,
    ],
    [true, ({ sha256, bytes, files }) => `| sha256 | \`${sha256}\` |\n| **size** | ${bytes} |\n| files | ${files} |`],
    [true, ({ sha256 }) => `sha256=${sha256}, size: 2.1 KB`],
    [true, (archive) => `SOUL.md is ${sha256('You plan meals for a household.\n')}; the archive is ${archive.sha256}.`],
    [true, (archive) => `This replaces 0.9.0 (sha256 ${sha256('older')}). Its own sha256 is ${archive.sha256}.`],
    [true, ({ sha256 }) => `The archive was built today, with sha256 ${sha256}.`],
    [false, (archive) => `This replaces 1.0.0 (sha256 ${archive.sha256}). Its own sha256 is ${sha256('newer')}.`],
    [false, ({ sha256: old, bytes }) => `Previous: ${old}, ${bytes} bytes\nNow: ${sha256('newer')}, 9 bytes`],
    [false, () => built.changeNote.replace(/(?<=tar\): )\w+/, sha256('other'))],
    [false, () => 'A fine release.'],
    [false, ({ bytes, files }) => `${sha256('other')}, ${bytes} bytes, ${files} files`],
    [false, ({ sha256, bytes }) => `${sha256}, ${bytes + 1} bytes`],
    [false, ({ sha256, files }) => `${sha256}; file count: ${files + 1}`],
    [false, (archive) => `sha256 ${sha256('newer')} replaces ${archive.sha256}`],
    [false, (archive) => `${built.changeNote.replace(archive.sha256, sha256('other'))}\nWas ${archive.sha256}.`],
  ])('--change-note %#: holds is %s', async (holds, write) => {
    const result = await verify(built.archive.path, { changeNote: noteFile(write(built.archive)) });
    expect([result.ok, result.basis.includes('change-note')]).toEqual([holds, holds]);
  });

  test('a wrong changeNote beside the archive fails it, even without --change-note', async () => {
    const other = await builtDemo({ 'SOUL.md': 'You shop.\n' });
    copyFileSync(built.archive.path, other.archive.path);
    expect(codes(await verify(other.archive.path))).toEqual(['manifest/change-note']);
  });
});

describe('--source', () => {
  test('rebuilds, and names what differs', async () => {
    expect((await verify(built.archive.path, { source: demoPack() })).restsOn).toContain('rebuilt from source');
    const result = await verify(built.archive.path, { source: demoPack({ 'SOUL.md': 'You shop.\n' }) });
    expect(result).toMatchObject({ ok: false, findings: [{ code: 'manifest/rebuild-differs', path: 'SOUL.md' }] });
  });

  test('explains another tool version, and other compression', async () => {
    const older = repacked(
      built.archive.path,
      editManifest((manifest) => Object.assign(manifest.tool, { version: '0.0.1' })),
    );
    expect((await verify(older, { source: demoPack() })).findings).toMatchObject([
      { severity: 'error', message: expect.stringContaining('version 0.0.1') },
    ]);
    expect(await verify(recompressed(), { source: demoPack() })).toMatchObject({
      ok: true,
      findings: [{ code: 'manifest/recompressed' }],
    });
  });
});

test("an archive's waivers count only when the user says so or has rebuilt it", async () => {
  const root = demoPack({ 'skills/meals/SKILL.md': skill('meals', fakeToken()) });
  const [{ code }] = (await build(root, { dryRun: true })).findings;
  const waiver = (value) =>
    `  - {rule: ${code}, path: skills/meals/SKILL.md, digest: ${sha256(value).slice(0, 32)}, reason: Revoked sample.}\n`;
  writeTree(root, { 'pack.yaml': `${RECIPE}waivers:\n${waiver(fakeToken())}${waiver('gone')}` });
  const result = await build(root, { out: folder() });
  expect(codes(result)).toEqual(['source/stale-waiver']);
  expect(JSON.parse(shipped(result, 'MANIFEST.json')).waivers).toHaveLength(1);
  expect(result.changeNote).toContain('Revoked sample.');

  const { path, sha256: digest } = result.archive;
  expect(await verify(path, { sha256: digest })).toMatchObject({
    ok: false,
    waived: [],
    findings: [{ code, message: expect.stringContaining('Revoked sample.') }],
  });
  expect((await verify(path, { source: demoPack() })).waived).toEqual([]);
  for (const options of [{ acceptWaivers: true }, { source: root }])
    expect(await verify(path, options)).toMatchObject({ ok: true, waived: [{ code }] });
});

test('many archives give one object, and one bad archive fails the run', () => {
  const bad = repacked(built.archive.path, (root) => appendFileSync(join(root, 'SOUL.md'), 'More.'));
  const result = packJson(['verify', built.archive.path, bad, recompressed(), built.archive.path]);
  expect(result).toMatchObject({ status: 1, findings: [{ code: 'manifest/changed-file', within: bad }] });
  expect(result.archives.map(({ ok }) => ok)).toEqual([true, false, true, true]);
  const annotated = pack(['verify', built.archive.path, bad, '--format', 'github'], { cwd: folder() });
  expect(annotated.stdout).toContain(`::${bad}: `);
  expect(pack(['verify', built.archive.path, 'missing.tgz']).status).toBe(2);
});
