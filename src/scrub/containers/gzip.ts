import { type Allowance, DAMAGED, type Member } from './member.js';

const [HEADER_CRC, EXTRA, NAME, COMMENT] = [2, 4, 8, 16];
const TRAILER = 8;

/** Where the data starts (RFC 1952), or 0 if the header never ends. */
function headerEnd(bytes: Buffer): number {
  if (bytes.length < 12) return 0;
  const flags = bytes[3] as number;
  let at = flags & EXTRA ? 12 + bytes.readUInt16LE(10) : 10;
  for (const field of [NAME, COMMENT]) if (flags & field && at > 0) at = bytes.indexOf(0, at) + 1;
  return at > 0 && flags & HEADER_CRC ? at + 2 : at;
}

/** Several gzip streams in a row are one file. */
export function* gzipMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  const parts: Buffer[] = [];
  let rest = bytes;
  while (rest[0] === 0x1f && rest[1] === 0x8b) {
    const start = headerEnd(rest);
    const data = start === 0 ? DAMAGED : allowance.inflate(rest.subarray(start));
    if ('kind' in data) {
      yield data;
      break;
    }
    yield { kind: 'framing', bytes: rest.subarray(10, start) };
    parts.push(data.bytes);
    rest = rest.subarray(start + data.used + TRAILER);
  }
  yield { kind: 'file', name: '', bytes: parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts) };
  yield { kind: 'framing', bytes: rest };
}
