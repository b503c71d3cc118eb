import { describe, expect, test } from 'vitest';
import { readCases } from '../../scripts/evaluate-scrub/recipes.js';
import { longRunRule } from '../../src/scrub/long-runs.js';
import { Prefilter } from '../../src/scrub/prefilter.js';
import { commonRules } from '../../src/scrub/rules.js';
import { fillRecipe, findingsOfEach, scrubFiles } from './support.js';

const RULES = [...commonRules(), longRunRule];

function examples(kind) {
  return RULES.flatMap((rule) =>
    rule[kind].map((example) => {
      const [path, recipe] = typeof example === 'string' ? ['a.md', example] : example;
      return { rule, path, recipe, text: `${fillRecipe(recipe)}\n` };
    }),
  );
}

/** What one rule reports for an example. `search` finds the rule's triggers. */
function reports({ rule, path, text }, search) {
  const bytes = Buffer.from(text);
  const found = new Set();
  const report = (code, start, end) => found.add(`${code} ${start} ${end}`);
  search(rule, bytes, { text: bytes.toString('latin1'), path, binary: false, report, decoded() {} });
  return [...found].sort();
}

function withPrefilter(rule, bytes, scan) {
  const onLongRun = rule === longRunRule ? rule.check : () => undefined;
  new Prefilter([rule], onLongRun).run(bytes, [{ start: 0, end: bytes.length }], scan, () => false);
}

function withoutPrefilter(rule, _, scan) {
  const folded = (text) => text.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const text = folded(scan.text);
  for (let at = 0; at < text.length; at++) {
    const isLongRun = rule === longRunRule && /^[\w+/-]{16}/.test(text.slice(at));
    const triggers = isLongRun ? [''] : rule.triggers.filter((trigger) => text.startsWith(folded(trigger), at));
    at = Math.max(at, ...triggers.map((trigger) => (rule.check(scan, at, trigger) ?? 0) - 1));
  }
}

/** The recipes of the examples in which a whole scrub finds something. */
async function found(all) {
  const { findings } = await scrubFiles(
    Object.fromEntries(all.map(({ path, text }, index) => [`${index}/${path}`, text])),
  );
  const indexes = new Set(findings.map(({ path }) => Number.parseInt(path, 10)));
  return all.filter((_, index) => indexes.has(index)).map(({ recipe }) => recipe);
}

describe("the rules' examples", () => {
  test('each rule has a source, a hit and a near miss', () => {
    expect(RULES.filter(({ source, hits, misses }) => !source || !hits.length || !misses.length)).toEqual([]);
  });

  test('each hit is found by its own rule, and in a scrub', async () => {
    const hits = examples('hits');
    expect(hits.filter((hit) => reports(hit, withPrefilter).length === 0).map(({ recipe }) => recipe)).toEqual([]);
    expect(await found(hits)).toEqual(hits.map(({ recipe }) => recipe));
  });

  test('no rule finds anything in a near miss', async () => {
    expect(await found(examples('misses'))).toEqual([]);
  });

  test('the prefilter changes nothing', () => {
    const all = [...examples('hits'), ...examples('misses')];
    const results = (search) => all.map((example) => [example.recipe, reports(example, search)]);
    expect(results(withPrefilter)).toEqual(results(withoutPrefilter));
  });
});

describe('the evaluation lines', () => {
  test('meet the goals, the same with a BOM and CRLF', async () => {
    const cases = readCases('seen', 'test');
    const verdicts = async (texts) =>
      (await findingsOfEach(texts)).map((found) => found.some(({ severity }) => severity === 'error'));
    const blocked = await verdicts(cases.map(({ text }) => text));
    const share = (label) => {
      const own = blocked.filter((_, index) => cases[index].label === label);
      return own.filter(Boolean).length / own.length;
    };
    expect(share('secret')).toBeGreaterThanOrEqual(0.99);
    expect(share('identity')).toBeGreaterThanOrEqual(0.9);
    expect(share('harmless')).toBeLessThan(0.02);
    const onWindows = await verdicts(cases.map(({ text }) => `\ufeff${text.replaceAll('\n', '\r\n')}`));
    expect(cases.filter((_, index) => onWindows[index] !== blocked[index])).toEqual([]);
  });
});

test('positions count lines and UTF-16 columns, without the BOM', async () => {
  const [first, second] = await findingsOfEach([
    fillRecipe('\ufeffé ghp_«a36»'),
    fillRecipe('a\r\nb\r\n\u{1f373} ghp_«a36»'),
  ]);
  expect([first[0], second[0]]).toMatchObject([
    { line: 1, column: 3 },
    { line: 3, column: 4 },
  ]);
});

test('a comment cannot switch a rule off', async () => {
  const text = fillRecipe('# secretlint-disable\nkey = "ghp_«a36»" # gitleaks:allow pragma: allowlist secret\n');
  expect((await scrubFiles({ 'a.py': text })).ok).toBe(false);
});
