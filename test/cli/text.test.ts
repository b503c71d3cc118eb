import { expect, test } from 'vitest';
import { pack, packJson } from '../support/cli.js';
import { folder } from '../support/trees.js';

const LONG = 'Use when planning the meals of a whole week for a household of any size at all.';
const many = (count, name) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `s${index}/SKILL.md`,
      `---\nname: ${name(index)}\ndescription: ${LONG}\n---\nGo.\n`,
    ]),
  );

test('what blocks comes first, and the rest is counted unless --verbose is given', () => {
  const root = folder({ ...many(200, (index) => `S_${index}`), 'z/SKILL.md': '---\nname: a: b\n---\nGo.\n' });
  const { stdout } = pack(['check', root]);
  expect(stdout).toMatch(/^error skill\/invalid-yaml\n {2}z\/SKILL\.md:2/);
  expect(stdout).toContain('note skill/description-cut (200)');
  expect(stdout.split('\n').length).toBeLessThan(20);
  expect(pack(['check', root, '--verbose']).stdout).toContain('s199/SKILL.md');
  expect(pack(['check', root, '--strict']).stdout).toMatch(/s0\/SKILL\.md[\s\S]*and 190 more/);
});

test('explain gives the cause and remedy of a code or an area, and suggests a near one', () => {
  expect(pack(['explain', 'identity/home-path']).stdout).toMatch(/Cause: .*home folder\n {2}Remedy: Write ~/);
  expect(packJson(['explain', 'signature']).entries.map(({ code }) => code)).toContain('signature/invalid');
  const { status, stderr } = pack(['explain', 'identity/hom-path']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('did you mean "identity/home-path"')]);
});

test('the help groups the commands by user, and a command gives an example', () => {
  expect(pack(['--help']).stdout).toMatch(
    /Authors:\n {2}init[\s\S]*Reviewers:\n {2}review[\s\S]*Operators:\n {2}install/,
  );
  expect(pack(['vendor', 'add', '--help']).stdout).toContain('Example:\n  pack vendor add ');
});
