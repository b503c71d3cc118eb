import { defineCodes } from './define.js';

export const codes = defineCodes('contracts', {
  'adapter/invalid': {
    severity: 'error',
    summary: "an adapter's front matter does not fit the adapter schema",
    hint: 'Correct the field named; docs/contracts.md lists them all.',
  },
  'adapter/invalid-regex': {
    severity: 'error',
    summary: 'a pattern is not a valid regular expression',
    hint: 'Correct the pattern. In single quotes YAML keeps each backslash as it is.',
  },
  'adapter/doubtful-regex': {
    severity: 'note',
    summary: 'a pattern is valid, but probably does not match what it is meant to',
    hint: 'In single quotes YAML keeps each backslash, so write one, not two.',
  },
  'adapter/unknown-field': {
    severity: 'warning',
    summary: 'an adapter has a field that the schema does not',
    hint: 'Correct its name, or start it with "x-" to mark it as your own.',
  },
  'adapter/no-language': {
    severity: 'warning',
    summary: "the adapter names no language, so its file's name stands in",
    hint: 'Add `language`.',
  },
  'adapter/duplicate-language': {
    severity: 'error',
    summary: 'two adapters in one folder are for one language',
    hint: 'Merge them, or give one another `language`.',
  },
  'adapter/slow-regex': {
    severity: 'warning',
    summary: 'a detection pattern took too long to run, and counts as not matching',
    hint: 'Simplify the pattern: nested repeats such as (a+)+ are the usual cause.',
  },
  'adapter/ignored-override': {
    severity: 'warning',
    summary: "a project's override is malformed and was passed over",
    hint: 'Correct the file; until then the commands come from the next source.',
  },
});
