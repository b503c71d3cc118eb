import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { install, verify } from 'packwright';
import { beforeEach, expect, test } from 'vitest';
import { codes, pack } from '../../../support/cli.ts';
import { newKey } from '../../../support/keys.js';
import { newHome } from '../support.ts';
import { profile, release } from './support.js';

const REMEMBERED = 'the signing key that the profile remembers';

beforeEach(() => {
  newHome();
});

function keptSignature() {
  const path = readdirSync(profile(), { recursive: true }).find((each) => each.endsWith('.tgz.sig'));
  return join(profile(), path);
}

test('a profile is verified against the key that it remembers, which proves no name', async () => {
  const key = newKey();
  await install(await release('1.0.0', { key }), { yes: true, signers: key.signers });
  expect(await verify(profile())).toMatchObject({
    ok: true,
    basis: ['self-consistent'],
    restsOn: expect.stringContaining(REMEMBERED),
  });
  copyFileSync(`${await release('1.0.0', { key: newKey() })}.sig`, keptSignature());
  expect(codes(await verify(profile()), 'error')).toEqual(['install/other-key']);
  copyFileSync(`${await release('1.1.0', { key })}.sig`, keptSignature());
  expect(codes(await verify(profile()), 'error')).toEqual(['signature/invalid']);
  rmSync(keptSignature());
  expect((await verify(profile())).restsOn).not.toContain(REMEMBERED);
});

test('an upgrade says that it checked the remembered key, and a first install does not', async () => {
  const key = newKey();
  expect((await install(await release('1.0.0', { key }), { yes: true })).restsOn).not.toContain(REMEMBERED);
  expect((await install(await release('1.1.0', { key }), { yes: true })).restsOn).toContain(REMEMBERED);
});

test('a key that the signers file does not allow is named, with no "." for a place', async () => {
  const key = newKey();
  const { stdout } = pack(['verify', await release('1.0.0', { key }), '--signers', newKey().signers]);
  expect(stdout).toContain(`\n  the signature is valid, but key.signers does not allow its key, ${key.fingerprint}\n`);
  expect(stdout).toContain('Next: check that --signers');
});
