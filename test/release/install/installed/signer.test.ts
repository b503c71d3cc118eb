import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, install, list, waive } from 'packwright';
import { beforeEach, expect, test } from 'vitest';
import { codes, pack } from '../../../support/cli.js';
import { newKey } from '../../../support/keys.js';
import { fakeToken } from '../../../support/random.js';
import { contents, demoPack, folder, RECIPE } from '../../../support/trees.js';
import { newHome } from '../support.js';
import { edition, profile, release, withOldRecord } from './support.js';

const yes = true;
const [ours, theirs] = [newKey(), newKey('other@example.org')];
const first = await release('1.0.0', { key: ours });
const second = await release('1.1.0', { key: ours });
const unsigned = await release('1.1.0');
const foreign = await release('1.1.0', { key: theirs });

beforeEach(() => void newHome());

test.each([
  ['with a signers file', () => install(first, { yes, signers: ours.signers })],
  ['without one', () => install(first, { yes })],
  ['by 0.2.0', () => install(first, { yes }).then(() => withOldRecord(profile()))],
])('a signed pack that was installed %s takes only releases under its key', async (_, installFirst) => {
  await installFirst();
  const before = contents(profile());
  expect(codes(await install(unsigned, { yes }), 'error')).toEqual(['install/unsigned']);
  expect(codes(await install(foreign, { yes }), 'error')).toEqual(['install/other-key']);
  expect(codes(await install(foreign, { yes, signers: theirs.signers }), 'error')).toEqual(['install/other-key']);
  expect(codes(await install(foreign, { yes, acceptUnsigned: true }), 'error')).toEqual(['install/other-key']);
  expect(contents(profile())).toEqual(before);
  expect((await install(second, { yes })).installed).toBe(true);
});

test("the signature of another release does not pass for this one's", async () => {
  await install(first, { yes });
  const copy = join(folder(), 'demo-1.1.0.tgz');
  copyFileSync(unsigned, copy);
  copyFileSync(`${first}.sig`, `${copy}.sig`);
  expect(codes(await install(copy, { yes }), 'error')).toEqual(['signature/invalid']);
});

test('a new key is taken by its fingerprint, and the old one is then refused', async () => {
  await install(first, { yes, signers: ours.signers });
  const refused = pack(['install', foreign, '--yes']);
  expect(refused.status).toBe(1);
  expect(refused.stdout).toContain(`${ours.fingerprint}, but this release is signed with ${theirs.fingerprint}`);
  expect((await install(foreign, { yes, acceptKey: ours.fingerprint })).ok).toBe(false);

  const { stdout } = pack(['install', foreign, '--yes', '--accept-key', theirs.fingerprint]);
  expect(stdout).toContain(`${theirs.fingerprint} (was ${ours.fingerprint})`);
  expect((await list()).packs).toMatchObject([{ signer: theirs.fingerprint }]);
  expect(codes(await install(first, { yes }), 'error')).toEqual(['install/other-key']);
  const back = /to go back +pack (.*)/.exec(stdout)[1].replace(/['"]/g, '').split(' ');
  expect(pack([...back, '--yes']).stdout).toContain('Went back to demo 1.0.0');
});

test('--accept-unsigned forgets the key', async () => {
  await install(first, { yes });
  expect(pack(['install', unsigned, '--yes', '--accept-unsigned']).status).toBe(0);
  expect((await list()).packs).toMatchObject([{ version: '1.1.0', signer: null }]);
});

test('a fingerprint pins a first install, and a mistyped one is a usage error', async () => {
  expect(codes(await install(unsigned, { yes, acceptKey: ours.fingerprint }), 'error')).toEqual(['install/unsigned']);
  await expect(install(first, { yes, acceptKey: 'yes' })).rejects.toMatchObject({ code: 'usage' });
  expect((await install(first, { yes, acceptKey: ours.fingerprint })).basis).toContain('signature');
});

test('the installed bytes need no signature a second time', async () => {
  await install(first, { yes, signers: ours.signers });
  const copy = join(folder(), 'copy.tgz');
  copyFileSync(first, copy);
  expect((await install(copy, { yes })).plan.action).toBe('none');
});

test("only a key that the operator confirmed makes the author's waivers count", async () => {
  const root = demoPack({
    'pack.yaml': RECIPE.replace('1.0.0', '1.1.0'),
    'skills/meals/notes.md': `A revoked sample: ${fakeToken()}\n`,
  });
  await waive(root, { at: ['skills/meals/notes.md'], reason: 'Revoked' });
  const waived = (await build(root, { out: folder(), sign: ours.path })).archive.path;
  await install(first, { yes });
  expect((await install(waived, { yes })).ok).toBe(false);
  await install(first, { yes, signers: ours.signers });
  expect(await install(waived, { yes })).toMatchObject({ installed: true, signer: ours.name });
});

test('a key stays limited to the time that the signers file gave it', async () => {
  const signers = join(folder({ signers: `${ours.name} valid-before="29990101" ${ours.publicKey}\n` }), 'signers');
  await install(first, { yes, signers });
  const record = join(profile(), 'local/packwright/install.json');
  writeFileSync(record, readFileSync(record, 'utf8').replace('29990101', '20010101'));
  expect(codes(await install(second, { yes }), 'error')).toEqual(['signature/unknown-signer']);
  expect((await install(second, { yes, signers: ours.signers })).installed).toBe(true);
});

test('where the signers file names an authority, any key that it certified for the name will do', async () => {
  const authority = newKey();
  const certified = (name) => {
    const key = newKey();
    execFileSync('ssh-keygen', ['-q', '-s', authority.path, '-I', 'id', '-n', name, `${key.path}.pub`]);
    return { path: `${key.path}-cert.pub` };
  };
  const signers = join(folder({ signers: `*@example.org cert-authority ${authority.publicKey}\n` }), 'signers');
  await install(await release('1.0.0', { key: certified('release@example.org') }), { yes, signers });
  expect((await install(await release('1.1.0', { key: certified('other@example.org') }), { yes })).ok).toBe(false);
  await install(await release('1.2.0', { key: certified('release@example.org') }), { yes });
  expect(edition()).toBe('1.2.0');
});

test('an archive that was copied without its .sig is refused with the name of that file', async () => {
  const copy = join(folder(), 'copy.tgz');
  copyFileSync(second, copy);
  const hint = async (options) =>
    (await install(copy, { yes, ...options })).findings.find(({ code }) => code === 'install/unsigned').hint;
  expect(await hint({ acceptKey: ours.fingerprint })).toMatch(/beside the archive as copy\.tgz\.sig\. Do not install/);
  await install(first, { yes });
  expect(await hint()).toMatch(/beside the archive as copy\.tgz\.sig\..*--accept-unsigned/);
  copyFileSync(`${second}.sig`, `${copy}.sig`);
  expect((await install(copy, { yes })).installed).toBe(true);
});
