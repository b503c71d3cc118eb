import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { unchecked } from '../review/archives.js';
import { pack, packJson } from '../support/cli.js';
import { fakeToken } from '../support/random.js';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';

const DOMAIN = 'ravensgate.io';
const NAMES = ['dagny', 'oddvar', 'sunniva', 'torkel', 'ragnhild', 'eirik'];
const PEOPLE = { 'skills/meals/people.md': NAMES.map((name) => `Ask ${name}.brakhage@${DOMAIN}.\n`).join('') };
const LOGIN = 'dbrakhage';
const REPEATED = {
  'skills/meals/a.md': `Run /home/${LOGIN}/bin/plan.\n`,
  'skills/meals/b.md': `Log in as ${LOGIN}.\n`.repeat(5),
};
const TOKEN = { 'skills/meals/token.md': `Use ${fakeToken()}\n` };
const under = (top, files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [`${top}/${path}`, text]));
const source = (name, files) =>
  under(`packs/${name}`, {
    'pack.yaml': RECIPE.replace('demo', name),
    'SOUL.md': 'You plan meals.\n',
    'skills/meals/SKILL.md': skill('meals'),
    ...files,
  });

/** The arguments of the command that the output gives for answering one question. */
function suggested(stdout) {
  const line = /^ +pack (waive .* --question .*)$/m.exec(stdout)?.[1] ?? '';
  return Array.from(line.matchAll(/"([^"]*)"|'([^']*)'|\S+/g), ([word, double, single]) => double ?? single ?? word);
}

describe('text', () => {
  test('errors come first, and a question is listed once, with a few of its places', () => {
    const root = demoPack({ ...PEOPLE, ...TOKEN });
    const [{ id, text }] = packJson(['scrub', root]).questions;
    const { stdout, status } = pack(['scrub', root]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/^error secret\/token\n/);
    expect(stdout).toContain(`question ${id}  ${text}`);
    expect(stdout).not.toContain('error identity/');
    expect(stdout).not.toContain('brakhage');
    expect(stdout.match(/people\.md:\d/g)).toHaveLength(3);
    expect(stdout).toContain('not fit to publish (1 error, 1 question)');
    expect(pack(['scrub', root, '--verbose']).stdout.match(/people\.md:\d/g)).toHaveLength(NAMES.length);
  });

  test('questions alone accuse nobody', () => {
    const { stdout } = pack(['scrub', demoPack(PEOPLE)]);
    expect(stdout).toContain('waiting for answers (1 question)');
    expect(stdout).toContain('If a value is private');
  });

  test('repeats are counted under their finding, with the first places', () => {
    const { stdout } = pack(['scrub', demoPack(REPEATED)]);
    expect(stdout).toMatch(/a\.md:1.*\n +the same value is in 5 other places: \S+b\.md:1:11, .* and 2 more\n/);
  });

  test.each([
    ['scrub', 'meals'],
    ['scrub', 'packs/meals/pack.yaml'],
    ['scrub', 'packs/clean', 'packs/meals'],
    ['scrub', 'plain folder'],
    ['scrub', 'plain folder/skills/meals/people.md'],
    ['build', 'meals'],
    ['build', '--all'],
    ['review', 'meals'],
  ])('the command that `%s %s` suggests answers its question', (...args) => {
    const cwd = folder({ ...source('meals', PEOPLE), ...source('clean', {}), ...under('plain folder', PEOPLE) });
    const asked = pack(args, { cwd });
    expect(asked.status).toBe(1);
    expect(pack(suggested(asked.stdout), { cwd })).toMatchObject({ status: 0, stderr: '' });
    const { status, stdout } = pack(args, { cwd });
    expect(status).toBe(0);
    expect(stdout.match(/^answered .*/gm)).toEqual([expect.stringMatching(/people\.md:1:5 and 5 more {2}why/)]);
    expect(stdout).toMatch(/\(1 answer\)|, 1 answer\)/);
  });

  test.each([['scrub'], ['verify', '--foreign'], ['review', '--foreign'], ['unpack', '--foreign', '--to', 'out']])(
    'for an archive, %s says that only the author can answer',
    (command, ...flags) => {
      const { stdout } = pack([command, unchecked(PEOPLE), ...flags], { cwd: folder() });
      expect(stdout).toContain('Only the author can answer');
      expect(stdout).not.toContain('--question');
    },
  );

  test('a table of several runs tells open questions from errors', () => {
    const cwd = folder({ ...source('asked', PEOPLE), ...source('leaky', { ...PEOPLE, ...TOKEN }) });
    const rows = /^ .* {2}waiting for answers.*\n .* {2}failed/m;
    expect(pack(['build', '--all'], { cwd }).stdout).toMatch(rows);
    expect(pack(['verify', unchecked(PEOPLE), unchecked(TOKEN), '--foreign']).stdout).toMatch(
      /^ {2}waiting for answers .*\n {2}failed /m,
    );
  });

  test('no id is suggested for several files, since their folder may ask about more', () => {
    const { stdout } = pack(['scrub', 'skills/meals/people.md', 'SOUL.md'], { cwd: demoPack(PEOPLE) });
    expect(stdout).toContain('pack waive .\n');
    expect(stdout).not.toContain('--question');
  });
});

describe('JSON', () => {
  const files = { ...PEOPLE, ...REPEATED };
  const cwd = () => folder({ ...source('one', files), ...source('two', files) });
  const spot = ({ path, line, column }) => ({ path, line, column });

  test.each([
    ['scrub', 4, () => ['packs/one', 'packs/two']],
    ['build', 4, () => ['--all']],
    ['verify', 4, () => [unchecked(files), unchecked(files), '--foreign']],
    ['review', 2, () => ['one']],
    ['unpack', 2, () => [unchecked(files), '--foreign', '--to', 'out']],
    ['install', 2, () => [unchecked(files), '--foreign', '--name', 'demo', '--dry-run']],
    ['check', 0, () => ['.']],
    ['licenses', 0, () => ['.']],
    ['diff', 0, () => ['one', 'two']],
  ])('%s keeps questions in step with findings', (command, count, args) => {
    const { questions, findings } = packJson([command, ...args()], { cwd: cwd(), env: { HERMES_HOME: folder() } });
    expect(questions).toHaveLength(count);
    for (const { id, within, places } of questions)
      expect(findings.filter((found) => found.question === id && found.within === within).map(spot)).toEqual(places);
    expect(findings.filter(({ question }) => question)).toHaveLength(questions.flatMap(({ places }) => places).length);
    expect(findings.flatMap(({ repeats = [] }) => repeats)).toHaveLength((count / 2) * 5);
  });
});

describe('for a code host', () => {
  const run = (format, files = { ...PEOPLE, ...REPEATED, ...TOKEN }) => {
    const cwd = folder(source('meals', files));
    return { ...packJson(['scrub', 'meals'], { cwd }), ...pack(['scrub', 'meals', '--format', format], { cwd }) };
  };
  const placeOf = ({ physicalLocation: { artifactLocation, region } }) =>
    `${artifactLocation.uri}:${region?.startLine}`;

  test('a question is one SARIF result, with its other places and repeats as related locations', () => {
    const { stdout, status, questions } = run('sarif');
    const [token, login, people] = JSON.parse(stdout).runs[0].results;
    expect([status, token.ruleId, people.level]).toEqual([1, 'secret/token', 'error']);
    expect(people.message.text).toContain(`Question ${questions[1].id}: ${questions[1].text}`);
    expect(people.properties).toEqual({ question: questions[1].id });
    expect([...people.locations, ...people.relatedLocations].map(placeOf)).toEqual(
      NAMES.map((_, index) => `packs/meals/skills/meals/people.md:${index + 1}`),
    );
    expect(login.relatedLocations.map(placeOf)).toContain('packs/meals/skills/meals/b.md:5');
  });

  test('in an archive, a related location names its member', () => {
    const archive = unchecked(REPEATED);
    const { stdout } = pack(['scrub', 'demo.tgz', '--format', 'sarif'], { cwd: dirname(archive) });
    const [related] = JSON.parse(stdout).runs[0].results[0].relatedLocations;
    expect([placeOf(related), related.message.text]).toEqual(['demo.tgz:1', 'skills/meals/b.md:1: a repeat']);
  });

  test('a question is one annotation, and its answer is none', () => {
    const { stdout, questions } = run('github');
    expect(stdout.match(/^::error /gm)).toHaveLength(3);
    for (const { id, text } of questions) expect(stdout).toContain(`::Question ${id}: ${text}%0A`);
    expect(stdout).toContain('repeated in 5 other places');
    const cwd = demoPack(PEOPLE);
    pack(['waive', '.', '--all', '--reason', 'Invented people'], { cwd });
    expect(pack(['scrub', '.', '--format', 'github'], { cwd }).stdout).toBe('');
  });
});
