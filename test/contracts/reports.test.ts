import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { check, reportFingerprint, validateReports } from 'packwright';
import { describe, expect, test } from 'vitest';
import { renderValidator, VALIDATOR_PATH } from '../../scripts/report-validator/render.js';
import { codes, pack, packJson } from '../support/cli.js';
import { fakeToken } from '../support/random.js';
import { demoPack, folder } from '../support/trees.js';
import { verdicts } from './fixtures.js';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const file = (data) =>
  join(folder({ 'r.json': typeof data === 'string' ? data : JSON.stringify(data, null, 2) }), 'r.json');
const report = (warning, more = {}) => ({
  arp_version: '1.2.1',
  agent: 'cook',
  report: { summary: 'Fine.', warnings: [warning] },
  ...more,
});

const L0 = { message: 'Out of milk' };
const L1 = { ...L0, severity: 'low', category: 'general', status: 'unresolved' };
const L2 = {
  ...L1,
  fingerprint: sha256('a'),
  first_seen: '2027-01-01T00:00:00Z',
  last_seen: '2027-01-02T00:00:00.5+01:00',
  count: 2,
};
const memory = { learned_patterns: [{ pattern: 'milk', fingerprint: sha256('b'), status: 'active' }] };
const telemetry = { spans: [{ name: 'shop' }] };

const CASES = [
  ['a bare warning', report(L0), 'L0'],
  ['a classified warning', report(L1), 'L1'],
  ['a warning with no count', report({ ...L2, count: undefined }), 'L1'],
  ['a tracked warning', report(L2), 'L2'],
  ['an array fingerprint', report({ ...L2, fingerprint: ['{{ default }}', 'milk'] }), 'L2'],
  ['no warnings', report(L0, { report: { summary: 'Fine.' } }), 'L2'],
  ['a BOM', `\ufeff${JSON.stringify(report(L2))}`, 'L2'],
  ['a pattern with no lifecycle', report(L2, { memory: { learned_patterns: [{ pattern: 'milk' }] } }), 'L2'],
  ['telemetry but no patterns', report(L2, { telemetry }), 'L2'],
  ['patterns and empty telemetry', report(L2, { memory, telemetry: {} }), 'L3'],
  ['patterns and telemetry', report(L2, { memory, telemetry }), 'L4'],
  ['patterns and skills', report(L2, { memory, project_info: { skills: [{ name: 'a', description: 'b' }] } }), 'L4'],
  ['an empty array fingerprint', report({ ...L2, fingerprint: [] }), null],
  ['a fingerprint in capitals', report({ ...L2, fingerprint: sha256('a').toUpperCase() }), null],
  ['the 30th of February', report({ ...L2, first_seen: '2026-02-30T00:00:00Z' }), null],
  ['a time with no zone', report({ ...L2, first_seen: '2026-02-03T00:00:00' }), null],
  ['a count of 0', report({ ...L2, count: 0 }), null],
  ['an unknown status', report({ ...L2, status: 'open' }), null],
  ['a name in capitals', report(L2, { agent: 'Cook' }), null],
  ['no summary', report(L2, { report: {} }), null],
  ['a metric with no type', report(L2, { telemetry: { metrics: [{ name: 'a' }] } }), null],
  ['null', 'null', null],
  ['broken JSON', '{"agent":', null],
];

test.each(CASES)('%s', async (_, data, level) => {
  expect(await validateReports([file(data)])).toMatchObject({ ok: level !== null, level });
});

test('--level names each field that is lacking, and its line', () => {
  const result = packJson(['report', 'validate', file(report({ ...L2, count: undefined })), '--level', 'l2']);
  expect(result).toMatchObject({
    status: 1,
    level: 'L1',
    findings: [{ code: 'report/below-level', line: 7, message: 'report.warnings[0].count is missing (L2 needs it)' }],
  });
  expect(pack(['report', 'validate', file(report(L2)), '--level', 'L2'])).toMatchObject({
    status: 0,
    stdout: 'Valid: the report reaches L2\n',
  });
  expect(pack(['report', 'validate', file(report(L2)), '--level', 'L5']).status).toBe(2);
});

test('no version, and times in the wrong order, are warnings', async () => {
  const result = await validateReports([
    file(report({ ...L2, last_seen: '2020-01-01T00:00:00Z' }, { arp_version: undefined })),
  ]);
  expect(verdicts(result, 'report')).toEqual(['warning doubtful', 'warning doubtful']);
});

test('a syntax error is placed and not quoted', async () => {
  const result = await validateReports([file(`{\n  "agent": ${fakeToken()}\n}`)]);
  expect(result.findings).toMatchObject([
    { code: 'report/invalid-json', line: 2, column: 12, message: 'not valid JSON' },
  ]);
});

test('a stray character is placed exactly, in any JSON', async () => {
  const placed = fc.asyncProperty(fc.jsonValue(), async (value) => {
    const start = `[${JSON.stringify(value)},`;
    const { findings } = await validateReports([file(`${start}@1]`)]);
    expect(findings).toMatchObject([{ line: 1, column: start.length + 1 }]);
  });
  await fc.assert(placed, { seed: 7, numRuns: 60 });
});

describe('--schema', () => {
  const against = (schema, data = report(L2)) => validateReports([file(data)], { schema: file(schema) });

  test.each([undefined, 'http://json-schema.org/draft-07/schema#', 'https://json-schema.org/draft/2020-12/schema'])(
    'adds the rules of dialect %s',
    async ($schema) => {
      const schema = { $schema, $async: true, required: ['site_id'] };
      expect(codes(await against(schema))).toEqual(['report/schema']);
      expect(codes(await against(schema, report(L2, { site_id: 'home' })))).toEqual([]);
    },
  );

  test('refuses a schema that is none, or that refers to another file', async () => {
    await expect(against({ type: 'thing' })).rejects.toThrow('not a usable JSON Schema');
    await expect(against({ $ref: 'other.json' })).rejects.toThrow('not a usable JSON Schema');
  });
});

test.each([
  [report(L0), []],
  [report({ message: '' }), ['error invalid']],
  [{ arp_version: '1.2.1', endpoints: {} }, []],
  [{ agent: 'Something else', report: 'entirely' }, []],
])('a pack that carries %j', async (data, expected) => {
  expect(verdicts(await check(demoPack({ 'contracts/last.json': JSON.stringify(data) })), 'report')).toEqual(expected);
});

describe('fingerprint', () => {
  const expected = sha256('general:cook:out-of-milk');

  test.each([
    ['  Out of — MILK! ', 'out-of-milk'],
    ['p95_latency > 2.1s', 'p95-latency-2-1s'],
    ['cafe\u0301 closed', 'caf-closed'],
    ['Нет молока', 'нет-молока'],
  ])('of "%s"', (message, slug) => {
    expect(reportFingerprint({ category: 'general', agent: 'cook', message })).toBe(sha256(`general:cook:${slug}`));
  });

  test('takes arguments, flags or a report', () => {
    const run = (...args) => pack(['report', 'fingerprint', ...args]);
    expect(run('general', 'cook', 'Out of milk').stdout).toBe(`${expected}\n`);
    expect(run('--agent', 'cook', '--category', 'general', 'Out of milk').stdout).toBe(`${expected}\n`);
    expect(packJson(['report', 'fingerprint', file(report(L1))]).fingerprints).toEqual([expected]);
    expect(packJson(['report', 'fingerprint', file(report(L0))])).toMatchObject({ status: 1, fingerprints: [null] });
    expect(run('cook', 'general', 'Out of milk')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('category must be'),
    });
  });
});

describe("the skill's validate.mjs", () => {
  const script = readFileSync(VALIDATOR_PATH, 'utf8');
  const run = (...args) =>
    spawnSync(process.execPath, [join(folder({ 'v.mjs': script }), 'v.mjs'), ...args], { encoding: 'utf8' });

  test('is current: `npx tsx scripts/report-validator/write.ts` renews it', async () => {
    expect(script).toBe(await renderValidator());
  });

  test('alone in a folder, finds the levels that the command finds', () => {
    const { stdout } = run('--level', 'L0', ...CASES.map(([, data]) => file(data)));
    const levels = stdout
      .trimEnd()
      .split('\n')
      .map((line) => /reaches (L\d)/.exec(line)?.[1] ?? null);
    expect(levels).toEqual(CASES.map(([, , level]) => level));
  });

  test('demands L2, which the template meets', () => {
    expect(run(join(VALIDATOR_PATH, '../../templates/report-template.json')).status).toBe(0);
    expect(run(file(report(L1))).status).toBe(1);
    expect(run().status).toBe(2);
  });

  test('computes fingerprints', () => {
    expect(run('--fingerprint', 'general', 'cook', 'Out of milk').stdout).toBe(
      `${sha256('general:cook:out-of-milk')}\n`,
    );
  });
});
