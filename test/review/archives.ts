import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, review } from 'packwright';
import { create } from 'tar';
import { demoPack, folder, skill, writeTree } from '../support/trees.js';

export async function built(files = {}) {
  const result = await build(demoPack(files), { out: folder() });
  if (!result.ok) throw new Error(JSON.stringify(result.findings));
  return result.archive.path;
}

/** An archive that no build would let through. It has no manifest. */
export function unchecked(files) {
  const root = folder();
  writeTree(join(root, 'demo'), { 'SOUL.md': 'You plan meals.\n', 'skills/meals/SKILL.md': skill('meals'), ...files });
  const file = join(root, 'demo.tgz');
  create({ file, cwd: root, gzip: true, sync: true, portable: true }, ['demo']);
  return file;
}

export async function reviewed(archive, options = {}) {
  const result = await review(archive, { foreign: true, ...options });
  return { result, path: result.page.path, html: readFileSync(result.page.path, 'utf8') };
}
