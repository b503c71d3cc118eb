import type { Command, CommandGroup } from '../core/command.js';

type Loader = () => Promise<{ commands: (Command | CommandGroup)[] }>;

/** Each feature by the names of its commands. A run loads only the one that it needs. */
export const FEATURES: Readonly<Record<string, Loader>> = {
  init: () => import('../authoring/init/command.js'),
  sync: () => import('../authoring/sync/command.js'),
  build: () => import('../release/build/command.js'),
  publish: () => import('../release/publish/command.js'),
  verify: () => import('../release/verify/command.js'),
  check: () => import('../hermes/command.js'),
  scrub: () => import('../scrub/command.js'),
  waive: () => import('../authoring/waive/command.js'),
  'licenses licences': () => import('../license/command.js'),
  vendor: () => import('../vendor/command.js'),
  'review approve': () => import('../review/command.js'),
  diff: () => import('../release/diff/command.js'),
  install: () => import('../release/install/command.js'),
  unpack: () => import('../release/unpack/command.js'),
  export: () => import('../release/export/command.js'),
  explain: () => import('./explain.js'),
  catalog: () => import('../catalog/command.js'),
  'select capability adapter report': () => import('../contracts/command.js'),
};
