import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { fuzz } from '../../scripts/fuzz-archives/fuzz.js';
import { gnuTarListing, pythonListings } from '../../scripts/fuzz-archives/listings.js';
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

test.skipIf(!hasOracles)('the comparison notices an archive that the two tools read differently', () => {
  const file = saved(FAULTS['archive/hidden-data']['a prefix in a GNU header']([]));
  expect(gnuTarListing(file)).toContain('"demo/a.md"');
  expect(pythonListings([file])[0]).toContain('"other/demo/a.md"');
});
