import { gzipMembers } from '../containers/gzip.js';
import { type Allowance, ENCRYPTED, type Member, unreadable } from '../containers/member.js';
import { tarMembers } from '../containers/tar.js';
import { zipMembers } from '../containers/zip.js';
import type { Coverage } from '../context.js';
import type { BinaryFormat } from '../formats.js';
import { bytecodeMembers } from './bytecode.js';
import { fontMembers } from './fonts.js';
import { gifMembers, jpegMembers, mediaMembers, pngMembers, riffMembers } from './media.js';
import { withOfficeText } from './office.js';
import { pdfMembers } from './pdf.js';
import { sqliteMembers } from './sqlite.js';

/** Splits a file of one binary format into pieces for the secret scan ("members"), such as texts and inner files. */
export interface Reader {
  coverage: Coverage;
  members(bytes: Buffer, allowance: Allowance): Iterable<Member>;
  /** The format stores values side by side with no separator, so its raw strings run together. */
  isPacked?: boolean;
}

const OLE = '\xd0\xcf\x11\xe0';

/**
 * Reads a file of no known format. An Office document with a password ends up here, because it is an OLE compound file
 * that contains the encrypted zip.
 */
function* binaryMembers(bytes: Buffer): Generator<Member> {
  // The name is passed as a Buffer, because Node's search may never end when it is given a string and 'utf16le'.
  if (bytes.toString('latin1', 0, 4) === OLE && bytes.includes(Buffer.from('EncryptedPackage', 'utf16le')))
    yield ENCRYPTED;
  yield { kind: 'unread', part: 'binary data' };
  yield { kind: 'framing', bytes };
}

/** The reader for each format that is not text. */
export const READERS: Record<BinaryFormat, Reader> = {
  zip: {
    coverage: 'container',
    members: (bytes, allowance) => withOfficeText(zipMembers(bytes, allowance), allowance),
  },
  gzip: { coverage: 'container', members: gzipMembers },
  tar: { coverage: 'container', members: tarMembers },
  sealed: {
    coverage: 'container',
    members: () => [unreadable('sealed', 'its format is not zip, gzip or tar')],
  },
  pdf: { coverage: 'document', members: pdfMembers },
  sqlite: { coverage: 'document', members: sqliteMembers, isPacked: true },
  bytecode: { coverage: 'document', members: bytecodeMembers, isPacked: true },
  png: { coverage: 'media', members: pngMembers },
  jpeg: { coverage: 'media', members: jpegMembers },
  gif: { coverage: 'media', members: gifMembers },
  riff: { coverage: 'media', members: riffMembers },
  picture: { coverage: 'media', members: (bytes, allowance) => mediaMembers(bytes, 'pixels', allowance) },
  recording: { coverage: 'media', members: (bytes, allowance) => mediaMembers(bytes, 'sound or video', allowance) },
  font: { coverage: 'media', members: fontMembers },
  binary: { coverage: 'binary', members: binaryMembers },
};
