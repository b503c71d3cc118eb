import { basename, dirname, isAbsolute, relative, resolve } from 'node:path';
import { PackError } from '../../core/errors.js';
import { addIfNew } from '../../core/groups.js';
import {
  listOf,
  mapping,
  oneOf,
  orNull,
  problemsIn,
  section,
  sentence,
  text,
  textRule,
  valueAt,
} from '../../core/shape.js';
import { didYouMean } from '../../core/suggest.js';
import { decodeText } from '../../core/text.js';
import { readYaml } from '../../core/yaml.js';
import { isProfileName } from '../../hermes/identity.check.js';
import { kindOf, readBytes } from '../../host/files.js';
import { applyChanges } from '../../host/writer/writer.js';
import { slashed } from '../../pack/open/places.js';
import { isGitUrl } from '../../pack/remote/address.js';
import { signerShape } from '../install/origin.js';
import type { Signer } from '../signature.js';
import type { InstalledPack } from './profiles.js';

const FORMAT_VERSION = 1;

export interface LockedPack {
  name: string;
  profile: string;
  version: string | null;
  sha256: string | null;
  source: string | null;
  branch?: string | undefined;
  signer?: Signer | undefined;
}

const FIELDS = {
  name: text,
  profile: textRule('a name that Hermes takes for a profile', isProfileName),
  version: orNull(text),
  sha256: orNull(textRule('64 hexadecimal digits', (digest) => /^[\da-f]{64}$/i.test(digest))),
  source: orNull(text),
  branch: text,
  signer: signerShape,
};
const REQUIRED = ['name', 'profile', 'version', 'sha256', 'source'];
const LOCK_SHAPE = mapping(
  {
    formatVersion: oneOf(FORMAT_VERSION),
    packs: listOf(section(FIELDS, REQUIRED, (key) => didYouMean(key, Object.keys(FIELDS)))),
  },
  ['formatVersion', 'packs'],
);

/**
 * Writes the lock file of `pack list --save`, from which `pack install --from` installs the same releases elsewhere.
 */
export async function saveLockFile(path: string, installed: readonly InstalledPack[]): Promise<void> {
  const folder = dirname(resolve(path));
  const before = kindOf(path) === 'missing' ? undefined : readBytes(path);
  if (before) expectReplaceable(path, decodeText(before));
  const packs = installed.map(({ name, profile, version, sha256, origin: { source, branch, signer } }) => {
    return { name, profile, version, sha256, source: source && portable(source, folder), branch, signer };
  });
  const after = Buffer.from(`${JSON.stringify({ formatVersion: FORMAT_VERSION, packs }, null, 2)}\n`);
  await applyChanges(folder, [{ path: basename(path), before, after, followLink: true, keepOriginal: true }]);
}

function expectReplaceable(path: string, content: string): void {
  const { value } = readYaml(content);
  expectKnownFormat(path, value);
  if (content.trim() === '' || (valueAt(value, 'formatVersion') && Array.isArray(valueAt(value, 'packs')))) return;
  const message = `${path} exists, and is not a lock file of installed packs`;
  throw new PackError('conflict', message, 'Give --save another name, or remove that file first.');
}

function expectKnownFormat(path: string, value: unknown): void {
  if (Number(valueAt(value, 'formatVersion')) > FORMAT_VERSION)
    throw new PackError('newer-format', `${path} was written by a newer version of pack`, 'Upgrade packwright.');
}

/**
 * Gives an archive inside the lock file's folder a relative path, so that the folder can be copied to another machine.
 */
function portable(source: string, folder: string): string {
  if (!isAbsolute(source)) return source;
  const inside = slashed(relative(folder, source));
  return inside.startsWith('../') || isAbsolute(inside) ? source : `./${inside}`;
}

/** Reads and validates a lock file. It is JSON, but the YAML reader is used because it gives errors a line number. */
export function readLockFile(path: string): LockedPack[] {
  const hint = 'Correct it, or write it again with `pack list --save`.';
  const invalid = (line: number | null, message: string): PackError =>
    new PackError('invalid-input', `${path}:${line ?? 1}: ${message}`, hint);
  const document = readYaml(decodeText(readBytes(path)));
  if (document.fault) throw invalid(document.fault.line, `not valid JSON: ${document.fault.reason}`);
  expectKnownFormat(path, document.value);
  const [problem] = problemsIn(document.value, LOCK_SHAPE);
  if (problem) throw invalid(document.lineOf(problem.at), sentence(problem));

  const seen = new Set<string>();
  return (document.value as { packs: LockedPack[] }).packs.map((pack, index) => {
    const profile = pack.profile.trim().toLowerCase();
    const line = (key: string): number | null => document.lineOf(['packs', index, key]);
    if (!addIfNew(seen, profile)) throw invalid(line('profile'), `the profile ${profile} is listed twice`);
    if (pack.source && !pack.sha256) throw invalid(line('sha256'), `${profile} has a source, but no sha256 to pin it`);
    const source = pack.source && (isGitUrl(pack.source) ? pack.source : resolve(dirname(path), pack.source));
    return { ...pack, profile, source, branch: pack.branch ?? undefined, signer: pack.signer ?? undefined };
  });
}
