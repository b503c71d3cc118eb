import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import base from './vitest.config.js';

// The tests that start the CLI, once more, with dist/bin/pack in its place.
const include = readdirSync('test', { recursive: true, encoding: 'utf8' })
  .map((path) => `test/${path.replaceAll('\\', '/')}`)
  .filter((path) => path.endsWith('.test.ts') && !path.startsWith('test/package/'))
  .filter((path) => /\b(?:pack|packJson)\(|\bPACK\b/.test(readFileSync(path, 'utf8')));

export default defineConfig({ ...base, test: { ...base.test, include, env: { PACK_TEST_EXECUTABLE: '1' } } });
