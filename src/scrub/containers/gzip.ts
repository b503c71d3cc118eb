import { FIXED_HEADER, gzipHeaderEnd, isGzip, TRAILER } from '../../archive/inflate.js';
import { type Allowance, DAMAGED, type Member } from './member.js';

/** Several gzip streams in a row are one file. */
export function* gzipMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  const parts: Buffer[] = [];
  let rest = bytes;
  while (isGzip(rest)) {
    const start = gzipHeaderEnd(rest);
    const data = start === 0 ? DAMAGED : allowance.inflate(rest.subarray(start));
    if ('kind' in data) {
      yield data;
      break;
    }
    yield { kind: 'framing', bytes: rest.subarray(FIXED_HEADER, start) };
    parts.push(data.bytes);
    rest = rest.subarray(start + data.used + TRAILER);
  }
  yield { kind: 'file', name: '', bytes: parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts) };
  yield { kind: 'framing', bytes: rest };
}
