import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'config/hook-not-loaded': {
    severity: 'error',
    summary: 'Hermes skips this hook',
    hint: 'A hook is hooks/<name>/ with a HOOK.yaml that lists `events`, and a handler.py that defines `handle`.',
  },
  'config/plugin-not-loaded': {
    severity: 'error',
    summary: 'Hermes cannot load this plugin',
    hint: 'A plugin is plugins/<name>/ with a plugin.yaml, and an __init__.py that defines `register`.',
  },
});
