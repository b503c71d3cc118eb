import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packJson } from '../support/cli.js';
import { demoPack, folder } from '../support/trees.js';

/** The path of an archive built from the demo pack with these files changed. */
export function built(files = {}, flags = []) {
  const result = packJson(['build', demoPack(files), '--out', folder(), ...flags]);
  if (!result.ok) throw new Error(JSON.stringify(result.findings, null, 2));
  return result.archive.path;
}

export function saved(bytes, name = 'case.tgz') {
  const path = join(folder(), name);
  writeFileSync(path, bytes);
  return path;
}

export { contents } from '../support/trees.js';
