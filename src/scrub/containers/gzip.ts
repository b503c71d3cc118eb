import { FIXED_HEADER, gzipHeaderEnd, inflateTruncated, isGzip, TRAILER } from '../../archive/inflate.js';
import { type Allowance, DAMAGED, type Member, SHORTEST_CONTAINER } from './member.js';

/**
 * Unpacks a gzip file for the scrub, within the `allowance` of unpacked bytes. Headers and trailing bytes are yielded
 * as `framing`, so that they are searched too. Several gzip streams in a row form one file (RFC 1952, section 2.2).
 */
export function* gzipMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  const parts: Buffer[] = [];
  let rest = bytes;
  while (isGzip(rest)) {
    const start = gzipHeaderEnd(rest);
    const data = start === 0 ? DAMAGED : allowance.inflate(rest.subarray(start));
    if ('kind' in data) {
      yield data;
      // A short excerpt is allowed to be incomplete, so the part that is there must be scanned.
      if (start > 0 && rest.length < SHORTEST_CONTAINER) parts.push(inflateTruncated(rest.subarray(start)));
      break;
    }
    yield { kind: 'framing', bytes: rest.subarray(FIXED_HEADER, start) };
    parts.push(data.bytes);
    rest = rest.subarray(start + data.used + TRAILER);
  }
  yield { kind: 'file', name: '', bytes: parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts) };
  yield { kind: 'framing', bytes: rest };
}
