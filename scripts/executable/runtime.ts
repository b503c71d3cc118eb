import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { extract } from 'tar';

const DOWNLOADS = 'dist/runtimes';
const LOCKED: Record<string, { version: string; integrity: string }> = JSON.parse(
  readFileSync('package-lock.json', 'utf8'),
).packages;

/** The installed compiler. Its npm package gives it this name on every system. */
export const BUN: string = resolve('node_modules/bun/bin/bun.exe');
export const BUN_VERSION: string = LOCKED['node_modules/bun']?.version ?? '';
export const HOST_TARGET: string = `${process.platform.replace('win32', 'windows')}-${process.arch}`;

/** Fetches Bun's runtime for another system, such as `darwin-arm64`, and holds it to the digest in our lockfile. */
export function runtimeFor(target: string): string {
  const name = `@oven/bun-${target.replace('arm64', 'aarch64')}`;
  const locked = LOCKED[`node_modules/${name}`];
  if (!locked) throw new Error(`Bun has no runtime for "${target}"; try linux-arm64, darwin-arm64 or windows-x64`);
  const folder = resolve(DOWNLOADS, target);
  mkdirSync(folder, { recursive: true });
  const fetched = execSync(`npm pack --silent ${name}@${locked.version}`, { cwd: folder, encoding: 'utf8' }).trim();
  const file = resolve(folder, fetched);
  if (`sha512-${createHash('sha512').update(readFileSync(file)).digest('base64')}` !== locked.integrity)
    throw new Error(`${name} does not have the digest that package-lock.json records`);
  extract({ file, cwd: folder, sync: true });
  return resolve(folder, 'package/bin', target.startsWith('windows') ? 'bun.exe' : 'bun');
}
