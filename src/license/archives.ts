import { decodeName } from '../archive/entry.js';
import { gzipHeaderEnd, inflateAtMost, isGzip } from '../archive/inflate.js';
import { Refusal } from '../archive/refusal.js';
import { findDirectory, likelySize, METHOD, zipRecords } from '../archive/zip-records.js';
import { baseName } from '../core/paths.js';
import type { PackFile } from '../core/tree.js';
import { Allowance } from '../scrub/containers/member.js';
import { tarMembers } from '../scrub/containers/tar.js';
import { LICENSE_LIKE, LONGEST_TERMS } from './license-files.js';

const DEEPEST_ARCHIVE = 4;
const TAR_NAME = /\.(?:tar|tgz|tar\.gz|crate|gem)$/i;
const ZIP_NAME = /\.(?:zip|whl|egg|[jwea]ar|skill|mcpb|vsix|nupkg)$/i;
const METADATA = /^__MACOSX\/|(?:^|\/)(?:\._|PaxHeaders?(?:\.\d+)?\/)|\/$/;
/** The parts of an Office document, pictures and compiled code. These have no licence header, so they are not read. */
const WITHOUT_HEADER = /^(?:word|ppt|xl|docProps)\/.*\.(?:xml|rels)$|\.(?:png|jpe?g|gif|class|pyc|so|dll|npy)$/;

/** A file inside an archive. Its path is relative to the archive. */
export interface Member {
  path: string;
  /** Undefined if the file cannot be read. The scrub reports the reason. */
  bytes: Buffer | undefined;
}

export function isArchive({ path, bytes }: Pick<PackFile, 'path' | 'bytes'>): boolean {
  return isZip(bytes) || TAR_NAME.test(path);
}

export function isArchiveName(path: string): boolean {
  return ZIP_NAME.test(path) || TAR_NAME.test(path);
}

function isZip(bytes: Buffer): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b;
}

/** The files that may state terms in a zip, a wheel, a jar or a tar, and in the archives within it. */
export function* membersOf(
  archive: Buffer,
  allowance: Allowance = new Allowance(archive.length),
  depth = 1,
): Generator<Member> {
  for (const { path, bytes } of (isZip(archive) ? inZip : inTar)(archive, allowance)) {
    if (!isArchiveName(path)) yield { path, bytes };
    else if (bytes === undefined || depth === DEEPEST_ARCHIVE) yield { path, bytes: undefined };
    else if (isArchive({ path, bytes }))
      for (const inner of membersOf(bytes, allowance, depth + 1)) yield { ...inner, path: `${path}/${inner.path}` };
  }
}

function* inZip(bytes: Buffer, allowance: Allowance): Generator<Member> {
  try {
    for (const { central, start, end } of zipRecords(bytes, findDirectory(bytes))) {
      const path = decodeName(central.name);
      if (METADATA.test(path) || WITHOUT_HEADER.test(path)) continue;
      const data = bytes.subarray(start, end);
      if (central.method === METHOD.stored) yield { path, bytes: data };
      else {
        // A licence file is read even when other files have used up the limit on decompressed bytes.
        const isLicense = LICENSE_LIKE.test(baseName(path)) && !isArchiveName(path);
        const short = isLicense ? inflateAtMost(data, LONGEST_TERMS) : 'too-large';
        const content = short === 'too-large' ? allowance.inflate(data, { expected: likelySize(central) }) : short;
        yield { path, bytes: typeof content === 'string' || 'kind' in content ? undefined : content.bytes };
      }
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

function* inTar(bytes: Buffer, allowance: Allowance): Generator<Member> {
  const tar = isGzip(bytes) ? allowance.inflate(bytes.subarray(gzipHeaderEnd(bytes))) : { bytes };
  if ('kind' in tar) return;
  let longName: string | undefined;
  for (const member of tarMembers(tar.bytes)) {
    if (member.kind !== 'file') continue;
    const path = longName ?? member.name;
    // The GNU and pax formats store a name of over 100 bytes in an extra member just before the file.
    const naming = member.name === '././@LongLink' ? /^([^\0]+)/ : /^(?:\d+ [\w.]+=.*\n)*?\d+ path=(.+)/;
    longName = naming.exec(member.bytes.toString('utf8', 0, 1024))?.[1];
    // Links and folders have no content.
    if (member.bytes.length > 0 && !METADATA.test(path)) yield { path, bytes: member.bytes };
  }
}
