import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folder } from './trees.js';

/** A signing key, with a signers file that allows it and the fingerprint that OpenSSH gives it. */
export function newKey(name = 'release@example.org', type = 'ed25519') {
  const path = join(folder(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', type, '-N', '', '-C', '', '-f', path]);
  const publicKey = readFileSync(`${path}.pub`, 'utf8').trim();
  writeFileSync(`${path}.signers`, `${name} ${publicKey}\n`);
  const fingerprint = execFileSync('ssh-keygen', ['-lf', `${path}.pub`], { encoding: 'utf8' }).split(' ')[1];
  return { name, path, publicKey, fingerprint, signers: `${path}.signers` };
}
