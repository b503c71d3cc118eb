import { mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

/** Writes `{ path: content }` below a folder; a null content is skipped. */
export function writeTree(root, files) {
  for (const [path, content] of Object.entries(files)) {
    if (content === null) continue;
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** A new scratch folder holding these files. */
export function folder(files = {}) {
  return writeTree(mkdtempSync(join(process.env.PACK_TEST_SCRATCH, 'tree-')), files);
}

/** The text of every file below a folder, by its path with "/". */
export function contents(root) {
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(join(root, path)).isFile());
  const slashed = paths.map((path) => path.replaceAll(sep, '/')).sort();
  return Object.fromEntries(slashed.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
}

export const RECIPE = `name: demo
version: 1.0.0
description: Plans meals for a week.
license: MIT
authors: [The Demo authors]
`;

export function skill(name, body = 'List seven dinners.') {
  return `---\nname: ${name}\ndescription: Use when planning meals.\n---\n\n# ${name}\n\n${body}\n`;
}

/** The smallest complete pack, with these files added, replaced or (null) removed. */
export function demoPack(files = {}) {
  return folder({
    'pack.yaml': RECIPE,
    'SOUL.md': 'You plan meals for a household.\n',
    'skills/meals/SKILL.md': skill('meals'),
    ...files,
  });
}
