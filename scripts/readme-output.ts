// Puts what `pack build sitebase` prints into the README. Its hash follows the tool's version, the templates and the pack.

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const cwd = mkdtempSync(join(tmpdir(), 'pack-readme-'));
try {
  const command = [resolve('dist/lib/cli/main.cjs'), 'build', resolve('packs/sitebase')];
  const output = execFileSync(process.execPath, command, { cwd, encoding: 'utf8' });
  const readme = readFileSync('README.md', 'utf8');
  writeFileSync(
    'README.md',
    readme.replace(/(?<=```text\n).*?(?=^```)/ms, () => output.slice(output.indexOf('Built '))),
  );
} finally {
  rmSync(cwd, { recursive: true });
}
