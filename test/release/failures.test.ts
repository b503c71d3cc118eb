import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build } from 'packwright';
import { describe, expect, test } from 'vitest';
import { buildDemo, builtDemo, repacked, sha256, withFault } from '../support/builds.ts';
import { codes, PACK, pack, packJson } from '../support/cli.ts';
import { needsPosix } from '../support/posix.js';
import { fakeToken } from '../support/random.ts';
import { demoPack, folder, RECIPE, skill } from '../support/trees.ts';
import { emptyRemote, urlOf } from './remotes.js';

const OUTPUTS = ['demo-1.0.0.changenote.md', 'demo-1.0.0.tgz', 'demo-1.0.0.tgz.sha256'];
const variant = (body) => ({ 'skills/meals/SKILL.md': skill('meals', body) });

/** The archive is there, and whatever companions lie beside it describe it. */
function expectSound(out) {
  const path = join(out, 'demo-1.0.0.tgz');
  const digest = sha256(readFileSync(path));
  for (const companion of [join(out, OUTPUTS[0]), `${path}.sha256`].filter(existsSync))
    expect(readFileSync(companion, 'utf8')).toContain(digest);
  return digest;
}

/** This file takes the place of the archive that the CLI has just written, before it is read back. */
const readingBack = (path) =>
  withFault(
    `const stat = fs.statSync; fs.statSync = (p, o) => { if (/\\.tgz\\.[^.]*\\.tmp$/.test(p)) fs.copyFileSync(${JSON.stringify(path)}, p); return stat(p, o); };`,
  );

describe('a failed build', () => {
  test('with a planted token writes nothing and leaves the source alone', () => {
    const script = `curl -H "X: ${fakeToken()}"\n`;
    const root = demoPack({ 'skills/meals/run.sh': script });
    const before = readdirSync(root, { recursive: true });
    const { status, stdout } = pack(['build', '.'], { cwd: root });
    expect([status, stdout]).toEqual([1, expect.stringContaining('skills/meals/run.sh:1:')]);
    expect(stdout).not.toContain(fakeToken().slice(4));
    expect(readdirSync(root, { recursive: true })).toEqual(before);
    expect(readFileSync(join(root, 'skills/meals/run.sh'), 'utf8')).toBe(script);
  });

  test('says that an older archive is still there', async () => {
    const out = folder();
    const { archive } = await builtDemo({}, { out });
    expect(pack(['build', demoPack(variant(fakeToken())), '--out', out]).stdout).toContain(
      `${archive.path} is still there from an earlier build`,
    );
    expect(expectSound(out)).toBe(archive.sha256);
  });

  test('does not call the release that --previous names a leftover', async () => {
    const out = folder();
    const { archive } = await builtDemo({}, { out });
    const edited = demoPack({ 'SOUL.md': 'You bake.\n' });
    for (const previous of [archive.path, out]) {
      const { stdout } = pack(['build', edited, '--out', out, '--previous', previous]);
      expect(stdout).toContain('manifest/version-reused');
      expect(stdout).not.toContain('still there');
    }
    const elsewhere = pack(['build', demoPack(variant(fakeToken())), '--out', out, '--previous', urlOf(emptyRemote())]);
    expect(elsewhere.stdout).toContain('still there');
  });

  test('masks a secret in the name of a file that ships or is left out', async () => {
    const result = await buildDemo({ [`skills/meals/${fakeToken()}/a.md`]: 'x', [`${fakeToken('other')}.txt`]: 'x' });
    expect(result.ok).toBe(false);
    for (const token of [fakeToken(), fakeToken('other')]) expect(JSON.stringify(result)).not.toContain(token.slice(4));
  });

  test('is what a secret in a generated file gives', async () => {
    const result = await buildDemo({ 'pack.yaml': RECIPE.replace('Plans meals', fakeToken()) });
    const tokens = result.findings.filter(({ code }) => code === 'secret/token');
    expect(tokens.map(({ path }) => path)).toEqual(['MANIFEST.json', 'README.md', 'distribution.yaml']);
  });

  test('is what other bytes between the two passes give', async () => {
    const other = await builtDemo(variant('List eight dinners.'));
    const out = folder();
    const result = packJson(['build', demoPack(), '--out', out], readingBack(other.archive.path));
    expect(result.findings).toContainEqual(
      expect.objectContaining({ code: 'manifest/passes-differ', path: 'skills/meals/SKILL.md' }),
    );
    expect([result.status, readdirSync(out)]).toEqual([1, []]);
  });

  test('shows that the second pass scans for itself', async () => {
    const leaky = repacked((await builtDemo()).archive.path, (root) =>
      writeFileSync(join(root, 'SOUL.md'), fakeToken()),
    );
    const result = packJson(['build', demoPack(), '--out', folder()], readingBack(leaky));
    expect(codes(result).some((code) => code.startsWith('secret/'))).toBe(true);
  });

  test.each([1, 2, 3])('on a disk that fills at file %i exits 2 and keeps the older release', async (file) => {
    const out = folder();
    const { archive } = await builtDemo({}, { out });
    const full = withFault(`let opened = 0; const open = fs.openSync, write = fs.writeFileSync;
      fs.openSync = (p, flags, ...rest) => { if (flags === 'wx') opened++; return open(p, flags, ...rest); };
      fs.writeFileSync = (...args) => { if (opened >= ${file}) throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' }); write(...args); };`);
    const { status, stderr } = pack(['build', demoPack(variant('New.')), '--out', out], full);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^pack: .*no space left/)]);
    expect([readdirSync(out), expectSound(out)]).toEqual([OUTPUTS, archive.sha256]);
  });
});

describe('the output folder', () => {
  test('is sound after a kill at each rename, and clean after the next build', async () => {
    needsPosix();
    const earlier = folder();
    const old = await builtDemo({}, { out: earlier });
    writeFileSync(`${old.archive.path}.sig`, 'for the old bytes');
    const root = demoPack(variant('New.'));
    const states = new Set();
    for (let step = 1, status = null; status !== 0; step++) {
      const out = folder();
      cpSync(earlier, out, { recursive: true });
      const kill = withFault(`let left = ${step}; const rename = fs.renameSync;
        fs.renameSync = (...args) => { if (--left === 0) process.kill(process.pid, 'SIGKILL'); rename(...args); };`);
      ({ status } = pack(['build', root, '--out', out], kill));
      const state = expectSound(out);
      states.add(state);
      if (existsSync(join(out, 'demo-1.0.0.tgz.sig'))) expect(state).toBe(old.archive.sha256);
      await build(root, { out });
      expect(readdirSync(out)).toEqual(OUTPUTS);
    }
    expect(states.size).toBe(2);
  });

  test('is sound after slow builds at once', async () => {
    const out = folder();
    const slow = withFault(
      'const rename = fs.renameSync; fs.renameSync = (...args) => { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random() * 150); rename(...args); };',
    );
    const run = (body) =>
      promisify(execFile)(PACK[0], [...PACK.slice(1), 'build', demoPack(variant(body)), '--out', out], {
        env: { ...process.env, ...slow.env },
      });
    await Promise.all(['One.', 'Two.', 'Three.', 'Four.'].map(run));
    expectSound(out);
    expect(readdirSync(out)).toEqual(OUTPUTS);
  });

  test('reports replacing different bytes, and only those', async () => {
    const out = folder();
    const first = await builtDemo({}, { out });
    expect((await builtDemo({}, { out })).replaced).toBeUndefined();
    expect((await builtDemo(variant('New.'), { out })).replaced).toBe(first.archive.sha256);
  });
});
