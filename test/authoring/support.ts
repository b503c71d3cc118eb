import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { init } from 'packwright';
import { fakeToken, seededText } from '../support/random.js';
import { folder, skill } from '../support/trees.js';

export const API_KEY = fakeToken('profile');
/** A password that no rule could recognise by its shape. */
export const PASSWORD = ['plum', 'orchard', seededText('pin', 4, '123456789'), 'lantern'].join('-');
export const LOGIN = 'dbrakhage';
export const HOME = ['', 'home', LOGIN].join('/');

export const read = (root, path) => readFileSync(join(root, path), 'utf8');
export const exists = (root, path) => existsSync(join(root, path));

export { contents } from '../support/trees.js';

/** Hermes's hash of a skill, given its files in Python's path order. */
export function hermesHash(algorithm, files, afterName = '') {
  const text = Object.entries(files).map(([name, content]) => name + afterName + content);
  return createHash(algorithm).update(text.join('')).digest('hex');
}

export function profile(files = {}) {
  return folder({
    'SOUL.md': 'You plan meals for a household.\n',
    '.env': `MODEL_API_KEY=${API_KEY}\nSHOP_PASSWORD=${PASSWORD}\n`,
    'memories/MEMORY.md': 'The neighbour is allergic to walnuts.\n',
    'skills/food/meals/SKILL.md': skill('meals'),
    ...files,
  });
}

/** A profile, the pack made from it, and the result of `init`. */
export async function copied(files = {}, options = {}) {
  const from = profile(files);
  const root = join(folder(), 'chef');
  return { from, root, result: await init(root, { from, ...options }) };
}

/** The option that `waive` passes to `scrubFix`, so that only these values are replaced. */
export const only = (...values) => ({
  only: new Set(values.map((value) => createHash('sha256').update(value).digest('hex').slice(0, 32))),
});
