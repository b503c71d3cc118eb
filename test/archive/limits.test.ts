import { constants, deflateRawSync, gzipSync } from 'node:zlib';
import { verify } from 'packwright';
import { expect, test } from 'vitest';
import { entryBytes, folderEntry, octal, paxEntry, tarBytes } from '../../scripts/fuzz-archives/tar-builder.js';
import { codes } from '../support/cli.js';
import { saved } from './support.js';

const MIB = 2 ** 20;
const deflated = (bytes) => deflateRawSync(bytes, { finishFlush: constants.Z_FULL_FLUSH });
const ZEROS = deflated(Buffer.alloc(MIB));

/** Files of zeros, sized in MiB. The stream has no end, so a reader that gets that far says "truncated". */
function bomb(sizes, header = (size, index) => entryBytes({ name: `demo/${index}`, size: octal(size * MIB, 12) })) {
  const files = sizes.flatMap((size, index) => [deflated(header(size, index)), ...Array(size).fill(ZEROS)]);
  return Buffer.concat([gzipSync('').subarray(0, 10), ...files]);
}

const many = (count, entry) =>
  gzipSync(tarBytes(Array.from({ length: count }, (_, index) => entry(index))), { level: 1 });

test.each([
  ['one file of 2 GiB', () => bomb([2048]), 'over 128.0 MiB'],
  ['2 GiB in smaller files', () => bomb(Array(16).fill(128)), 'total over 512.0 MiB'],
  ['2 GiB of zeros and no entry', () => bomb([2048], () => Buffer.alloc(0)), 'zeros'],
  ['60,000 files', () => many(60_000, (index) => ({ name: `demo/${index}` })), '50,000 files'],
  ['60,000 folders', () => many(60_000, (index) => folderEntry(`demo/${index}/`)), '50,000 folders'],
  [
    'deep paths that share nothing',
    () => many(7000, (index) => ({ name: `demo/${index}/${'d/'.repeat(30)}a` })),
    'folders',
  ],
  [
    'much text in headers',
    () => many(20, (index) => paxEntry({ comment: `${index}`.padEnd(1e6) }, 'g')),
    'too much text',
  ],
])('refuses %s', async (_, make, reason) => {
  const result = await verify(saved(make()), { foreign: true });
  expect(codes(result)).toEqual(['archive/limit']);
  expect(result.findings[0].message).toContain(reason);
});

test('a file of exactly 128 MiB is within the limit', async () => {
  expect(codes(await verify(saved(bomb([128]))))).toEqual(['archive/truncated']);
});
