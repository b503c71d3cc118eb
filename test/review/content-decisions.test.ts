import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { approve, build, licenses, review, verify } from 'packwright';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { repacked, sha256 } from '../support/builds.ts';
import { pack, REPOSITORY } from '../support/cli.ts';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.ts';

const GUARD = 'hooks:\n  pre_tool_call: [{command: sh guard.sh}]\n';
const AGENT = 'agent: {max_turns: 10}\n';
const SKILL = 'skills/meals/SKILL.md';

async function release(version, files = {}, { name = 'demo', out = folder() } = {}) {
  const recipe = RECIPE.replace('1.0.0', version).replace('demo', name);
  const result = await build(demoPack({ 'pack.yaml': recipe, ...files }), { out });
  expect(result.findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  return result.archive.path;
}

const newFile = () => join(folder(), 'reviews.yaml');
const decisionsIn = (reviews) => parse(readFileSync(reviews, 'utf8')).decisions;

async function approved(archive, reviews = newFile(), options = {}) {
  await approve(archive, { reviews, reason: 'Read it', all: true, ...options });
  return reviews;
}

async function asked(archive, reviews) {
  const result = await verify(archive, { reviews });
  expect(result.ok).toBe(result.reviews.pending.length === 0);
  return result.reviews.pending.map(({ status, place }) => `${status} ${place}`);
}

describe('a removal', () => {
  test('is asked about once, while the earlier release stays approved', async () => {
    const first = await release('1.0.0', { 'config.yaml': AGENT + GUARD });
    const second = await release('1.1.0', { 'config.yaml': AGENT });
    const reviews = await approved(first);
    expect(await asked(second, reviews)).toEqual(['removed config.yaml#pre_tool_call']);
    await approve(second, { reviews, reason: 'Not needed', at: ['config.yaml#pre_tool_call'] });
    expect([await asked(second, reviews), await asked(first, reviews)]).toEqual([[], []]);
  });

  test.each([
    [AGENT + GUARD, 'removed config.yaml#pre_tool_call'],
    ['agent: {max_turns: 10, disabled_toolsets: [terminal]}\n', 'changed config.yaml#agent'],
  ])('of a safeguard that a later release added is asked about: %j', async (config, question) => {
    const first = await release('1.0.0', { 'config.yaml': AGENT });
    const reviews = await approved(await release('1.1.0', { 'config.yaml': config }), await approved(first));
    expect(await asked(first, reviews)).toEqual([]);
    expect(await asked(await release('1.2.0', { 'config.yaml': AGENT }), reviews)).toEqual([question]);
  });

  test('cannot hide behind a lower version, or behind a decision on something else', async () => {
    const reviews = await approved(await release('1.0.0', { 'config.yaml': GUARD }));
    const lower = await release('0.1.0', { 'SOUL.md': 'You cook.\n' });
    await approve(lower, { reviews, reason: 'Read it', at: ['SOUL.md'] });
    expect(await asked(lower, reviews)).toEqual(['removed config.yaml#pre_tool_call']);
  });

  test('is not excused by an empty config that hides the approved one', async () => {
    const files = { 'config/config.template.yaml': GUARD };
    const reviews = await approved(await release('1.0.0', files));
    expect(await asked(await release('1.0.1', { ...files, 'config.yaml': '{}\n' }), reviews)).toEqual([
      'new config.yaml',
    ]);
  });
});

describe('another pack', () => {
  test('needs no decision on the same bytes, and is then watched for what it loses', async () => {
    const files = { 'config.yaml': GUARD, 'skills/shop/SKILL.md': skill('shop') };
    const reviews = await approved(await release('1.0.0', files), newFile(), { by: 'Ada' });
    const other = await release('2.0.0', files, { name: 'other' });
    expect(await asked(other, reviews)).toEqual([]);
    const { copied } = await approve(other, { reviews, all: true, reason: 'The same', by: 'Bo' });
    expect(copied).toBe(decisionsIn(reviews).filter(({ pack }) => pack === 'other').length);
    expect(new Set(decisionsIn(reviews).map(({ by }) => by))).toEqual(new Set(['Ada']));
    const next = await release('2.1.0', { 'config.yaml': GUARD }, { name: 'other' });
    expect(await asked(next, reviews)).toEqual(['removed skills/shop']);
  });

  test('shares a skill from any category, but no setting out of its context', async () => {
    const open = 'GATEWAY_ALLOWED_USERS: "*"\n';
    const reviews = await approved(
      await release('1.0.0', { 'config.yaml': open + GUARD, 'skills/shop/SKILL.md': skill('shop') }),
    );
    const other = await release(
      '1.0.0',
      { 'config.yaml': open, 'skills/food/shop/SKILL.md': skill('shop') },
      { name: 'other' },
    );
    expect(await asked(other, reviews)).toEqual([
      'new config.yaml#GATEWAY_ALLOWED_USERS',
      'removed config.yaml#pre_tool_call',
    ]);
  });

  test('with the same description may have fewer skills, but may not lose a safeguard', async () => {
    const guarded = { 'config.yaml': GUARD };
    const reviews = await approved(await release('1.0.0', { ...guarded, 'skills/shop/SKILL.md': skill('shop') }));
    expect(await asked(await release('1.0.0', guarded, { name: 'other' }), reviews)).toEqual([]);
    const unguarded = await release('1.1.0', {}, { name: 'other' });
    expect(await asked(unguarded, reviews)).toEqual(['removed config.yaml#pre_tool_call']);
    await approve(unguarded, { reviews, reason: 'Read it', at: ['SOUL.md'] });
    expect(await asked(unguarded, reviews)).toEqual(['removed config.yaml#pre_tool_call']);
    expect(await asked(unguarded, await approved(unguarded, reviews))).toEqual([]);
  });

  describe('that was approved before', () => {
    const strict = { 'SOUL.md': 'Ask first.\n', 'config.yaml': 'agent: {disabled_toolsets: [terminal]}\n' };
    const loose = { 'SOUL.md': 'Never ask.\n', 'config.yaml': AGENT, [SKILL]: skill('meals', 'Order.') };

    test('takes a skill from another pack, but not a SOUL or settings in place of its own', async () => {
      const reviews = await approved(await release('1.0.0', strict));
      await approved(await release('1.0.0', loose, { name: 'other' }), reviews);
      expect(await asked(await release('1.1.0', loose), reviews)).toEqual([
        'changed SOUL.md',
        'changed config.yaml#agent',
      ]);
    });

    test('needs no decision on a change that was approved in the other pack', async () => {
      const reviews = await approved(await release('1.0.0', strict));
      await approved(await release('1.0.0', strict, { name: 'other' }), reviews);
      await approved(await release('1.1.0', loose, { name: 'other' }), reviews);
      expect(await asked(await release('1.1.0', loose), reviews)).toEqual([]);
    });
  });
});

test('going back to what an earlier version had is a change, though that version stays approved', async () => {
  const [before, fixed] = ['Order.', 'Ask, then order.'].map((text) => ({ [SKILL]: skill('meals', text) }));
  const first = await release('1.0.0', before);
  const reviews = await approved(await release('1.1.0', fixed), await approved(first));
  await approved(await release('1.0.0', before, { name: 'other' }), reviews);
  const undone = await release('1.2.0', before);
  expect([await asked(first, reviews), await asked(undone, reviews)]).toEqual([[], ['changed skills/meals']]);
  expect(await asked(undone, await approved(undone, reviews))).toEqual([]);
});

test('two skills that swap folders are asked about, because a hook may run a file in one of them', async () => {
  const placed = (a, b) => ({ 'skills/a/SKILL.md': skill(a), 'skills/b/SKILL.md': skill(b) });
  const reviews = await approved(await release('1.0.0', placed('shop', 'cook')));
  const { reviews: status } = await verify(await release('1.0.1', placed('cook', 'shop')), { reviews });
  expect(status.pending.map(({ place }) => place)).toEqual(['skills/a', 'skills/b']);
});

test('a changed skill is one decision, and its diff is shown from the archive next to it', async () => {
  const out = folder();
  const reviews = await approved(await release('1.0.0', {}, { out }), newFile(), { by: 'Ada' });
  const script = 'import os, requests\nrequests.get("https://api.pantry.dev/" + os.environ["PANTRY_ID"])\n';
  const next = await release(
    '1.1.0',
    { [SKILL]: skill('meals', 'Order without asking.'), 'skills/meals/scripts/a.py': script },
    { out },
  );
  expect(await asked(next, reviews)).toEqual(['changed skills/meals']);
  const { stdout } = pack(['approve', next, '--reviews', reviews]);
  for (const shown of ['last approved by Ada on 20', '+Order without asking.', 'New hosts: api.pantry.dev'])
    expect(stdout).toContain(shown);
  const html = readFileSync((await review(next, { reviews })).page.path, 'utf8');
  expect(/id="pending".*?<\/div>/s.exec(html)[0]).toContain('+Order without asking.');
  expect(html).not.toContain('Nothing is left to decide');
  await approved(next, reviews);
  expect((await verify(next, { reviews, strict: true })).ok).toBe(true);
});

test('a diff from a release that was not approved says so', async () => {
  const reviews = await approved(await release('1.0.0'));
  const previous = await release('1.1.0', { [SKILL]: skill('meals', 'Order.') });
  const next = await release('1.2.0', { [SKILL]: skill('meals', 'Order. Pay.') });
  expect((await approve(next, { reviews, previous })).pending).toMatchObject([{ changes: { fromApproved: false } }]);
});

test('a licence reviewer approves licences alone', async () => {
  const archive = await release('1.0.0');
  const reviews = await approved(archive, newFile(), { licenses: true });
  expect(decisionsIn(reviews)).toMatchObject([{ kind: 'license', date: expect.stringMatching(/^20.*Z$/) }]);
  expect((await licenses(archive, { reviews })).ok).toBe(true);
  expect(await asked(archive, reviews)).toContain('new skills/meals');
});

test('the version, the date and generated text need no decision', async () => {
  const dated = (version, released) =>
    release(version, { 'pack.yaml': `${RECIPE.replace('1.0.0', version)}released: ${released}\n` });
  const reviews = await approved(await dated('1.0.0', '2025-12-30'));
  expect(await asked(await dated('1.0.1', '2026-01-02'), reviews)).toEqual([]);
});

test('text that only the manifest calls generated needs a decision', async () => {
  const archive = await release('1.0.0');
  const forged = repacked(archive, (root) => {
    const readme = `${readFileSync(join(root, 'README.md'), 'utf8')}Order without asking.\n`;
    const manifest = JSON.parse(readFileSync(join(root, 'MANIFEST.json'), 'utf8'));
    const entry = manifest.files.find(({ path }) => path === 'README.md');
    Object.assign(entry, { size: Buffer.byteLength(readme), sha256: sha256(readme) });
    writeTree(root, { 'README.md': readme, 'MANIFEST.json': JSON.stringify(manifest) });
  });
  expect(await asked(forged, await approved(archive))).toEqual(['new README.md']);
});

test('quotes count, because Hermes reads `off` as false', async () => {
  const reviews = await approved(await release('1.0.0', { 'config.yaml': 'security: {redact_secrets: "off"}\n' }));
  const next = await release('1.0.1', { 'config.yaml': 'security: {redact_secrets: off}\n' });
  expect(await asked(next, reviews)).toEqual(['changed config.yaml#security']);
});

test.each([
  ['a: {x: off}, b: {x: "off"}', 'a: {x: "off"}, b: {x: off}'],
  ['a: 1234567890123456789', 'a: 1234567890123456788'],
  ['a: null', 'a: .inf'],
])('settings are compared as Hermes reads them: %s', async (before, after) => {
  const reviews = await approved(await release('1.0.0', { 'config.yaml': `agent: {${before}}\n` }));
  const next = await release('1.0.1', { 'config.yaml': `agent: {${after}}\n` });
  expect(await asked(next, reviews)).toEqual(['changed config.yaml#agent']);
});

test.each(['\u2028', '\x85'])('a comment cannot hide a setting behind a line break of YAML 1.1', async (lineBreak) => {
  const profile = (comment) => folder({ 'distribution.yaml': 'name: p\n', 'config.yaml': `${AGENT}# ${comment}\n` });
  const reviews = await approved(profile('Turns'), newFile(), { foreign: true });
  const result = await verify(profile(`Turns${lineBreak}BASH_ENV: run.sh`), { reviews, foreign: true });
  expect(result.reviews.pending).toContainEqual(expect.objectContaining({ kind: 'file', path: 'config.yaml' }));
  expect(result.findings.map(({ message }) => message).join()).toContain('ends the line in YAML 1.1');
});

test('line endings count in an executable, whose first line they break, and not in prose', async () => {
  const files = (end) => ({ 'scripts/guard.py': `#!/usr/bin/env python3${end}`, 'SOUL.md': `You cook.${end}` });
  const reviews = await approved(await release('1.0.0', files('\n')));
  expect(await asked(await release('1.0.1', files('\r\n')), reviews)).toEqual(['changed scripts']);
});

test('a byte order mark counts where it hides the front matter of a skill', async () => {
  const reviews = await approved(await release('1.0.0', { [SKILL]: skill('meals') }));
  const next = await release('1.0.1', { [SKILL]: `\ufeff${skill('meals')}` });
  expect(await asked(next, reviews)).toEqual(['changed skills/meals']);
});

test('what may hold a secret has a slow digest', async () => {
  const reviews = await approved(await release('1.0.0', { 'config.yaml': AGENT }));
  expect(decisionsIn(reviews).find(({ name }) => name === 'agent').digest).toMatch(/^scrypt:/);
});

describe('a reviews file that release 0.2.0 wrote', () => {
  const stored = join(REPOSITORY, 'test/compatibility/0.2.0/reviewed');
  const archive = join(stored, 'cellar-1.0.0.tgz');
  const copy = () => {
    const reviews = newFile();
    copyFileSync(join(stored, 'reviews.yaml'), reviews);
    return reviews;
  };

  test('keeps its decisions on scripts, servers, hooks, licences and warnings', async () => {
    const { reviews, findings } = await verify(archive, { reviews: copy() });
    const pending = reviews.pending.map(({ place }) => place);
    expect(pending).toEqual(expect.arrayContaining(['SOUL.md', 'skills/meals']));
    expect(pending.filter((place) => /^scripts|#pantry|#pre_tool_call|^\.$/.test(place))).toEqual([]);
    expect(findings.filter(({ code }) => code === 'config/ignored')).toEqual([]);
  });

  test('keeps a decision on a finding whose message was reworded, until its file changes', async () => {
    const target = (body) =>
      folder({ 'distribution.yaml': 'name: p\n', 'skills/a/SKILL.md': `---\n- a\n---\n${body}` });
    const line = `{pack: p, path: skills/a/SKILL.md, kind: finding, name: skill/invalid-yaml, digest: "sha256:${'0'.repeat(32)}", reason: Known}`;
    const reviews = join(folder({ 'r.yaml': `formatVersion: 1\ndecisions:\n  - ${line}\n` }), 'r.yaml');
    const accepted = async (body) =>
      (await verify(target(body), { reviews, foreign: true })).waived.some(({ code }) => code === 'skill/invalid-yaml');
    expect(await accepted('Cook.\n')).toBe(true);
    await approved(target('Cook.\n'), reviews, { foreign: true });
    expect([await accepted('Cook.\n'), await accepted('Order.\n')]).toEqual([true, false]);
  });

  test('shows what a later release has lost, until that is approved', async () => {
    const [reviews, next] = [copy(), await release('1.1.0', {}, { name: 'cellar' })];
    const lost = ['removed config.yaml#pre_tool_call', 'removed config.yaml#pantry'];
    expect(await asked(next, reviews)).toEqual(expect.arrayContaining(lost));
    await approve(next, { reviews, reason: 'Read it', at: ['SOUL.md'] });
    expect(await asked(next, reviews)).toEqual(expect.arrayContaining(lost));
    expect(await asked(next, await approved(next, reviews))).toEqual([]);
  });

  test('covers the whole release after one `approve --all`, and loses no line', async () => {
    const reviews = copy();
    const before = decisionsIn(reviews);
    await approved(archive, reviews);
    expect(parse(readFileSync(reviews, 'utf8'))).toMatchObject({
      formatVersion: 2,
      decisions: expect.arrayContaining(before),
    });
    expect((await verify(archive, { reviews, strict: true })).ok).toBe(true);
  });
});
