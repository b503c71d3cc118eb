import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { ASKED_TOKENS } from '../../src/scrub/secrets/asked-tokens.js';
import { PROVEN_TOKENS } from '../../src/scrub/secrets/proven-tokens.js';
import { tokenRules } from '../../src/scrub/secrets/tokens.js';
import { fillRecipe, findingsOfEach } from './support.js';

const inProse = (recipes) => findingsOfEach(recipes.map((recipe) => `We have ${fillRecipe(recipe)} here.\n`));
const verdictOf = (found) => found.map(({ code, question }) => (question ? 'question' : code)).join(' ');

test('a proven token is an error and any other is a question, and both name the provider', async () => {
  const rows = [...PROVEN_TOKENS, ...ASKED_TOKENS];
  const rules = tokenRules();
  const found = await inProse(rows.map((_, index) => rules[index].hits[0]));
  expect(found.map((findings) => `${verdictOf(findings)}: ${findings[0]?.message}`)).toEqual([
    ...PROVEN_TOKENS.map(([name]) => `secret/token: ${name}`),
    ...ASKED_TOKENS.map(([name]) => `question: possibly ${name}`),
  ]);
});

test('a form that is not confirmed is never proof', () => {
  expect(PROVEN_TOKENS.filter(([, , , source]) => source === 'unconfirmed')).toEqual([]);
});

test.each([
  ['a length that the provider never issues', 'ghp_«a30»'],
  ['the same, where the row has no pattern of its own', 'pnu_«a30»'],
  ['an alphabet that the provider never uses', 'sk-or-v1-«a64»'],
  ['a word that writers put in dummies', 'ghp_«a32»FAKE'],
  ['counting in a random body', 'ghp_«a30»123456'],
  ['a bare sk- before no known form', 'sk-«a26»'],
  ['a short prefix that ends a word', 'alpha_«a44»'],
  ['the first line of an RSA key, which holds no secret', 'MIIEvQIBADANBgkq«»hkiG9w0BAQEFAAS«b34»'],
  ['a token with no marker', 'M«a25».«u6».«u38»'],
  ['a JWT, expired or not', '‹{"alg":"HS256"}›.‹{"exp":1500000000}›.«a43»'],
])('%s is a question', async (_, recipe) => {
  expect((await inProse([recipe])).map(verdictOf)).toEqual(['question']);
});

test.each([
  ['rsa', 'pkcs1', { modulusLength: 2048 }],
  ['rsa', 'pkcs8', { modulusLength: 2048 }],
  ['ec', 'sec1', { namedCurve: 'P-256' }],
  ['ec', 'pkcs8', { namedCurve: 'P-256' }],
  ['ed25519', 'pkcs8', {}],
])('a real %s key in %s is proven without its BEGIN and END lines', async (kind, type, options) => {
  const key = generateKeyPairSync(kind, options).privateKey.export({ type, format: 'der' }).toString('base64');
  expect((await inProse([key])).map(verdictOf)).toEqual(['secret/private-key']);
});
