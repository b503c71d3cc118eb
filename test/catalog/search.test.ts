import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { catalogStats, indexCatalog, recordUsage, searchCatalog } from 'packwright';
import { beforeAll, describe, expect, test } from 'vitest';
import { PACK, pack, packJson } from '../support/cli.js';
import { folder } from '../support/trees.js';
import { catalogOf, RELEASE_FILES, skills } from './support.js';

const SKILLS = skills({
  'code-review': 'Reviews pull requests for defects.',
  WeatherDesk: 'Gives the forecast for a city.',
  coins: 'Tracks cryptocurrency prices.',
  clusters: 'Operates Kubernetes.',
  garage: 'Books a car service.',
  native: 'Compiles C++ projects.',
  bistro: 'Trouve un café.',
  fanyi: '将文档翻译成英文',
});

describe('plain language', () => {
  let catalog: Awaited<ReturnType<typeof catalogOf>>;
  beforeAll(async () => {
    catalog = await catalogOf({ ...SKILLS, ...RELEASE_FILES });
  });

  test.each([
    ['Can you do a code-review, please?', 'code-review'],
    ['reviewing "NOT (a* OR: pull request', 'code-review'],
    ["what's the weather like", 'WeatherDesk'],
    ['crypto', 'coins'],
    ['kuberntes', 'clusters'],
    ['c++', 'native'],
    ['automobile', 'garage'],
    ['CAFE', 'bistro'],
    ['翻译文档', 'fanyi'],
    ['a bank app', 'release-panel'],
  ])('%s', async (query, id) => expect((await catalog.ids(query))[0]).toBe(id));

  test.each(['', '?', 'zebra xylophone', 'hotfix', '__proto__', "'; DROP TABLE usage; --"])(
    '%j finds nothing',
    async (query) => expect(await catalog.ids(query)).toEqual([]),
  );

  test('no query fails, and scores never rise', async () => {
    const queries = fc.array(
      fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('release', 'urgent', 'review', '"')),
    );
    const property = fc.asyncProperty(queries, async (parts) => {
      const scores = (await searchCatalog(parts.join(' '), { db: catalog.db })).results.map(({ score }) => score);
      expect(scores.every(Number.isFinite)).toBe(true);
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    });
    await fc.assert(property, { seed: 7, numRuns: 100 });
  });

  test.each([
    [{ type: 'Command' }, ['ship']],
    [{ model: 'small' }, ['solo-release']],
    [{ tag: 'sign-off', domain: 'operations', category: 'delivery', complexity: 'high' }, ['release-panel']],
    [{ capability: 'gathering sign-offs' }, ['release-panel']],
    [{ match: 'release AND (alone OR nothing)' }, ['solo-release']],
    [{ maturity: 'beta' }, []],
  ])('filter %j', async (filter, ids) => expect(await catalog.ids('release', filter)).toEqual(ids));

  test.each([
    ['--type', 'agnt'],
    ['--limit', '0'],
    ['--limit', 'x'],
    ['--match', 'a-b?'],
  ])('%s %s cannot run', (...flag) => {
    expect(pack(['catalog', 'search', 'release', '--db', catalog.db, ...flag]).status).toBe(2);
  });

  test('--stdin answers every line, blank or unterminated', () => {
    const input = '\ufeffforecast\r\n\nzebra\nrelease';
    const { stdout } = pack(['catalog', 'search', '--stdin', '--limit', '2', '--db', catalog.db], { input });
    const answers = stdout
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(answers.map(({ results }) => results.length)).toEqual([1, 0, 0, 2]);
  });
});

describe('ranking', () => {
  const twins = (extra = {}) =>
    skills({ 'tool-1': { description: 'Extracts text from PDFs.', ...extra }, 'tool-2': 'Extracts text from PDFs.' });

  test.each([
    ['scanned PDFs', 'extract a scanned PDF', 'tool-2'],
    ['scanned PDFs', 'extract a PDF', 'tool-1'],
    ['PDF text', 'extract PDF text', 'tool-2'],
    ['no PDF', 'extract a PDF', 'tool-1'],
    ['speed matters (use ocr)', 'extract with ocr', 'tool-1'],
  ])('avoid_when %j, query %j', async (condition, query, first) => {
    const { ids } = await catalogOf(twins({ triggers: { avoid_when: [condition] } }));
    expect((await ids(query, { limit: 1 }))[0]).toBe(first);
  });

  test.each([[{ status: 'deprecated' }], [{ maturity: 'beta' }], [{ confidence: 0.2 }]])(
    '%j ranks lower',
    async (extra) => {
      expect(await (await catalogOf(twins(extra))).ids('extract')).toEqual(['tool-2', 'tool-1']);
    },
  );

  test('a success teaches new words, and a failure counts against its own kind of task', async () => {
    const { db, ids } = await catalogOf(twins());
    expect(await ids('read invoices')).toEqual([]);
    await recordUsage({ id: 'tool-2', success: true, task: 'read an invoice' }, { db });
    expect(await ids('read invoices')).toEqual(['tool-2']);
    await recordUsage({ id: 'tool-2', success: false, task: 'extract a table' }, { db });
    expect([await ids('extract tables'), await ids('extract invoices')]).toEqual([
      ['tool-1', 'tool-2'],
      ['tool-2', 'tool-1'],
    ]);
  });

  test('many successes at other things do not bury what a component says it does', async () => {
    const { db, ids } = await catalogOf(twins());
    await recordUsage(
      Array.from({ length: 100 }, (_, n) => ({ id: 'tool-2', success: true, task: `job${n} item${n}` })),
      { db },
    );
    expect(await ids('extract text')).toEqual(['tool-2', 'tool-1']);
  });

  test('a search that kept its index across records ranks as a new process does', async () => {
    const { db } = await catalogOf(SKILLS);
    const query = 'price of rain in the city';
    for (const [id, task] of [
      ['coins', 'price of gold'],
      ['WeatherDesk', 'will it rain'],
      ['coins', 'city taxes'],
    ]) {
      await searchCatalog(query, { db });
      await recordUsage({ id, task, success: true }, { db });
    }
    const { results } = await searchCatalog(query, { db });
    expect(results.map(({ successes }) => successes).toSorted()).toEqual([1, 2]);
    expect(results).toEqual(packJson(['catalog', 'search', query, '--db', db]).results);
  });

  test('a catalog that has lain still is read again once it changes', async () => {
    const { db, ids } = await catalogOf(twins());
    await sleep(100);
    expect([await ids('invoice'), await ids('invoice')]).toEqual([[], []]);
    pack(['catalog', 'record', 'tool-2', '--success', '--task', 'invoice', '--db', db]);
    await sleep(100);
    expect(await ids('invoice')).toEqual(['tool-2']);
    await indexCatalog(folder(skills({ billing: 'Sends an invoice.' })), { db, prune: true });
    expect(await ids('invoice')).toEqual(['billing']);
  });

  test('a running search sees what another process records', async () => {
    const { db } = await catalogOf(twins());
    const child = spawn(PACK[0], [...PACK.slice(1), 'catalog', 'search', '--stdin', '--db', db]);
    const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
    const best = async () => child.stdin.write('extract\n') && JSON.parse((await answers.next()).value).results[0].id;
    expect(await best()).toBe('tool-1');
    await recordUsage({ id: 'tool-2', success: true }, { db });
    expect(await best()).toBe('tool-2');
    child.stdin.end();
    expect(await once(child, 'exit')).toEqual([0, null]);
  });
});

describe('record', () => {
  test('flags and lines add up in stats; a bad line is named and the rest are kept', async () => {
    const { db } = await catalogOf(SKILLS);
    pack(['catalog', 'record', 'coins', '--failure', '--task', 'tax', '--duration', '300', '--db', db]);
    const input =
      '{"id":"coins","success":true,"duration":100}\n\n{oops\n{"id":"coins","success":"yes"}\n{"id":"nope","success":true}\n{"id":"native","success":true}';
    const result = packJson(['catalog', 'record', '--stdin', '--db', db], { input });
    expect(result).toMatchObject({ status: 1, recorded: 2 });
    expect(result.findings.map(({ line, code }) => `${line} ${code}`)).toEqual([
      '3 component/invalid-usage',
      '4 component/invalid-usage',
      '5 component/unknown-id',
    ]);
    const coins = { id: 'coins', invocations: 2, successes: 1, failures: 1, successRate: 0.5, averageDurationMs: 200 };
    expect(packJson(['catalog', 'stats', 'coins', '--db', db]).usage).toMatchObject([coins]);
    expect((await catalogStats({ db, task: 'compile prices' })).usage.map(({ id }) => id)).toEqual(['native', 'coins']);
  });

  test.each([
    [['coins']],
    [['--success']],
    [['coins', '--success', '--failure']],
    [['coins', '--success', '--duration', '-1']],
  ])('%j is a usage error', async (args) => {
    const { db } = await catalogOf(SKILLS);
    expect(pack(['catalog', 'record', ...args, '--db', db]).status).toBe(2);
    expect((await catalogStats({ db })).recorded).toBe(0);
  });
});
