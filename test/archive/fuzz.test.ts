import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { fuzz } from '../../scripts/fuzz-archives/fuzz.js';
import { extractedListing, gnuTarListing, pythonListings } from '../../scripts/fuzz-archives/listings.js';
import { zipBytes } from '../../scripts/fuzz-archives/zip-builder.js';
import { FAULTS } from './fault-cases.js';
import { saved } from './support.js';

const hasOracles =
  String(spawnSync('tar', ['--version']).stdout).includes('GNU') && !spawnSync('python3', ['-V']).error;

test.skipIf(!hasOracles)('whatever is accepted, GNU tar and tarfile list identically', async () => {
  const { failures, accepted, refused } = await fuzz('tests', 1000);
  expect(failures).toEqual([]);
  expect(accepted).toBeGreaterThan(150);
  expect(Object.keys(refused).length).toBeGreaterThan(15);
});

const hasZipOracles = ['unzip', 'bsdtar', 'python3'].every((program) => !spawnSync(program, ['-h']).error);

test.skipIf(!hasZipOracles)('whatever zip is accepted, zipfile, unzip and bsdtar extract identically', async () => {
  const { failures, accepted, refused } = await fuzz('tests', 300, 'zip');
  expect(failures).toEqual([]);
  expect(accepted).toBeGreaterThan(50);
  expect(Object.keys(refused).length).toBeGreaterThan(8);
});

test.skipIf(!hasZipOracles)('the comparison notices a zip that tools read differently', () => {
  const file = saved(zipBytes([{ name: 'a.md' }, { name: 'b.md', only: 'local' }]), 'case.zip');
  expect(extractedListing('cat "$1" | bsdtar -xf -', file)).toContain('"b.md"');
  expect(pythonListings([file])[0]).toMatch(/^\["a\.md".*$/);
});

test.skipIf(!hasOracles)('the comparison notices an archive that the two tools read differently', () => {
  const file = saved(FAULTS['archive/hidden-data']['a prefix in a GNU header']([]));
  expect(gnuTarListing(file)).toContain('"demo/a.md"');
  expect(pythonListings([file])[0]).toContain('"other/demo/a.md"');
});
