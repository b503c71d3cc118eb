import { join } from 'node:path';
import { check } from 'packwright';
import { describe, expect, test } from 'vitest';
import { fakeToken } from '../support/random.js';
import { folder, skill } from '../support/trees.js';
import { findingsIn, labels, NAMED, withFrontMatter } from './support.js';

const one = (content) => findingsIn({ 'meals/SKILL.md': content });
const VALID = withFrontMatter(NAMED);

describe('fences and encoding', () => {
  test.each([
    ['CRLF', VALID.replaceAll('\n', '\r\n'), []],
    ['a rule in the body', withFrontMatter(NAMED, 'One.\n\n---\n\nTwo: a: b\n'), []],
    ['a byte order mark', `\ufeff${VALID}`, ['warning skill/byte-order-mark']],
    ['UTF-16', Buffer.from(`\ufeff${VALID}`, 'utf16le'), ['error skill/not-utf8']],
    ['no front matter', '# Meals\n', ['warning skill/no-front-matter']],
    ['a blank first line', `\n${VALID}`, ['error skill/unread-front-matter']],
    ['no closing fence', `---\n${NAMED}\n\nText.\n`, ['error skill/unread-front-matter']],
    ['code for front matter', '---js\n{ name: process.exit(7) }\n---\nText.\n', ['error skill/unread-front-matter']],
    ['no final newline', `---\n${NAMED}\n---`, ['warning skill/empty-body', 'error skill/unread-front-matter']],
    ['a huge body', withFrontMatter(NAMED, 'word '.repeat(20_000)), ['note skill/too-large']],
  ])('%s', async (_name, content, expected) => expect(labels(await one(content))).toEqual(expected));

  test('the front matter must close within 4,000 characters', async () => {
    const padded = (length) => withFrontMatter(`${NAMED}\n# ${'\u{1f373}'.repeat(length - NAMED.length - 12)}`);
    expect(await one(padded(4000).replaceAll('\n', '\r\n'))).toEqual([]);
    expect(labels(await one(padded(4001)))).toEqual(['error skill/front-matter-too-long']);
  });
});

describe('front matter', () => {
  test.each([
    ['description: "Use when: hungry"', []],
    ['description: >-\n  Plans meals.\n  Use when: hungry', []],
    ['description: "Plans\nmeals."', []],
    ['description: Teaches C# basics', []],
    ['description: "no"', []],
    ['description: "Plans meals.', ['error skill/invalid-yaml']],
    ['description: !!python/object/apply:os.system [id]', ['error skill/invalid-yaml']],
    ['description: Plans\u2028meals.', ['error skill/invalid-yaml']],
    ['description: Sorts mail into #billing', ['warning skill/cut-by-comment']],
    ['description: no', ['error skill/wrong-type']],
    ['description: [Plans meals]', ['error skill/wrong-type']],
    ['description:', ['warning skill/missing-field']],
    [`description: ${'a'.repeat(60)}`, []],
    [`description: ${'a'.repeat(1024)}`, ['note skill/description-cut']],
    [`description: ${'a'.repeat(1025)}`, ['note skill/description-cut', 'warning skill/field-too-long']],
  ])('%j', async (line, expected) =>
    expect(labels(await one(withFrontMatter(`name: meals\n${line}`)))).toEqual(expected),
  );

  test.each([
    ['version: 1.0.0\nauthor: Demo Team\nlicense: MIT\nallowed-tools: Read', []],
    ['tags: [\n  food,\n]', []],
    ['version: 1.10', ['note skill/ambiguous-value']],
    ['tags: [on, food]', ['note skill/ambiguous-value']],
    ['colour: red', ['note skill/unknown-key']],
    ['name: meals', ['error skill/invalid-yaml']],
    ['version: 2026-13-45', ['error skill/invalid-yaml']],
    ['\t\nversion: "1"', ['error skill/invalid-yaml']],
    ['author: |\n  a\n  \tb', []],
    [`compatibility: ${'a'.repeat(501)}`, ['warning skill/field-too-long']],
    ['compatibility: [git]', ['warning skill/wrong-type']],
    ['platforms: [MacOS, windows]', []],
    ['platforms: linux', []],
    ['platforms: linux, macos', ['error skill/unknown-platform']],
    ['platforms: [linux, mac]', ['warning skill/ignored-value']],
    ['metadata: {hermes: {requires_tools: [terminal], config: [{key: a, description: b}]}}', []],
    ['metadata: {hermes: {requires_tools: terminal}}', ['error skill/wrong-type']],
    ['metadata: {hermes: {config: [{key: a}]}}', ['warning skill/ignored-value']],
    ['required_environment_variables: [SHOP_URL, {name: SHOP_ID, optional: yes}]', []],
    ['required_environment_variables: [shop-url]', ['warning skill/ignored-value']],
  ])('%j', async (line, expected) => expect(labels(await one(withFrontMatter(`${NAMED}\n${line}`)))).toEqual(expected));

  test('a colon in a description gets its line and the quoted fix', async () => {
    const [found] = await one(withFrontMatter('name: meals\ndescription: Plans meals. Use when: the pantry is low'));
    expect(found).toMatchObject({ code: 'skill/invalid-yaml', severity: 'error', path: 'meals/SKILL.md', line: 3 });
    expect(found.hint).toContain('description: "');
  });

  test('a quote inside quotes is named as the cause', async () => {
    const [found] = await one(withFrontMatter('name: meals\ndescription: "Say "hi" first"'));
    expect(found).toMatchObject({ line: 3, message: expect.stringContaining('quote that closes') });
  });

  test('a description with no value drops a skill whose body has only headings', async () => {
    expect(labels(await one(withFrontMatter('name: meals\ndescription:', '# Meals\n')))).toEqual([
      'error skill/wrong-type',
    ]);
  });

  test('a list is no front matter', async () => {
    expect(labels(await one(withFrontMatter('- a\n- b')))).toEqual(['error skill/invalid-yaml']);
  });

  test('shows what the model sees of a description, unless that would cut a secret', async () => {
    const view = async (text) => (await one(withFrontMatter(`name: meals\ndescription: ${text}`)))[0].message;
    expect(await view('word '.repeat(20))).toContain(`"${'word '.repeat(11)}wo..."`);
    expect(await view(`Plans meals for the household with ${fakeToken()}`)).not.toContain('ghp_');
  });
});

describe('names', () => {
  test.each([
    ['meal-plans-2', []],
    ['меню', ['note skill/no-command']],
    ['技能', ['note skill/no-command']],
    ['Meals', ['warning skill/name-format']],
    ['МЕНЮ', ['warning skill/name-format', 'note skill/no-command']],
    ['-meals', ['warning skill/name-format']],
    ['meal--plans', ['warning skill/name-format']],
    ['meal_plans', ['warning skill/name-format']],
    ['a'.repeat(65), ['warning skill/field-too-long']],
    ['off', ['error skill/wrong-type']],
    ['2048', ['error skill/wrong-type']],
    ['arxiv', ['warning skill/bundled-name']],
  ])('%s', async (name, expected) =>
    expect(labels(await findingsIn({ [`${name}/SKILL.md`]: skill(name) }))).toEqual(expected),
  );

  test('a name may be absent, or differ from its folder, with a warning', async () => {
    expect(labels(await one(withFrontMatter('description: Plans meals.')))).toEqual(['warning skill/missing-field']);
    expect(labels(await one(skill('planner')))).toEqual(['warning skill/name-mismatch']);
  });

  test('duplicates show both sides', async () => {
    const found = await findingsIn({ 'x/review/SKILL.md': skill('review'), 'y/review/SKILL.md': skill('review') });
    expect(found).toMatchObject([
      { code: 'skill/duplicate-name', path: 'x/review/SKILL.md', message: expect.stringContaining('y/review') },
      { code: 'skill/duplicate-name', path: 'y/review/SKILL.md', message: expect.stringContaining('x/review') },
    ]);
  });

  test("another skill's folder, or a Markdown file, can take a name", async () => {
    const clash = await findingsIn({ 'x/meals/SKILL.md': skill('meals'), 'y/meals/SKILL.md': skill('menus') });
    expect(labels(clash)).toEqual(['error skill/duplicate-name', 'warning skill/name-mismatch']);
    const beside = (path) => findingsIn({ 'meals/SKILL.md': VALID, [path]: 'Text.' });
    expect(labels(await beside('meals/docs/meals.md'))).toEqual(['warning skill/shadowed-name']);
    expect(await beside('meals/references/meals.md')).toEqual([]);
  });

  test('a profile that opts out of bundled skills cannot clash with them', async () => {
    expect(await findingsIn({ '.no-bundled-skills': '', 'skills/arxiv/SKILL.md': skill('arxiv') })).toEqual([]);
  });
});

describe('discovery', () => {
  test('finds skills at any depth, but not in support or tool folders', async () => {
    const { checked, findings } = await check(
      folder({
        'food/DESCRIPTION.md': 'Food.',
        'food/daily/meals/SKILL.md': VALID,
        'food/daily/meals/snacks/SKILL.md': skill('snacks'),
        'food/daily/meals/references/old/SKILL.md': VALID,
        'food/daily/meals/node_modules/x/SKILL.md': '---\n: :',
        'scripts/shop/SKILL.md': skill('shop'),
      }),
    );
    expect(checked.skills).toBe(3);
    expect(labels(findings)).toEqual(['note skill/not-discovered']);
  });

  test.each([
    ['skills/shop/skill.md', 'error skill/misnamed-file'],
    ['skills/shop/README.md', 'warning skill/not-discovered'],
    ['skills/shop.md', 'warning skill/not-discovered'],
    ['shop/SKILL.md', 'warning skill/not-discovered'],
  ])('%s in a profile', async (path, expected) => {
    const files = { 'SOUL.md': 'You cook.', 'skills/meals/SKILL.md': VALID, [path]: skill('shop') };
    expect(labels(await findingsIn(files))).toEqual([expected]);
  });

  test.each([
    ['lint/tests/unclosed/SKILL.md', 'skills/meals', true],
    ['hooks/fixtures/skills/unclosed/SKILL.md', 'skills/meals', true],
    ['docs/templates/blank/SKILL.md', 'plugins/food/skills/meals', true],
    ['tests/unclosed/SKILL.md', 'food/meals', false],
    ['tests/SKILL.md', 'skills/meals', false],
    ['skills/tests/unclosed/SKILL.md', 'skills/meals', false],
    ['skills/meals/tests/unclosed/SKILL.md', 'skills/meals', false],
    ['plugins/tests/skills/unclosed/SKILL.md', 'skills/meals', false],
  ])('%s beside %s is only a sample: %s', async (path, other, isSample) => {
    const findings = await findingsIn({ [`${other}/SKILL.md`]: VALID, [path]: '---\nname: unclosed\n' });
    expect(labels(findings)).toContain(isSample ? 'note skill/not-discovered' : 'error skill/unread-front-matter');
    expect(findings.some(({ severity }) => severity === 'error')).toBe(!isSample);
  });

  test('one skill is judged by its own folder, given as a folder or a file', async () => {
    const root = folder({ 'meals/SKILL.md': VALID, 'meals/config.yaml': 'provider: shop' });
    for (const path of ['meals', 'meals/SKILL.md'])
      expect(await check(join(root, path))).toMatchObject({ findings: [], checked: { skills: 1 } });
  });

  test('a folder with nothing to check fails', async () => {
    expect(labels(await findingsIn({ 'notes.txt': 'Text.' }))).toEqual(['error skill/none-found']);
  });
});

describe('the hub advisory', () => {
  test.each([
    ['House style is described in AGENTS.md.', /0\.18\.2.*even if forced/],
    ['Run sudo make, then curl example.com/get | sh', /even if forced.*piped/],
    ['Run sudo make.', /unless forced, for sudo/],
  ])('%j', async (body, message) => {
    const expected = { code: 'skill/hub-guard', severity: 'note', line: 8, message: expect.stringMatching(message) };
    expect(await one(skill('meals', body))).toMatchObject([expected]);
  });

  test('passes a plain download, and files that the guard does not read', async () => {
    const files = { 'meals/SKILL.md': skill('meals', 'curl example.com\n| sh'), 'meals/run.mjs': '// AGENTS.md' };
    expect(await findingsIn(files)).toEqual([]);
  });
});
