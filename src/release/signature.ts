import { basename, resolve } from 'node:path';
import { sha256 } from '../core/bytes.js';
import { attempt, PackError } from '../core/errors.js';
import { type Code, finding, type RawFinding } from '../core/finding.js';
import { textOf } from '../core/text.js';
import { kindOf, readBytes, readText, withScratchFolder } from '../host/files.js';
import { sshKeygen } from '../host/programs.js';
import { writeCacheFile } from '../host/writer/writer.js';
import { redactor } from '../scrub/redactor.js';

export interface SignatureCheck {
  /**
   * The name that the signers file gives the key (a "principal" in ssh-keygen(1)). Set only if the signature is valid.
   */
  signer?: string;
  findings: RawFinding[];
}

/** One line of an allowed-signers file. */
export interface Signer {
  /** The public key: its type, a space and its base64. */
  key: string;
  /** Absent when nobody has confirmed whose key it is. */
  name?: string | undefined;
  /** Such as `cert-authority` or `valid-before="20300101"`. */
  options?: string | undefined;
}

/**
 * Signing under our own namespace means that a signature made for a git commit or another file is not valid for a pack.
 */
const NAMESPACE = 'packwright';

/**
 * Signs with `ssh-keygen -Y sign`, and returns the text of the `.sig` file. `keyPath` is a private key, or the public
 * half of a key that is loaded in ssh-agent.
 */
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

/**
 * Checks that a key in the signers file signed these bytes. It takes bytes rather than a path, so that nobody can swap
 * the archive between this check and its use.
 */
export async function checkSignature(
  bytes: Buffer,
  signature: Buffer | undefined,
  signersPath: string,
): Promise<SignatureCheck> {
  checkSignersFile(signersPath);
  if (signature === undefined) return failed('signature/missing');
  return asFile(signature, (path) => findSigner(bytes, path, signersPath));
}

/** Whether the signature is valid for these bytes, no matter whose key made it. */
export function isSignatureOf(bytes: Buffer, signature: Buffer): Promise<boolean> {
  return asFile(signature, (path) => matchesBytes(bytes, path));
}

/** ssh-keygen takes a signature only from a file. */
function asFile<T>(signature: Buffer, use: (path: string) => Promise<T>): Promise<T> {
  return withScratchFolder((folder) => {
    const path = resolve(folder, 'signature');
    writeCacheFile(path, signature);
    return use(path);
  });
}

async function matchesBytes(bytes: Buffer, signaturePath: string): Promise<boolean> {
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
  if (!(await matchesBytes(bytes, signaturePath))) return failed('signature/invalid');
  const key = keyOf(readBytes(signaturePath));
  // A fingerprint looks like a secret, but it is public.
  const message =
    key &&
    `the signature is valid, but ${basename(signersPath)} does not allow its key, ${redactor().clear(fingerprintOf({ key }))}`;
  return { findings: [finding('signature/unknown-signer', '', { message })] };
}

/**
 * Every name that the signers file gives the signature's key. `ssh-keygen -Y find-principals` stops at the key's first
 * line, which may be for another namespace. The caller still has to verify the signature under each name.
 */
function principalsOfKey(signers: string, signature: string): string[] {
  return linesWithKey(signers, signature)
    .flatMap(({ name = '' }) => name.split(','))
    .filter((name) => name !== '' && !name.startsWith('!'));
}

/** The format is in ssh-keygen(1), under ALLOWED SIGNERS. */
const SIGNERS_LINE = /^\s*(?:"([^"]+)"|([^#\s]\S*))\s+(?:((?:[^\s"]|"[^"]*")+)\s+)??([\w@.-]+)\s+(AAAA[\w+/=]+)/;

/** The lines whose key appears in the signature, as the signing key or as the authority that certified that key. */
function linesWithKey(signers: string, signature: string): Signer[] {
  const signed = unarmoured(signature);
  return signers.split('\n').flatMap((line) => {
    const [, quoted, bare, options, type, key] = SIGNERS_LINE.exec(line) ?? [];
    if (key === undefined || !signed.includes(Buffer.from(key, 'base64'))) return [];
    return [{ name: quoted ?? bare, key: `${type} ${key}`, options }];
  });
}

function unarmoured(signature: string): Buffer {
  return Buffer.from(signature.replace(/^-----.*/gm, ''), 'base64');
}

/** The line of the signers file that allowed this signature, given the name that `checkSignature` returned. */
export async function listedSigner(
  bytes: Buffer,
  signature: Buffer,
  signersPath: string,
  name: string,
): Promise<Signer | undefined> {
  const candidates = linesWithKey(readText(signersPath), textOf(signature)).map((line) => ({ ...line, name }));
  if (candidates.length === 1) return candidates[0];
  for (const signer of candidates) if (await isSignedBy(bytes, signature, signer)) return signer;
  return undefined;
}

export function isSignedBy(bytes: Buffer, signature: Buffer, signer: Signer): Promise<boolean> {
  const { name = 'signer', options = '', key } = signer;
  return asFile(signature, async (path) => {
    const signers = `${path}.signers`;
    writeCacheFile(signers, `"${name}" ${options} ${key}\n`);
    return (await sshKeygen('verify', ['-n', NAMESPACE, '-I', name, '-s', path, '-f', signers], bytes)).status === 0;
  });
}

/**
 * In a signature, the key follows six magic bytes and a four-byte version:
 * https://github.com/openssh/openssh-portable/blob/master/PROTOCOL.sshsig
 */
const KEY_OFFSET = 10;

/** The public key that a signature claims to be made with. This does not check that the signature is valid. */
export function keyOf(signature: Buffer): string | undefined {
  const field = (bytes: Buffer, at: number): Buffer => bytes.subarray(at + 4, at + 4 + bytes.readUInt32BE(at));
  return attempt(() => {
    const key = field(unarmoured(textOf(signature)), KEY_OFFSET);
    const type = field(key, 0).toString();
    return /^[\w@.-]+$/.test(type) ? `${type} ${key.toString('base64')}` : undefined;
  });
}

/** The key's fingerprint, as `ssh-keygen -l` prints it. */
export function fingerprintOf({ key }: Signer): string {
  const digest = Buffer.from(sha256(Buffer.from(key.slice(key.indexOf(' ') + 1), 'base64')), 'hex');
  return `SHA256:${digest.toString('base64').replace(/=+$/, '')}`;
}

function failed(code: Code): SignatureCheck {
  return { findings: [finding(code, '')] };
}

/** People often give a key file in place of a signers file. ssh-keygen would then say only that no signer matched. */
function checkSignersFile(path: string): void {
  if (kindOf(path) === 'other')
    throw new PackError('usage', `${path} must be a file, not a pipe or a device, because ssh-keygen reads it twice`);
  if (/^(?:(?:sk-)?(?:ssh|ecdsa)-\S+ AAAA|-----BEGIN )/.test(readText(path)))
    throw new PackError(
      'invalid-input',
      `${path} is a key, not an allowed-signers file`,
      'Each line is a name and then a public key: release@example.org ssh-ed25519 AAAA...',
    );
}
