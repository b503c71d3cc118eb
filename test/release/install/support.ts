import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { install } from 'packwright';
import { parse } from 'yaml';
import { builtDemo } from '../../support/builds.ts';
import { folder, RECIPE, skill, writeTree } from '../../support/trees.ts';

export const TEMPLATE = 'config/config.template.yaml';
export const JOBS = 'cron/jobs.json';

export const job = (id, more = {}) => ({
  id,
  name: id,
  prompt: 'Plan the week.',
  schedule: { kind: 'cron', expr: '0 9 * * 1' },
  ...more,
});
export const jobList = (...jobs) => JSON.stringify({ jobs });

const SETTINGS = 'terminal:\n  timeout: 600\n  env_passthrough: [SHOP_URL]\n';
export const ONE = {
  'pack.yaml': `${RECIPE}env: [{name: SHOP_URL}]\n`,
  'skills/old/SKILL.md': skill('old'),
  'skills/old/notes.md': 'Notes.\n',
  'scripts/menu.sh': '#!/bin/sh\n',
  [TEMPLATE]: SETTINGS,
  [JOBS]: jobList(job('weekly', { repeat: { times: 9 } })),
};
export const TWO = {
  'pack.yaml': `${RECIPE.replace('1.0.0', '2.0.0')}env: [{name: SHOP_URL}, {name: SHOP_KEY}]\n`,
  'SOUL.md': 'You plan meals and shopping.\n',
  'skills/shopping/SKILL.md': skill('shopping'),
  'scripts/menu.sh': '#!/bin/sh\n',
  [TEMPLATE]: `${SETTINGS.replace('600', '900').replace('URL', 'URL, SHOP_KEY')}mcp_servers:\n  # The shop.\n  shop:\n    command: shop-server\n`,
  [JOBS]: jobList(job('weekly', { repeat: { times: 9 }, schedule: { kind: 'cron', expr: '0 8 * * 1' } }), job('daily')),
};

export async function release(files, options = {}) {
  return (await builtDemo(files, options)).archive.path;
}

/** Points HERMES_HOME at a new folder, and returns where the profile will be. */
export function newHome(name = 'demo') {
  process.env.HERMES_HOME = folder();
  return join(process.env.HERMES_HOME, 'profiles', name);
}

export async function installed(archive, changes = {}) {
  const root = newHome();
  await install(archive, { yes: true });
  return writeTree(root, changes);
}

export const read = (root, path) => readFileSync(join(root, path), 'utf8');
export const configIn = (root) => parse(read(root, 'config.yaml'));
export const jobsIn = (root) => JSON.parse(read(root, JOBS)).jobs;

export function editJobs(root, edit) {
  const jobs = jobsIn(root);
  edit(jobs);
  writeFileSync(join(root, JOBS), jobList(...jobs));
}

/** What Hermes writes when a job is resumed and has run twice. */
export const RAN = {
  enabled: true,
  state: 'scheduled',
  skill: null,
  repeat: { times: 9, completed: 2 },
  last_status: 'ok',
  next_run_at: '2027-01-04T09:00:00+00:00',
};

export const errors = (result) => result.findings.filter(({ severity }) => severity === 'error');

/** The demo pack with these files, as version `major`.0.0. */
export function releaseWith(major, files = {}) {
  return release({ 'pack.yaml': RECIPE.replace('1.0.0', `${major}.0.0`), ...files });
}
