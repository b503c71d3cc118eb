import { FIXED_HEADER, gzipHeaderEnd, inflateStart, isGzip, TRAILER } from '../../archive/inflate.js';
import { type Allowance, DAMAGED, type Member, SHORTEST_CONTAINER } from './member.js';

/** Several gzip streams in a row are one file. */
export function* gzipMembers(bytes: Buffer, allowance: Allowance): Generator<Member> {
  const parts: Buffer[] = [];
  let rest = bytes;
  while (isGzip(rest)) {
    const start = gzipHeaderEnd(rest);
    const data = start === 0 ? DAMAGED : allowance.inflate(rest.subarray(start));
    if ('kind' in data) {
      yield data;
      // An excerpt may pass although it is cut short, so as much as is there is read.
      if (start > 0 && rest.length < SHORTEST_CONTAINER) parts.push(inflateStart(rest.subarray(start)));
      break;
    }
    yield { kind: 'framing', bytes: rest.subarray(FIXED_HEADER, start) };
    parts.push(data.bytes);
    rest = rest.subarray(start + data.used + TRAILER);
  }
  yield { kind: 'file', name: '', bytes: parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts) };
  yield { kind: 'framing', bytes: rest };
}
