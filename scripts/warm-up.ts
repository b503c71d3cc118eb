import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadChunk, saveCodeCache } from '../src/host/code-cache.js';
import { listFolder } from '../src/host/files.js';

// Bundled beside the CLI and run once by the build: what these commands compile is what later runs need not.
async function warmUp(): Promise<void> {
  const { run } = loadChunk<typeof import('../src/cli/program.js')>('program.cjs');
  const out = mkdtempSync(join(tmpdir(), 'pack-warm-up-'));
  process.env.PACK_CACHE_DIR = join(out, 'cache');
  for (const pack of listFolder('packs')) {
    for (const command of ['check', 'scrub', 'licenses']) await run([command, pack]);
    await run(['build', pack, '--out', out]);
  }
  for (const archive of listFolder(out).filter((name) => name.endsWith('.tgz')))
    await run(['verify', join(out, archive)]);
  for (const command of ['check', 'scrub', 'licenses']) await run([command, 'templates', '--format', 'json']);
  saveCodeCache();
  rmSync(out, { recursive: true });
  process.exitCode = 0;
}

void warmUp();
