import { readFileSync } from 'node:fs';
import { installedPath } from './installation.js';

/** A file of the licence index that ships with the tool. */
export function readLicenseData(name: string): Buffer {
  return readFileSync(installedPath('dist/lib/data/licenses', name));
}
