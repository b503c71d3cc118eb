import type { Command, CommandGroup } from '../core/command.js';

type Loader = () => Promise<{ commands: (Command | CommandGroup)[] }>;

/**
 * The modules that define commands, under the headings of the help. Each inner key lists its module's command names,
 * so that a run loads only the module that it needs.
 */
export const FEATURES: Readonly<Record<string, Record<string, Loader>>> = {
  Authors: {
    init: () => import('../authoring/init/command.js'),
    sync: () => import('../authoring/sync/command.js'),
    check: () => import('../hermes/command.js'),
    scrub: () => import('../scrub/command.js'),
    waive: () => import('../authoring/waive/command.js'),
    vendor: () => import('../vendor/command.js'),
    explain: () => import('./explain.js'),
  },
  'Release pipelines': {
    bump: () => import('../release/bump/command.js'),
    build: () => import('../release/build/command.js'),
    verify: () => import('../release/verify/command.js'),
    'publish withdraw': () => import('../release/publish/command.js'),
    export: () => import('../release/export/command.js'),
  },
  Reviewers: {
    'review approve': () => import('../review/command.js'),
    'licenses licences': () => import('../license/command.js'),
    diff: () => import('../release/diff/command.js'),
  },
  Operators: {
    'install list upgrade': () => import('../release/install/command.js'),
    unpack: () => import('../release/unpack/command.js'),
  },
  'Agents and their hosts': {
    catalog: () => import('../catalog/command.js'),
    'select capability adapter report': () => import('../contracts/command.js'),
  },
};
