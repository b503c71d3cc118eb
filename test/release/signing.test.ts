import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { verify } from 'packwright';
import { beforeAll, expect, test } from 'vitest';
import { built, saved } from '../archive/support.js';
import { codes, pack, packJson } from '../support/cli.js';
import { newKey } from '../support/keys.js';
import { demoPack, folder } from '../support/trees.js';

const SIGNER = 'release@example.org';
let key = '';
let archive = '';

function signers(keyPath, options = '') {
  return saved(`# who may release\n${SIGNER} ${options} ${readFileSync(`${keyPath}.pub`)}`, 'allowed_signers');
}

beforeAll(() => {
  key = newKey().path;
  archive = built({}, ['--sign', key]);
});

test('a signed archive verifies, and the verdict names the signer', () => {
  const { status, stdout } = pack(['verify', archive, '--signers', signers(key)]);
  expect(status).toBe(0);
  expect(stdout).toContain(SIGNER);
});

test('a key that is listed for git first still signs for packs, under that line’s name', async () => {
  const line = (name, namespace) => `${name} namespaces="${namespace}" ${readFileSync(`${key}.pub`)}`;
  const allowed = saved(line('commits@example.org', 'git') + line(SIGNER, 'packwright'), 'signers');
  expect(await verify(archive, { signers: allowed })).toMatchObject({ ok: true, signer: SIGNER });
});

test('ssh-keygen alone can check the signature', () => {
  const args = ['-Y', 'verify', '-f', signers(key), '-I', SIGNER, '-n', 'packwright', '-s', `${archive}.sig`];
  expect(String(execFileSync('ssh-keygen', args, { input: readFileSync(archive) }))).toContain('Good "packwright"');
});

test('signing leaves the archive as it was, and works with other key types', async () => {
  const other = newKey(SIGNER, 'ecdsa').path;
  const signed = built({}, ['--sign', other]);
  expect(readFileSync(signed)).toEqual(readFileSync(built()));
  expect(await verify(signed, { signers: signers(other) })).toMatchObject({ ok: true, signer: SIGNER });
});

test('a signature counts for nothing without --signers', async () => {
  expect((await verify(archive)).basis).not.toContain('signature');
});

function copyWith(bytes, sign) {
  const path = saved(bytes);
  sign(path);
  return path;
}
const ownSignature = (path) => copyFileSync(`${archive}.sig`, `${path}.sig`);
const gitSignature = (path) => execFileSync('ssh-keygen', ['-q', '-Y', 'sign', '-n', 'git', '-f', key, path]);

test.each([
  ['no signature', 'signature/missing', () => [saved(readFileSync(archive)), signers(key)]],
  [
    'other bytes',
    'signature/invalid',
    () => [copyWith(gzipSync(gunzipSync(readFileSync(archive))), ownSignature), signers(key)],
  ],
  ['another purpose', 'signature/invalid', () => [copyWith(readFileSync(archive), gitSignature), signers(key)]],
  [
    'an empty .sig',
    'signature/invalid',
    () => [copyWith(readFileSync(archive), (path) => writeFileSync(`${path}.sig`, '')), signers(key)],
  ],
  ['another key', 'signature/unknown-signer', () => [archive, signers(newKey().path)]],
  ['an empty signers file', 'signature/unknown-signer', () => [archive, saved('', 'signers')]],
  ['an expired key', 'signature/unknown-signer', () => [archive, signers(key, 'valid-before="20010101"')]],
  ['a key allowed for git only', 'signature/unknown-signer', () => [archive, signers(key, 'namespaces="git"')]],
])('%s gives %s', async (_, code, arrange) => {
  const [path, allowed] = arrange();
  const result = await verify(path, { signers: allowed });
  expect([result.ok, codes(result, 'error')]).toEqual([false, [code]]);
  expect(result.basis).not.toContain('signature');
});

test('unpack writes nothing for a signer who is not allowed', () => {
  const to = join(folder(), 'out');
  expect(packJson(['unpack', archive, '--to', to, '--signers', signers(newKey().path)]).status).toBe(1);
  expect(existsSync(to)).toBe(false);
});

test('a public key given as the signers file is explained', () => {
  const { status, stderr } = pack(['verify', archive, '--signers', `${key}.pub`]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('not an allowed-signers file')]);
});

test('without ssh-keygen nothing passes and nothing is written', () => {
  const [out, env] = [folder(), { PATH: folder() }];
  for (const args of [
    ['verify', archive, '--signers', signers(key)],
    ['build', demoPack(), '--out', out, '--sign', key],
  ]) {
    const { status, stderr } = pack(args, { env });
    expect([status, stderr]).toEqual([2, expect.stringContaining('ssh-keygen was not found')]);
  }
  expect(readdirSync(out)).toEqual([]);
});

test('a file that is no key fails the build, which leaves nothing', () => {
  const out = folder();
  const { status, stderr } = pack(['build', demoPack(), '--out', out, '--sign', saved('words', 'key')]);
  expect([status, stderr]).toEqual([2, expect.stringContaining('could not sign')]);
  expect(readdirSync(out)).toEqual([]);
});

test('build --all says which archives it signed', () => {
  const cwd = folder();
  pack(['init', 'demo'], { cwd });
  expect(pack(['build', '--all'], { cwd }).stdout).not.toContain('signed');
  expect(pack(['build', '--all', '--sign', key], { cwd }).stdout).toContain('demo-0.1.0.tgz (signed)');
});

test.each(['', '/'])('the signature of the folder "files%s" is asked for, and found, as files.sig', async (ending) => {
  const to = join(folder(), 'files');
  expect(pack(['unpack', archive, '--to', to]).status).toBe(0);
  const check = () => verify(to + ending, { signers: signers(key) });
  expect((await check()).findings).toMatchObject([
    { code: 'signature/missing', hint: expect.stringContaining('beside the folder as files.sig.') },
  ]);
  ownSignature(to);
  expect((await check()).basis).toContain('signature');
});
