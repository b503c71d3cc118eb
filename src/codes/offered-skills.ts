import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'skill/unknown-tool': {
    severity: 'warning',
    summary: 'a skill requires a tool or toolset that Hermes lacks, so it is never offered to the model',
    hint: 'Correct the name, or ship the plugin that provides it. `hermes tools list` shows the toolsets.',
  },
  'skill/disabled': {
    severity: 'warning',
    summary: "the pack's own config turns a skill off",
    hint: 'Change the config, or leave the skill out.',
  },
  'skill/no-command': {
    severity: 'warning',
    summary: 'the skill gets no slash command',
    hint: 'Rename it, if users should call it by name. The model can still choose it.',
  },
});
