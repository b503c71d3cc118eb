import { chmodSync, cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import fc from 'fast-check';
import * as library from 'packwright';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { builtDemo, repacked } from '../support/builds.ts';
import { pack } from '../support/cli.ts';
import { IS_POSIX, needsPosix } from '../support/posix.js';
import { fakeToken, seededText } from '../support/random.ts';
import { folder, RECIPE, skill, writeTree } from '../support/trees.ts';
import { MIT, upstream } from '../vendor/fixtures.ts';

const TERM = 'thornquist';
const TOKEN = fakeToken();
/** Nothing but the key beside it, in one file, says that it is a secret. */
const KEYED = seededText(2, 24, 'abcdef0123456789');
const PLANTS = { term: TERM, token: TOKEN, keyed: KEYED };
const TELLTALES = [TERM, TOKEN.slice(4, 16), TOKEN.slice(-12), KEYED.slice(0, 12), KEYED.slice(-12)];
const KEY_FILE = { 'skills/meals/settings.yaml': `api_key: ${KEYED}\n` };

const fronted = (fields) => `---\n${fields}\n---\n\nCook.\n`;
const component = (x) =>
  `  component: {id: side, type: skill, name: ${x}, category: ${x}}\n  capabilities: {tags: [${x}], domains: [${x}]}`;

/** Each gives the files of a pack that hold a value in one kind of place. */
const PLACES = {
  content: (x) => ({ 'SOUL.md': `You cook for ${x} daily.\n`, 'skills/meals/a.py': `print("${x}")\n` }),
  link: (x) => ({ 'skills/meals/SKILL.md': skill('meals', `See [it](references/${x}.md) and \`scripts/${x}.py\`.`) }),
  fileName: (x) => ({ [`skills/meals/notes-${x}.md`]: 'Notes.\n' }),
  folderName: (x) => ({ [`skills/${x}/SKILL.md`]: skill('other'), [`skills/${x}/LICENSE`]: MIT }),
  frontMatter: (x) => ({
    'skills/front/SKILL.md': fronted(`name: ${x}\ndescription: Meals for ${x}.\nlicense: ${x}\nauthor: ${x}\n${x}: 1`),
  }),
  record: (x) => ({ 'skills/side/SKILL.md': fronted(`name: side\ndescription: Meals.\nmetadata:\n${component(x)}`) }),
  enumeration: (x) => ({
    'skills/kinds/SKILL.md': fronted(
      `name: kinds\ndescription: Meals.\napplies_when: {${x}: ${x}}\nmetadata:\n  component: {id: ${x}, type: ${x}, status: ${x}}`,
    ),
  }),
  brokenYaml: (x) => ({ 'skills/broken/SKILL.md': fronted(`name: [${x}\ndescription: *${x}`) }),
  config: (x) => ({ 'config.template.yaml': `${x}: 1\nmcp_servers:\n  ${x}: {command: ${x}, type: ${x}}\n` }),
  recipeField: (x) => ({ 'pack.yaml': RECIPE.replace('a week', x).replace('The Demo authors', x) }),
  recipeKey: (x) => ({ 'pack.yaml': `${RECIPE}${x}: ${x}\n` }),
  report: (x) => ({
    'report.json': JSON.stringify({
      arp_version: '1.2.1',
      agent: x,
      api_key: KEYED,
      report: { summary: x, severity: x, [x]: 1, warnings: [{ message: x, category: 'quality', status: x }] },
    }),
  }),
  adapter: (x) => ({
    'adapters/a.md': fronted(
      `api_key: ${KEYED}\nadapter:\n  language: ${x}\n  detection: {files: [pack.yaml]}\n  commands: {${x}: run ${x}, test: ${x}}`,
    ),
  }),
};

const P = 'packs/demo';
const TO = 'skills/meals/references/up';
const ARCHIVE = 'planted.tgz';

/** A command line, and the same as a call. `x` is an argument that the scene chose; `url` leads to planted files. */
const commands = (x, url) => [
  [`check ${P}`, (l) => l.check(P)],
  [`check ${x}`, (l) => l.check(x)],
  [`check ${P} --with ${x}`, (l) => l.check(P, { with: [x] })],
  [`check ${P}/skills`, (l) => l.check(`${P}/skills`)],
  [`scrub ${P}`, (l) => l.scrub(P)],
  [`scrub ${ARCHIVE}`, (l) => l.scrub(ARCHIVE)],
  [`scrub loop-${x}/a`, (l) => l.scrub(`loop-${x}/a`)],
  [`scrub ${P} --fix --dry-run`, (l) => l.scrubFix(P, { dryRun: true })],
  [`waive ${P} --all --reason fine --dry-run`, (l) => l.waive(P, { all: true, reason: 'fine', dryRun: true })],
  [`waive ${P} ${x} --reason fine`, (l) => l.waive(P, { at: [x], reason: 'fine' })],
  [`build ${P}`, (l) => l.build(P)],
  ['build --all', (l) => l.buildAll({})],
  [`build clean --out out-${x}`, (l) => l.build('clean', { out: `out-${x}` })],
  [`build clean --out clean.tgz/${x}`, (l) => l.build('clean', { out: `clean.tgz/${x}` })],
  [`build --${x}`, (l) => l.build('clean', { sign: x })],
  [`verify ${ARCHIVE}`, (l) => l.verify(ARCHIVE)],
  [`verify clean.tgz ${ARCHIVE}`, (l) => l.verifyAll(['clean.tgz', ARCHIVE])],
  [`verify clean.tgz --source ${P}`, (l) => l.verify('clean.tgz', { source: P })],
  [`licenses ${P}`, (l) => l.licenses(P).then(withDocuments)],
  [`licenses ${ARCHIVE}`, (l) => l.licenses(ARCHIVE).then(withDocuments)],
  [`review ${ARCHIVE} --previous clean.tgz --out page.html`, (l) => l.review(ARCHIVE, PAGE)],
  [`diff clean.tgz ${ARCHIVE}`, (l) => l.diff('clean.tgz', ARCHIVE)],
  [`diff ${P} clean`, (l) => l.diff(P, 'clean')],
  [`unpack clean.tgz --to to-${x}`, (l) => l.unpack('clean.tgz', { to: `to-${x}` })],
  [
    `export clean.tgz --as skills --out zips-${x}`,
    (l) => l.exportArchive('clean.tgz', { as: 'skills', out: `z-${x}` }),
  ],
  [
    `export clean.tgz --as well-known --out site-${x}`,
    (l) => l.exportArchive('clean.tgz', { as: 'well-known', out: `s-${x}` }),
  ],
  [`publish ${ARCHIVE} --to ${x}`, (l) => l.publish(ARCHIVE, { to: x })],
  [`export ${ARCHIVE} --as oasf`, (l) => l.exportArchive(ARCHIVE, { as: 'oasf' })],
  ['init fresh --from profile', (l) => l.init('fresh', { from: 'profile' })],
  [`init ${x}`, (l) => l.init(x)],
  ['sync clean --from profile --dry-run', (l) => l.sync('clean', { from: 'profile', dryRun: true })],
  [`vendor add clean ${url} --to ${TO}`, (l) => l.vendorAdd('clean', url, { to: TO })],
  ['vendor update pinned --dry-run', (l) => l.vendorUpdate('pinned', { dryRun: true })],
  [`install ${ARCHIVE} --name ${x} --dry-run`, (l) => l.install(ARCHIVE, { name: x, dryRun: true })],
  [
    `approve ${ARCHIVE} --reviews r.json --reason Read`,
    (l) => l.approve(ARCHIVE, { reviews: 'r.json', reason: 'Read' }),
  ],
  [`check ${P} --fix --dry-run`, (l) => l.checkFix(P, { dryRun: true })],
  [`vendor record ${P} ${x}`, (l) => l.vendorRecord(P, { folders: [x] })],
  [`vendor check ${P}`, (l) => l.vendorCheck(P)],
  [`vendor sync ${P} --from ${x}`, (l) => l.vendorSync(P, { from: x })],
  [`select ${P} --profile facts.yaml`, (l) => l.selectSkills(P, { profile: 'facts.yaml' })],
  [`capability route ${P} ${x}`, (l) => l.routeCapability(P, x)],
  [`adapter detect ${P} --adapters ${P}/adapters`, (l) => l.detectAdapter(P, { adapters: `${P}/adapters` })],
  [`report validate ${P}/report.json`, (l) => l.validateReports([`${P}/report.json`])],
  [`report fingerprint ${P}/report.json`, (l) => l.fingerprintWarnings(`${P}/report.json`)],
  [`catalog index ${P}`, (l) => l.indexCatalog([P])],
  [`catalog search meals ${x}`, (l) => l.searchCatalog(`meals ${x}`)],
  ['catalog compare side meals', (l) => l.compareComponents(['side', 'meals'])],
  [`catalog related ${x}`, (l) => l.relatedComponents(x)],
  [`catalog record meals --success --task ${x}`, (l) => l.recordUsage([{ id: 'meals', success: true, task: x }])],
  ['catalog stats', (l) => l.catalogStats()],
];
const PAGE = { previous: 'clean.tgz', out: 'page.html' };

const withDocuments = (result) => [
  result,
  ...[library.spdxDocument, library.cycloneDxDocument, library.markdownDocument].map((write) => write(result)),
];

let clean = '';
const home = process.cwd();
beforeAll(async () => {
  clean = (await builtDemo()).archive.path;
});
afterAll(() => process.chdir(home));

/** Makes and enters a working folder with the value in these places: in a pack, an archive, a profile and an upstream. */
async function enterScene(plant, places) {
  const value = PLANTS[plant];
  // A command that reads no pack cannot know the keyed value, so arguments get the others.
  const argument = plant === 'keyed' ? TERM : value;
  const base = { 'pack.yaml': RECIPE, 'SOUL.md': 'You cook.\n', 'skills/meals/SKILL.md': skill('meals') };
  const { 'pack.yaml': recipe, ...planted } = Object.assign({ ...KEY_FILE }, ...places.map((at) => PLACES[at](value)));
  const cwd = join(folder(), `work-${argument}`);
  for (const name of ['clean', 'pinned']) writeTree(join(cwd, 'packs', name), base);
  writeTree(join(cwd, P), { ...base, ...planted, 'pack.yaml': recipe ?? RECIPE });
  writeTree(join(cwd, 'profile'), { ...base, ...planted, 'pack.yaml': null });
  process.chdir(
    writeTree(cwd, { 'pack.private.yaml': `terms: [${TERM}]\n`, 'facts.yaml': `${argument}: ${argument}\n` }),
  );
  cpSync(clean, 'clean.tgz');
  cpSync(
    repacked(clean, (root) => writeTree(root, planted)),
    ARCHIVE,
  );
  if (IS_POSIX) symlinkSync(`loop-${argument}`, `loop-${argument}`);
  const source = upstream({ LICENSE: MIT, 'skills/meals/settings.yaml': 'a: 1\n' });
  await library.vendorAdd('pinned', source.url, { to: TO });
  source.commit(planted, 'v1.1.0');
  return commands(argument, source.url);
}

function leaksIn(label, output) {
  const text = `${output}${existsSync('page.html') && label.startsWith('review') ? readFileSync('page.html') : ''}`;
  const lines = text
    .split('\n')
    .filter((line) => TELLTALES.some((part) => line.toLowerCase().includes(part.toLowerCase())));
  return lines.slice(0, 3).map((line) => `${label}: ${line.trim().slice(0, 200)}`);
}

const WHOLE = { depth: null, maxArrayLength: null, maxStringLength: null, showHidden: true };

async function libraryLeaks(scene) {
  const leaks = [];
  for (const [line, call] of scene) {
    const output = await call(library).catch((error) => error);
    // A mistake in a call would otherwise pass for a clean output.
    if (output instanceof Error) expect(output.code, `${line}: ${output.message}`).not.toBe('internal');
    leaks.push(...leaksIn(line, inspect(output, WHOLE)));
  }
  return leaks;
}

const plants = Object.keys(PLANTS);
const everywhere = Object.keys(PLACES).filter((place) => place !== 'recipeKey');
const somewhere = fc.subarray(Object.keys(PLACES), { minLength: 1, maxLength: 4 });
const runs = (usual) => ({ seed: 20, endOnFailure: true, numRuns: usual * Number(process.env.PACK_TEST_EFFORT ?? 1) });

test.each(plants)('no function returns or throws a %s that is planted everywhere', async (plant) => {
  expect(await libraryLeaks(await enterScene(plant, everywhere))).toEqual([]);
});

test('nor one that is planted in a few places', () =>
  fc.assert(
    fc.asyncProperty(fc.constantFrom(...plants), somewhere, async (plant, places) => {
      expect(await libraryLeaks(await enterScene(plant, places))).toEqual([]);
    }),
    runs(3),
  ));

test('no command prints one, in any format', () => {
  const FORMATS = ['text', 'json', 'sarif', 'github'];
  let round = 0;
  const property = fc.asyncProperty(fc.constantFrom(...plants), fc.nat(11), async (plant, shift) => {
    const scene = await enterScene(plant, round++ % 2 ? everywhere.filter((_, at) => (at + shift) % 3) : everywhere);
    const leaks = scene.flatMap(([line], index) => {
      const formats = line.startsWith('licenses') ? ['text', 'spdx', 'cyclonedx', 'markdown'] : FORMATS;
      const args = [...line.split(' '), '--verbose', '--format', formats[(index + shift) % 4]];
      const { stdout, stderr } = pack(args, { cwd: process.cwd(), env: { PACK_DEBUG: '1' } });
      expect(stderr).not.toMatch(/Allowed choices|missing required|too many arguments/);
      return leaksIn(args.join(' '), stdout + stderr);
    });
    expect(leaks).toEqual([]);
  });
  return fc.assert(property, runs(1));
});

test.skipIf(process.getuid?.() === 0)('a folder that may not be read is named masked', async () => {
  needsPosix();
  const scene = await enterScene('term', ['folderName']);
  chmodSync(`${P}/skills/${TERM}`, 0);
  try {
    expect(await libraryLeaks(scene)).toEqual([]);
  } finally {
    chmodSync(`${P}/skills/${TERM}`, 0o755);
  }
});
