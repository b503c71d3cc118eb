import { scrub } from 'packwright';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { LOGIN } from '../authoring/support.js';
import { codes } from '../support/cli.js';
import { demoPack, RECIPE, skill } from '../support/trees.js';

const ADDRESS = ['dagny', 'thornfield.io'].join('@');
const NAME = 'Dagny Brakhage';
const SKILL = 'skills/meals/SKILL.md';
const withKeys = (keys) => ({ [SKILL]: skill('meals').replace('\n---', `\n${keys}\n---`) });

beforeEach(() => {
  for (const [name, value] of Object.entries({ USER: LOGIN, GIT_AUTHOR_EMAIL: ADDRESS, GIT_AUTHOR_NAME: NAME }))
    vi.stubEnv(name, value);
});
afterEach(() => vi.unstubAllEnvs());

it.each([
  withKeys(`author: ${LOGIN}`),
  withKeys(`Author: "${LOGIN.toUpperCase()}"`),
  withKeys(`author: Hermes Agent + ${LOGIN}`),
  withKeys(`author: ${ADDRESS}`),
  withKeys(`author: ${NAME} <${ADDRESS}>`),
  withKeys(`metadata:\n  author: ${LOGIN}`),
  withKeys(`authors:\n  - ${LOGIN}`),
  withKeys(`author:\n  name: A Cook\n  email: ${ADDRESS}`),
  { 'skills/meals/scripts/a.py': `__author__ = "${LOGIN}"\n` },
])("the builder's account as a skill's author blocks until `authors` declares it: case %#", async (files) => {
  expect(codes(await scrub(demoPack(files)), 'error')).toEqual(['identity/builder']);
  const recipe = RECIPE.replace('The Demo authors', `"${NAME} (${LOGIN}) <${ADDRESS}>"`);
  expect(codes(await scrub(demoPack({ ...files, 'pack.yaml': recipe })), 'error')).toEqual([]);
});

it.each([
  withKeys(`author: ${NAME}`),
  withKeys('author: ovindheim'),
  withKeys(`author: Oddvar Vindheim <${ADDRESS.replace('dagny', 'oddvar')}>`),
  { 'skills/meals/a.py': `# Copyright 2026 ${LOGIN}\n` },
])("a full name, someone else's account and a copyright line pass: case %#", async (files) => {
  expect(codes(await scrub(demoPack(files)), 'error')).toEqual([]);
});
