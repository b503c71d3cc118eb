import { resolve } from 'node:path';
import { PackError } from '../core/errors.js';
import { type Code, finding, type RawFinding } from '../core/finding.js';
import { textOf } from '../core/text.js';
import { kindOf, readText, withScratchFolder } from '../host/files.js';
import { sshKeygen } from '../host/programs.js';
import { writeCacheFile } from '../host/writer/writer.js';

export interface SignatureCheck {
  /** The principal that the signers file gives for the key. Present only for a good signature. */
  signer?: string;
  findings: RawFinding[];
}

/** Keeps a signature made for a commit or another file from passing as a pack's. */
const NAMESPACE = 'packwright';

/** A detached, armoured signature. The key may be a private key, or the public half of one that ssh-agent holds. */
export async function signArchive(bytes: Buffer, keyPath: string): Promise<Buffer> {
  if (kindOf(keyPath) === 'missing') throw new PackError('not-found', `no such key: ${keyPath}`);
  const { status, stdout, stderr } = await sshKeygen('sign', ['-n', NAMESPACE, '-f', resolve(keyPath)], bytes);
  if (status === 0 && textOf(stdout).startsWith('-----BEGIN SSH SIGNATURE-----')) return stdout;
  throw new PackError(
    'program-failed',
    `ssh-keygen could not sign with ${keyPath}: ${stderr.trim().split(/\r?\n/).at(-1)}`,
    'Give a private SSH key that only you can read, or the .pub file of a key in ssh-agent.',
  );
}

/** Checks the bytes that were read, so that the file cannot be swapped in between. */
export async function checkSignature(
  bytes: Buffer,
  signature: Buffer | undefined,
  signersPath: string,
): Promise<SignatureCheck> {
  checkSignersFile(signersPath);
  if (signature === undefined) return failed('signature/missing');
  return asFile(signature, (path) => findSigner(bytes, path, signersPath));
}

/** Whether the signature was made for these bytes, by anyone. */
export function isSignatureOf(bytes: Buffer, signature: Buffer): Promise<boolean> {
  return asFile(signature, (path) => fits(bytes, path));
}

/** ssh-keygen takes a signature only from a file. */
function asFile<T>(signature: Buffer, use: (path: string) => Promise<T>): Promise<T> {
  return withScratchFolder((folder) => {
    const path = resolve(folder, 'signature');
    writeCacheFile(path, signature);
    return use(path);
  });
}

async function fits(bytes: Buffer, signaturePath: string): Promise<boolean> {
  return (await sshKeygen('check-novalidate', ['-n', NAMESPACE, '-s', signaturePath], bytes)).status === 0;
}

async function findSigner(bytes: Buffer, signaturePath: string, signersPath: string): Promise<SignatureCheck> {
  const signature = ['-s', signaturePath];
  const signers = ['-f', resolve(signersPath)];
  const listed = await sshKeygen('find-principals', [...signature, ...signers]);
  const found = textOf(listed.stdout).split(/\r?\n/).filter(Boolean);
  for (const signer of new Set([...found, ...principalsOfKey(readText(signersPath), readText(signaturePath))])) {
    const verified = await sshKeygen('verify', ['-n', NAMESPACE, '-I', signer, ...signature, ...signers], bytes);
    if (verified.status === 0) return { signer, findings: [] };
  }
  return failed((await fits(bytes, signaturePath)) ? 'signature/unknown-signer' : 'signature/invalid');
}

/** `find-principals` stops at a key's first line, which may be for another namespace. These are only names to try. */
function principalsOfKey(signers: string, signature: string): string[] {
  const signed = Buffer.from(signature.replace(/^-----.*/gm, ''), 'base64');
  return signers.split('\n').flatMap((line) => {
    const [, quoted, bare] = /^\s*(?:"([^"]+)"|([^#\s]\S*))/.exec(line) ?? [];
    const key = /\s(AAAA[\w+/]+)/.exec(line)?.[1];
    const principals = key && signed.includes(Buffer.from(key, 'base64')) ? (quoted ?? bare ?? '').split(',') : [];
    return principals.filter((name) => name !== '' && !name.startsWith('!'));
  });
}

function failed(code: Code): SignatureCheck {
  return { findings: [finding(code, '')] };
}

/** A bare public key is the usual slip, and ssh-keygen would only say that nobody matched. */
function checkSignersFile(path: string): void {
  if (kindOf(path) === 'other')
    throw new PackError('usage', `${path} must be a file, because ssh-keygen reads it twice`);
  if (/^(?:(?:sk-)?(?:ssh|ecdsa)-\S+ AAAA|-----BEGIN )/.test(readText(path)))
    throw new PackError(
      'invalid-input',
      `${path} is a key, not an allowed-signers file`,
      'Each line is a name and then a public key: release@example.org ssh-ed25519 AAAA...',
    );
}
