import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { detectAdapter, routeCapability, selectSkills } from 'packwright';
import { expect, test } from 'vitest';
import { codes, packJson, REPOSITORY } from '../support/cli.js';
import { folder, writeTree } from '../support/trees.js';

const SOURCE = join(REPOSITORY, 'packs/repo-steward');

test('the example builds with no warning, and its archive serves each command', async () => {
  const built = packJson(['build', SOURCE, '--strict', '--out', folder()]);
  expect(built).toMatchObject({ status: 0, waived: [] });
  const { path } = built.archive;
  const profile = join(SOURCE, 'contracts/profile-example.yaml');
  expect(packJson(['verify', path, '--strict']).status).toBe(0);
  expect(await routeCapability(path, '/steward ship')).toMatchObject({ ok: true, capability: 'release', via: 'alias' });
  expect(await selectSkills(path, { profile, phase: 'release' })).toMatchObject({
    findings: [],
    skills: ['run-checks', 'write-changelog'],
  });
  expect(await detectAdapter(folder({ 'go.mod': '' }), { adapters: path })).toMatchObject({ ok: true, language: 'go' });
});

test('a fault in any of its contracts stops the build', () => {
  const copy = folder();
  cpSync(SOURCE, copy, { recursive: true });
  writeTree(copy, {
    'capabilities/triage/schemas/more.yaml': 'ARTIFACTS: {9: {id: A1, description: Again.}}',
    'contracts/facts.yaml': 'stage: {kind: scalar}\necosystems: {kind: collection}\nhas_tests: {kind: bool}',
    'adapters/go.md': '---\nadapter: {language: go, naming: {file_pattern: "("}}\n---\n',
    'contracts/report-example.json': '{"arp_version": "1.2.1", "agent": "repo-steward"}',
  });
  expect(codes(packJson(['build', copy, '--out', folder()]), 'error')).toEqual([
    'adapter/invalid-regex',
    'capability/duplicate-id',
    'report/invalid',
    'applies-when/unknown-fact',
  ]);
});
