import { defineCodes } from './define.js';

export const codes = defineCodes('contracts', {
  'adapter/invalid': {
    severity: 'error',
    summary: "an adapter's front matter does not fit the adapter schema",
    hint: 'Correct the field that the message names.',
  },
  'adapter/invalid-regex': {
    severity: 'error',
    summary: 'a pattern is not a valid regular expression',
    hint: 'Correct the pattern. Put it in single quotes, so that YAML keeps each backslash as it is.',
  },
  'adapter/doubtful-regex': {
    severity: 'note',
    summary: 'a pattern is valid, but probably does not match what it is meant to',
    hint: 'Write one backslash instead of two. Inside single quotes, YAML keeps each backslash as it is.',
  },
  'adapter/unknown-field': {
    severity: 'warning',
    summary: 'an adapter has a field that is not part of the adapter format',
    hint: 'Correct its name, or start it with "x-" to mark it as your own.',
  },
  'adapter/no-language': {
    severity: 'warning',
    summary: 'the adapter names no language, so the name of its file is used as the language',
    hint: 'Add `language` under `adapter:` in the front matter.',
  },
  'adapter/duplicate-language': {
    severity: 'error',
    summary: 'two adapters in one folder are for the same language',
    hint: 'Merge them, or change the `language` of one of them.',
  },
  'adapter/slow-regex': {
    severity: 'warning',
    summary: 'a detection pattern took too long to run, and counts as not matching',
    hint: 'Simplify the pattern: nested repeats such as (a+)+ are the usual cause.',
  },
  'adapter/ignored-override': {
    severity: 'warning',
    summary: "the project's adapter.json or validate.json is malformed, so it was ignored",
    hint: 'Correct the file. Until then, commands come from the other sources, such as the adapter or the Makefile.',
  },
});
