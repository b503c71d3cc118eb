import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'packwright';
import { expect } from 'vitest';
import { needsNode } from './posix.ts';
import { demoPack, folder } from './trees.ts';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

export function buildDemo(files = {}, options = {}) {
  return build(demoPack(files), { out: folder(), ...options });
}

export async function builtDemo(files = {}, options = {}) {
  const result = await buildDemo(files, options);
  expect(result.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  return result;
}

/** Extracts with the system's tar, and returns the pack's folder. */
export function extracted(archive, name = 'demo') {
  const target = folder();
  execFileSync('tar', ['-xzf', archive, '-C', target]);
  return join(target, name);
}

export const shipped = (result, path) => readFileSync(join(extracted(result.archive.path), path), 'utf8');

/** A copy of an archive, alone in a new folder, after `edit` has changed its extracted files. */
export function repacked(archive, edit = () => {}) {
  const root = extracted(archive);
  edit(root);
  const copy = join(folder(), 'demo-1.0.0.tgz');
  execFileSync('tar', ['-czf', copy, '-C', join(root, '..'), 'demo'], {
    env: { ...process.env, COPYFILE_DISABLE: '1' },
  });
  return copy;
}

/** The environment in which the CLI runs this code first, with `fs` in scope, to stage a fault of the machine. */
export function withFault(code) {
  needsNode();
  const preload = join(folder({ 'fault.cjs': `const fs = require('node:fs');\n${code}` }), 'fault.cjs');
  return { env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` } };
}
