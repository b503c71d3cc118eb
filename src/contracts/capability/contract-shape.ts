import {
  complete,
  filledListOf,
  filledText,
  flag,
  listAt,
  listOf,
  mapping,
  missingFields,
  oneOf,
  type Problem,
  problemsIn,
  refused,
  rule,
  type Shape,
  text,
  textRule,
  valueAt,
  wholeNumberFrom,
} from '../../core/shape.js';

// Every entry is tested against every rule, and findings quote the rules, so their number and length are limited.
const MOST_RULES = 64;
const LONGEST_WORD = 100;

const isShort = (value: unknown): boolean => typeof value !== 'object' && String(value).length <= LONGEST_WORD;
const word = textRule(`1 to ${LONGEST_WORD} characters`, (value) => value !== '' && isShort(value));

function boundedSize(shape: Shape): Shape {
  return (value, at, report) =>
    typeof value === 'object' && Object.keys(value ?? {}).length > MOST_RULES
      ? report({ at, message: `may hold ${MOST_RULES} items at most` })
      : shape(value, at, report);
}

const mustBeTrue = oneOf(true);
const names = boundedSize(listOf(word));
const someNames = boundedSize(filledListOf(word));
const each = (shape: Shape): Shape => boundedSize(mapping({}, [], shape));
const requiredField = mapping({ type: text, required: mustBeTrue }, ['required']);
const fieldRule = mapping({
  required: flag,
  allowed_values: boundedSize(filledListOf(rule('a short, plain value', isShort))),
});
const priorityRule = complete({ required: mustBeTrue, allowed_values: someNames });
const noOtherList = refused('repeats what instruction_file and schemas_directory say');

const directory = {
  instruction_file: complete({ path: word, type: oneOf('file'), required: mustBeTrue }),
  schemas_directory: complete({ path: word }),
  schema_files: complete({
    glob: textRule('"*" and an ending, such as *.yaml', (glob) => /^\*[^*?[\]{}/]{0,40}$/.test(glob)),
    minimum_count: wholeNumberFrom(1),
  }),
};

const contract = complete({
  REQUIRED_GROUPS: someNames,
  GROUP_PREFIXES: each(word),
  DIRECTORY_REQUIREMENTS: mapping({ ...directory, required_files: noOtherList }, Object.keys(directory)),
  ENTRY_SCHEMA: complete({
    fields: boundedSize(
      mapping(
        { id: requiredField, description: requiredField },
        ['id', 'description'],
        mapping({ type: text, required: flag }),
      ),
    ),
  }),
  ENTRY_REQUIREMENTS: complete({
    default_required_fields: names,
    groups: each(complete({ required_fields: names })),
    deprecation: mapping({
      marker_field: word,
      replacement_field: word,
      replacement_target_field: word,
      replacement_required_when_deprecated: flag,
      unresolved_replacement_severity: oneOf('warning', 'error'),
    }),
  }),
  FIELD_RULES: mapping(
    { TRIGGERS: boundedSize(mapping({ priority: priorityRule }, ['priority'], fieldRule)) },
    ['TRIGGERS'],
    each(fieldRule),
  ),
  PRIMITIVE_REFERENCE_FIELDS: complete({
    protocol_values_authority: oneOf('protocol.yaml'),
    fields: each(complete({ protocol_groups: someNames })),
  }),
  ROUTE_ALIASES: complete({
    route_prefix: word,
    canonical_name_precedence: mustBeTrue,
    cli_boundary: filledText,
    primary_aliases: filledListOf(complete({ alias: word, capability: word })),
  }),
});

export const ALIASES_AT: readonly string[] = ['ROUTE_ALIASES', 'primary_aliases'];

/**
 * Returns the faults that make a capability_schema_contract.yaml unusable. That file sets the rules for a pack's
 * capabilities, which are folders with the instructions and YAML schemas for one task each.
 */
export function contractProblems(value: unknown): Problem[] {
  const problems = problemsIn(value, contract);
  if (problems.length > 0) return problems;
  const groups = listAt(value, 'REQUIRED_GROUPS') as string[];
  return [
    missingFields(valueAt(value, 'GROUP_PREFIXES'), groups, ['GROUP_PREFIXES']),
    problemsIn(value, complete(Object.fromEntries(groups.map((group) => [group, mapping({})])))),
    repeatsAmongAliases(value, 'alias'),
    repeatsAmongAliases(value, 'capability'),
  ].flat();
}

function repeatsAmongAliases(value: unknown, key: string): Problem[] {
  const seen = new Set<string>();
  return listAt(value, ...ALIASES_AT).flatMap((entry, index) => {
    const word = String(valueAt(entry, key)).toLowerCase();
    if (seen.has(word)) return [{ at: [...ALIASES_AT, index, key], message: 'is already used by an earlier alias' }];
    seen.add(word);
    return [];
  });
}
