import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { install } from 'packwright';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { contents } from '../../archive/support.ts';
import { RECIPE, skill, writeTree } from '../../support/trees.ts';
import { configIn, installed, JOBS, job, jobList, jobsIn, release, TEMPLATE } from './support.ts';

// Each place holds a small number on each side, or 0 for nothing. The expected result is worked out from those alone.
const PLACES = ['skill', 'script', 'setting', 'server', 'job'].flatMap((kind) =>
  ['a', 'b', 'c'].map((name) => ({ kind, name })),
);
const value = fc.integer({ min: 0, max: 3 });
const edit = fc.oneof({ weight: 2, arbitrary: fc.constant(null) }, { weight: 1, arbitrary: value });
const sides = fc
  .tuple(value, edit, edit)
  .map(([base, mine, theirs]) => ({ base, mine: mine ?? base, theirs: theirs ?? base }));
const scenario = fc.tuple(
  fc.array(sides, { minLength: PLACES.length, maxLength: PLACES.length }),
  fc.constantFrom('mine', 'pack'),
);

function profileOf(values) {
  const of = (wanted, make) =>
    PLACES.flatMap(({ kind, name }, index) => (kind === wanted && values[index] ? [make(name, values[index])] : []));
  const section = (key, entries) => (entries.length > 0 ? { [key]: Object.fromEntries(entries) } : {});
  return {
    files: Object.fromEntries([
      ...of('skill', (name, number) => [`skills/${name}/SKILL.md`, skill(name, `Step ${number}.`)]),
      ...of('script', (name, number) => [`scripts/${name}.sh`, `echo ${number}\n`]),
    ]),
    config: {
      toolsets: ['web'],
      ...section(
        'display',
        of('setting', (name, number) => [name, number]),
      ),
      ...section(
        'mcp_servers',
        of('server', (name, number) => [name, { command: `server-${number}` }]),
      ),
    },
    jobs: of('job', (name, number) => job(name, { prompt: `Step ${number}.` })),
  };
}

function releaseOf(version, values) {
  const { files, config, jobs } = profileOf(values);
  const recipe = RECIPE.replace('1.0.0', version);
  return release({ ...files, 'pack.yaml': recipe, [TEMPLATE]: stringify(config), [JOBS]: jobList(...jobs) });
}

/** The table in docs/upgrades.md. */
function outcome({ base, mine, theirs }, kind) {
  if (base === theirs || mine === theirs) return mine;
  if (mine === base) return theirs;
  if (mine === 0) return kind === 'script' ? theirs : 0;
  return kind === 'setting' && theirs === 0 ? mine : 'conflict';
}

test("over random edits on both sides, the operator's stay, the pack's arrive, or nothing changes", async () => {
  const stops = new Set();
  const property = fc.asyncProperty(scenario, async ([places, choice]) => {
    const [base, mine, theirs] = ['base', 'mine', 'theirs'].map((side) => places.map((place) => place[side]));
    const root = await installed(await releaseOf('1.0.0', base));
    for (const path of Object.keys(profileOf(base).files)) rmSync(join(root, path));
    const { files, config, jobs } = profileOf(mine);
    const resumed = jobs.map((each) => ({ ...each, enabled: true, last_status: 'ok' }));
    writeTree(root, { ...files, 'config.yaml': `# Mine.\n\n${stringify(config)}`, [JOBS]: jobList(...resumed) });

    const before = contents(root);
    const next = await releaseOf('2.0.0', theirs);
    const outcomes = places.map((place, index) => outcome(place, PLACES[index].kind));
    const conflicts = outcomes.filter((each) => each === 'conflict').length;
    const { findings } = await install(next, { yes: true });
    expect(findings.filter(({ severity }) => severity === 'error')).toHaveLength(conflicts);
    stops.add(conflicts > 0);
    if (conflicts > 0) {
      expect(contents(root)).toEqual(before);
      await install(next, { yes: true, onConflict: choice });
    }

    const chosen = choice === 'mine' ? mine : theirs;
    const expected = profileOf(outcomes.map((each, index) => (each === 'conflict' ? chosen[index] : each)));
    const after = contents(root);
    const own = Object.entries(after).filter(([path]) => /^(?:skills\/.\/|scripts\/)/.test(path));
    expect(Object.fromEntries(own)).toEqual(expected.files);
    expect({ display: {}, mcp_servers: {}, ...configIn(root) }).toEqual({
      display: {},
      mcp_servers: {},
      ...expected.config,
    });
    expect(after['config.yaml']).toContain('# Mine.');
    const merged = jobsIn(root).sort((a, b) => a.id.localeCompare(b.id));
    const wasResumed = ({ id }) => resumed.some((each) => each.id === id);
    expect(merged).toMatchObject(expected.jobs.map((each) => ({ ...each, enabled: wasResumed(each) })));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(stops.size).toBe(2);
});
