import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { approve, verify } from 'packwright';
import { expect, test } from 'vitest';
import { folder } from '../support/trees.js';

// Reviewers keep their decisions for years. If a test here fails, a digest has changed, and their files would stop
// counting. Never make these files again: keep the old digests working, under a new format version if need be.
const ARCHIVE = join(import.meta.dirname, '0.3.0/reviewed/cellar-1.0.0.tgz');
const REVIEWS = join(import.meta.dirname, '0.3.0/reviewed/reviews.yaml');

const digestsIn = (path) => readFileSync(path, 'utf8').match(/kind: .* digest: "[^"]+"/g);

test('every decision in a reviews file of format 2 still counts', async () => {
  const { ok, reviews } = await verify(ARCHIVE, { reviews: REVIEWS });
  expect([ok, reviews.pending, reviews.approved]).toEqual([true, [], digestsIn(REVIEWS).length]);
});

test('the same decisions get the same digests today', async () => {
  const reviews = join(folder(), 'reviews.yaml');
  await approve(ARCHIVE, { reviews, all: true, reason: 'Read again', by: 'Another reviewer' });
  expect(digestsIn(reviews)).toEqual(digestsIn(REVIEWS));
});
