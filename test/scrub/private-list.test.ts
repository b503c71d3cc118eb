import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { scrub } from 'packwright';
import { describe, expect, it } from 'vitest';
import { codes, pack, packJson } from '../support/cli.js';
import { demoPack, folder, RECIPE, skill } from '../support/trees.js';

const LEAKY = { 'skills/meals/SKILL.md': skill('meals', 'Ask Thornquist about it.') };
const withList = (list, files = LEAKY) => demoPack({ ...files, 'pack.private.yaml': list });

describe('the private list as people type it', () => {
  it.each([
    ['a flow list', 'terms: [Thornquist]'],
    ['a BOM and CRLF', '\ufeffterms:\r\n  - Thornquist\r\nprojects:\r\n'],
    ['one term as plain text', 'terms: thornquist'],
    ['a tab and a no-break space', 'terms:\n\t-\u00a0Thornquist'],
    ['commas', 'terms: Ravensgate, Thornquist'],
    ['a block of lines', 'terms: |\n  Ravensgate\n  Thornquist\n'],
    ['a bare list', '- Thornquist\n-\n'],
    ['a singular, capitalised key', 'Term: [Thornquist]'],
    ['no dashes', 'terms:\n  Blue Heron\n  Thornquist\n'],
    ['no dashes and no indent', 'terms:\nBlue Heron\nThornquist\nprojects:\nRVG\n'],
    ['a first entry beside the key', 'terms: Blue Heron\n  Thornquist\n'],
    ['one dash forgotten', 'terms:\n  - Blue Heron\n    Thornquist\n'],
    ['ragged dashes', 'terms:\n  - Blue Heron\n      - Thornquist\n - Ravensgate\n'],
    ['tight dashes', 'terms:\n  -Blue Heron\n  -Thornquist\n'],
    ['bullets', 'terms:\n  * Blue Heron\n  •\tThornquist\n'],
    ['bullets and no key', '– Blue Heron\n– Thornquist\n'],
    ['numbers', 'terms:\n  1. Blue Heron\n  2) Thornquist\n'],
    ['a folded block', 'terms: >\n  Blue Heron\n  Thornquist\n'],
    ['brackets without commas', 'terms: [\n  Blue Heron\n  Thornquist\n]'],
    ['curly quotes', 'terms: [“Blue Heron”, ‘Thornquist’]'],
    ['curly quotes in a rewrite', 'rewrite:\n  “Thornquist”: “the editor”'],
    ['commas in an item', 'terms:\n  - Blue Heron, Inc., and Thornquist,\n'],
    ['Chinese commas', 'terms: 张三、Thornquist，李四'],
    ['a remark', 'terms:\n  - Thornquist (client, since last year)\n'],
    ['UTF-16', Buffer.from('\ufeffterms:\r\n  - Thornquist\r\n', 'utf16le')],
    ['a rewrite alone', 'rewrite: {Thornquist: the editor}'],
    ['a rewrite spelled out', 'rewrites:\n  - from: Thornquist\n    to: the editor\n'],
  ])('reads %s', async (_, list) => {
    const result = await scrub(withList(list));
    expect([codes(result), result.privateListUsed]).toEqual([['identity/private-term'], true]);
  });

  it.each(['Pack.Private.YAML', 'pack.private.yaml.txt', 'pack.private.txt', 'pack-private.yml'])(
    'reads a list saved as %s, and never ships it',
    async (name) => {
      const result = await scrub(
        demoPack({ ...LEAKY, 'pack.yaml': `${RECIPE}include: ["**"]\n`, [name]: 'terms: [Thornquist]' }),
      );
      expect(result.findings).toMatchObject([{ code: 'identity/private-term', path: 'skills/meals/SKILL.md' }]);
      expect(result.leftOut).toContainEqual({ path: name, reason: 'private list' });
    },
  );

  it('keeps an entry in straight quotes whole', async () => {
    const result = await scrub(withList('terms:\n  - "Ask, Heron (UK)"', { 'SOUL.md': 'Ask me.\nAsk, Heron (UK)' }));
    expect(result.findings).toMatchObject([{ line: 2 }]);
  });

  it('keeps a number as it was typed', async () => {
    const result = await scrub(withList('terms: [0071.10]', { 'SOUL.md': 'Use account 0071.10, never 71.1.' }));
    expect(result.findings).toMatchObject([{ code: 'identity/private-term', column: 13 }]);
  });

  it.each(['RVG', 'RVG-', 'rvg-123'])('reads the project %s', async (key) => {
    const result = await scrub(withList(`projects: ${key}`, { 'SOUL.md': 'Wait for RVG-4410.' }));
    expect(codes(result)).toContain('identity/private-project');
  });

  it.each([
    ['bad YAML', 'terms:\n  - Ravensgate\n  - "Thornquist\n', 3],
    ['an unquoted handle', 'terms:\n  - @Thornquist\n', 2],
    ['an unquoted channel', 'terms:\n  - Ravensgate\n  - #Thornquist\n', 3],
    ['an alias', 'terms: [*Thornquist]', 1],
    ['an unknown key', 'terms: []\nThornquist: [x]', 2],
    ['a mapping for a term', 'terms:\n  - Thornquist: lead\n', 2],
    ['a rewrite to nothing', 'rewrite:\n  Thornquist:\n', 2],
    ['plain text', 'Thornquist\n', 1],
    ['a second name in brackets', 'terms:\n  - Ravensgate\n  - Blue Heron (Thornquist)\n', 3],
    ['a remark after a dash', 'terms:\n  - Thornquist - our client\n', 2],
    ['a wildcard', 'terms:\n  - Thornq*\n', 2],
    ['a remark after two slashes', 'terms:\n  - Thornquist // our client\n', 2],
    ['Windows-1252', Buffer.from('terms:\n  - Thornquist\n  - Müller\n', 'latin1'), 3],
    ['a repeated key', 'terms: [Thornquist]\nterms: [b]', 2],
  ])('refuses %s without quoting it', async (_, list, line) => {
    const result = await scrub(withList(list, {}));
    expect(result.findings).toMatchObject([{ code: 'source/invalid-private-list', path: 'pack.private.yaml', line }]);
    expect(result.privateListUsed).toBe(false);
    expect(JSON.stringify(result)).not.toMatch(/thornq/i);
  });

  it('never throws or quotes, whatever is typed', async () => {
    const piece = fc.constantFrom(
      'terms:',
      'rewrite:',
      '\n',
      '  ',
      '- ',
      '[',
      ']',
      '{',
      ': ',
      '"',
      '&',
      '*',
      '!',
      '#',
      'Thornquist',
    );
    const property = fc.asyncProperty(fc.array(piece, { maxLength: 12 }), async (pieces) => {
      const result = await scrub(folder({ 'pack.private.yaml': pieces.join('') }));
      expect(JSON.stringify(result)).not.toContain('Thornq');
    });
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });
});

describe('where the list is found', () => {
  it('joins the lists of the workspace, the pack, the variable and the flag', () => {
    const cwd = folder({
      'pack.private.yaml': 'terms: [Ravensgate]',
      'ci.yaml': 'terms: [Ostrowicz]',
      'mine.yaml': 'terms: [Brackenfold]',
      'packs/demo/pack.private.yaml': 'terms: [Thornquist]',
      'packs/demo/pack.yaml': RECIPE,
      'packs/demo/SOUL.md': 'Ravensgate\nOstrowicz\nBrackenfold\nThornquist\n',
    });
    const result = packJson(['scrub', 'demo', '--private', 'mine.yaml'], {
      cwd,
      env: { PACK_PRIVATE_FILE: 'ci.yaml' },
    });
    expect(result.findings.map(({ line }) => line)).toEqual([1, 2, 3, 4]);
  });

  it("applies a pack's list to a folder inside it", async () => {
    expect(codes(await scrub(join(withList('terms: [Thornquist]'), 'skills')))).toEqual(['identity/private-term']);
  });

  it('cannot run when a named list is missing, and does not echo the name', () => {
    const { status, stderr } = pack(['scrub', demoPack()], { env: { PACK_PRIVATE_FILE: 'terms: [Thornquist]' } });
    expect([status, stderr.includes('PACK_PRIVATE_FILE'), stderr.includes('Thornquist')]).toEqual([2, true, false]);
  });

  it.each([
    [null, ['source/private-list-required']],
    ['# an unset secret\n', ['source/private-list-required']],
    ['terms: []', []],
  ])('judges `private: required` with the list %j', async (list, expected) => {
    expect(codes(await scrub(withList(list, { 'pack.yaml': `${RECIPE}private: required\n` })))).toEqual(expected);
  });

  it('warns once git tracks it', async () => {
    const cwd = withList('terms: [Thornquist]', {});
    execFileSync('git', ['init', '-q'], { cwd });
    expect(codes(await scrub(cwd))).toEqual([]);
    execFileSync('git', ['add', '.'], { cwd });
    expect(codes(await scrub(cwd), 'warning')).toEqual(['source/private-list-tracked']);
  });
});
