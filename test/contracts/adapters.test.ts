import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { check, detectAdapter } from 'packwright';
import { describe, expect, test } from 'vitest';
import { codes, pack, packJson } from '../support/cli.js';
import { fakeToken } from '../support/random.js';
import { demoPack, folder, skill } from '../support/trees.js';
import { adapter, verdicts } from './fixtures.js';

const zig = (fields) => adapter({ language: 'zig', ...fields });
const naming = (pattern) => zig({ naming: { file_pattern: pattern } });

describe('check', () => {
  test.each([
    ['only a language', zig({}), []],
    ['nulls', zig({ commands: { build: null }, linter: null }), []],
    ['a BOM and CRLF', `\ufeff${zig({}).replaceAll('\n', '\r\n')}`, []],
    ['no language', adapter({ commands: { build: 'zig build' } }), ['warning no-language']],
    ['a confidence over 1', zig({ detection: { confidence: 1.5 } }), ['error invalid']],
    ['a file outside the project', zig({ detection: { files: ['../build.zig'] } }), ['error invalid']],
    ['a list for a command', zig({ commands: { test: ['zig', 'test'] } }), ['error invalid']],
    ['a lock file with no manager', zig({ package_manager: { detection: [{ lockfile: 'a' }] } }), ['error invalid']],
    [
      'an unknown kind of route',
      zig({ route_detection: { patterns: [{ type: 'page', regex: 'a' }] } }),
      ['error invalid'],
    ],
    ['broken YAML', '---\nadapter:\n  language: [\n---\n', ['error invalid']],
    ['an unclosed fence', '---\nadapter:\n  language: zig\n', ['error invalid']],
    ['a misspelt field', zig({ comands: {} }), ['warning unknown-field']],
    ['a field of its own, and another CI', zig({ 'x-team': 1, ci: { woodpecker: {} } }), []],
    ['a broken regex', naming('(a'), ['error invalid-regex']],
    ["Python's regex spellings", naming('(?i)(?P<a>x)(?P=a)'), []],
    ['a doubled backslash', naming('a\\\\.zig'), ['note doubtful-regex']],
    ['a single backslash', naming('a\\.zig'), []],
  ])('%s', async (_, text, expected) => {
    const result = await check(folder({ 'zig.md': text }));
    expect(verdicts(result, 'adapter')).toEqual(expected);
    expect(result.ok).toBe(!expected.some((verdict) => verdict.startsWith('error')));
  });

  test('one language twice is a fault only within a folder', async () => {
    expect(codes(await check(folder({ 'a.md': zig({}), 'b.md': zig({}) })))).toEqual(['adapter/duplicate-language']);
    expect(codes(await check(folder({ 'a/zig.md': zig({}), 'b/zig.md': zig({}) })))).toEqual([]);
  });

  test.each([
    ['adapters/zig.md', naming('('), ['error invalid-regex']],
    ['adapters/zig.md', '---\nadapter: zig\n---\n', ['error invalid']],
    ['skills/meals/references/zig.md', naming('('), ['error invalid-regex']],
    ['skills/meals/references/adapters/lora.md', '---\nadapter: lora\n---\n', []],
    ['skills/meals/references/db.md', '---\nadapter:\n  host: db\n---\n', []],
    ['adapters/README.md', '# Adapters\n\n```yaml\nadapter:\n  language: string\n```\n', []],
    ['skills/meals/SKILL.md', skill('meals').replace('---\n', '---\nadapter: {language: 1}\n'), []],
  ])('in a pack, %s', async (path, text, expected) => {
    expect(verdicts(await check(demoPack({ [path]: text })), 'adapter')).toEqual(expected);
  });
});

describe('detect', () => {
  const ADAPTERS = {
    'generic.md': adapter({ language: 'generic', detection: { files: [], confidence: 0.1 } }),
    'node.md': adapter({
      language: 'node',
      detection: { files: ['package.json'], confidence: 0.8 },
      commands: { build: '{pkg_manager} run build', test: '{pkg_manager} test', lint: null },
      package_manager: {
        detection: [{ lockfile: 'yarn.lock', manager: 'yarn' }],
        default: 'npm',
        install_command: '{manager} install',
      },
    }),
    'ruby.md': adapter({
      language: 'ruby',
      detection: {
        files: ['*.gemspec'],
        content_patterns: [{ file: '**/*.rb', pattern: '^module ' }],
        confidence: 0.8,
      },
    }),
    'zig.md': zig({ detection: { files: ['build.zig'], confidence: 0.9 } }),
  };
  const detect = (files, more = {}) => detectAdapter(folder(files), { adapters: folder({ ...ADAPTERS, ...more }) });
  const lines = ({ commands }) =>
    Object.entries(commands).flatMap(([name, found]) => (found ? `${name}: ${found.command} (${found.source})` : []));

  test.each([
    [{}, { language: 'generic', confidence: 0.1, packageManager: null }],
    [{ 'package.json': '' }, { language: 'node', confidence: 0.8, packageManager: 'npm', lockfile: null }],
    [
      { 'package.json': '', 'yarn.lock': '' },
      { packageManager: 'yarn', commands: { install: { command: 'yarn install' } } },
    ],
    [
      { 'package.json': '', 'build.zig': '' },
      { language: 'zig', candidates: [{ language: 'zig' }, { language: 'node' }] },
    ],
    [{ 'site/package.json': '' }, { language: 'generic' }],
    [{ 'a.gemspec': '' }, { language: 'ruby' }],
    [{ 'package.json': '', 'a.gemspec': '' }, { language: 'node' }],
    [{ 'package.json': '', 'a.gemspec': '', 'lib/a.rb': '# a\nmodule A' }, { language: 'ruby' }],
    [
      { 'package.json': '', 'harness/config/adapter.json': '{"language": "elm"}' },
      { language: 'elm', confidence: 1 },
    ],
  ])('%j', async (files, expected) => {
    expect(await detect(files)).toMatchObject({ ok: true, findings: [], ...expected });
  });

  test('each command comes from the first source that has it', async () => {
    const steps = [
      { name: 'test', command: 'vitest run' },
      { name: 'lint-arch', command: 'layers', skip_if_missing: 'layers.json' },
      { name: 'e2e', command: 'playwright test' },
    ];
    const result = await detect({
      'package.json': '',
      'harness/config/validate.json': JSON.stringify({ steps }),
      'docs/DEVELOPMENT.md': '## Test\n```sh\njest\n```\n## Formatting\n```\nprettier -w .\n```\n',
      Makefile: 'run := 1\n.PHONY: dev\nbuild lint: deps\n\techo serve: now\n',
      'README.md': '## Running\n```bash\nnode app.js\n```\n',
    });
    expect(lines(result)).toEqual([
      'install: npm install (adapter)',
      'build: npm run build (adapter)',
      'test: vitest run (override)',
      'lint: make lint (generic)',
      'format: prettier -w . (override)',
      'start: node app.js (generic)',
      'e2e: playwright test (override)',
    ]);
    expect(result.commands.lint.from).toBe('Makefile');
  });

  test.each([
    ['## Running the tests\n```bash\nmake test\n```', ['test: make test']],
    [
      '## Build and test\r\n```\r\n$ make build\r\n$ make test  # slow\r\n```',
      ['build: make build', 'test: make test'],
    ],
    ['## Commands\n```sh\n# Lint\nruff check \\\n  src\n```', ['lint: ruff check src']],
    ['## Build\n```sh\nnpm ci\nnpx tsc\n```', ['build: npx tsc']],
    ['| Test | `tox` |\n\n- **Lint**: `flake8`', ['test: tox', 'lint: flake8']],
    ['## Getting started\n```sh\ngit clone x\n```\n## Test\n```json\ntest\n```', []],
  ])('DEVELOPMENT.md: %j', async (text, expected) => {
    expect(lines(await detect({ 'DEVELOPMENT.md': text }))).toEqual(expected.map((line) => `${line} (override)`));
  });

  test.each([
    ['validate.json', '{'],
    ['validate.json', '{"steps": [{"name": "test"}]}'],
    ['adapter.json', '{"language": 1}'],
  ])('passes over %s holding %s, with a warning', async (name, text) => {
    const result = await detect({ 'package.json': '', [`.harness/config/${name}`]: text });
    expect(result).toMatchObject({ ok: true, commands: { test: { source: 'adapter' } } });
    expect(codes(result)).toEqual(['adapter/ignored-override']);
  });

  test('a broken adapter fails the run and is not used', async () => {
    const result = await detect(
      { 'build.zig': '' },
      { 'zig.md': zig({ detection: { files: ['build.zig'], confidence: 9 } }) },
    );
    expect(result).toMatchObject({ ok: false, language: 'generic' });
  });

  test('an endless regex is stopped, and no command is run or left unmasked', () => {
    const slow = zig({
      detection: { files: ['build.zig'], content_patterns: [{ file: 'build.zig', pattern: '(a{1,500})\\1\\1[bc]' }] },
      commands: { build: `touch ran; echo ${fakeToken()}` },
    });
    const project = folder({ 'build.zig': `${'a'.repeat(900_000)}!b` });
    // The timeout only ends a run that hangs.
    const result = packJson(['adapter', 'detect', '.', '--adapters', folder({ 'zig.md': slow })], {
      cwd: project,
      timeout: 60_000,
    });
    expect(result).toMatchObject({ status: 0, language: 'zig', findings: [{ code: 'adapter/slow-regex' }] });
    expect(JSON.stringify(result)).not.toContain(fakeToken());
    expect(existsSync(join(project, 'ran'))).toBe(false);
  });

  test('cannot run without a project or without adapters', () => {
    expect(pack(['adapter', 'detect', 'nowhere', '--adapters', folder(ADAPTERS)]).status).toBe(2);
    expect(pack(['adapter', 'detect', folder(), '--adapters', folder({ 'a.md': '# A' })]).status).toBe(2);
  });
});
