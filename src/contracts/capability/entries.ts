import type { RawFinding } from '../../core/finding.js';
import { flag, isMapping, mapping, oneOf, problemsIn, rule, type Shape, text, valueAt } from '../../core/shape.js';
import type { Contract, DeprecationRules, GroupRules } from './contract.js';
import { type Entry, entryFinding, isNumbered } from './groups.js';

/**
 * Checks the numbered entries of one group, such as TRIGGERS, from all the schema files of a capability. Their keys,
 * fields, ids and deprecations must follow the contract. These are the rules V3 to V5 of the capability format.
 */
export function checkEntries(entries: readonly Entry[], group: GroupRules, contract: Contract): RawFinding[] {
  const mappings = entries.filter(({ value }) => isMapping(value));
  return [
    entries.flatMap(checkForm),
    mappings.flatMap((entry) => [
      ...checkRequired(entry, group),
      ...checkAllowed(entry, group),
      ...checkTypes(entry, contract),
    ]),
    checkIds(mappings, group),
    checkDeprecations(mappings, contract.deprecation),
  ].flat();
}

function checkForm(entry: Entry): RawFinding[] {
  const findings: RawFinding[] = [];
  if (!isNumbered(entry))
    findings.push(entryFinding('capability/entry-key', entry, undefined, 'needs a whole number from 1 up as its key'));
  if (!isMapping(entry.value))
    findings.push(entryFinding('capability/invalid-entry', entry, undefined, 'must be a mapping'));
  return findings;
}

function checkRequired(entry: Entry, group: GroupRules): RawFinding[] {
  return group.required.flatMap((field) => {
    const value = valueAt(entry.value, field);
    if ((value ?? '') !== '') return [];
    return [entryFinding('capability/invalid-entry', entry, field, value === undefined ? 'is missing' : 'is empty')];
  });
}

function checkAllowed(entry: Entry, group: GroupRules): RawFinding[] {
  return [...group.allowed].flatMap(([field, allowed]) => {
    const value = valueAt(entry.value, field) ?? '';
    const problems = value === '' || allowed.length === 0 ? [] : problemsIn(value, oneOf(...allowed));
    return problems.map(({ message }) => entryFinding('capability/invalid-entry', entry, field, message));
  });
}

const TYPES = new Map<unknown, Shape>([
  ['string', text],
  ['boolean', flag],
  ['number', rule('a number', (value) => typeof value === 'number')],
  ['integer', rule('a whole number', Number.isInteger)],
  ['list', rule('a list', Array.isArray)],
  ['array', rule('a list', Array.isArray)],
  ['object', mapping({})],
  ['mapping', mapping({})],
]);

/** The types of the trigger fields that routing reads. Contracts do not declare these fields. */
const TRIGGER_FIELDS = new Map<string, Shape>([
  [
    'patterns',
    rule('a list of text', (value) => Array.isArray(value) && value.every((item) => typeof item === 'string')),
  ],
  ['fallback', flag],
]);

function checkTypes(entry: Entry, contract: Contract): RawFinding[] {
  return Object.entries(entry.value as object).flatMap(([field, value]) => {
    const shape =
      TYPES.get(contract.fieldTypes.get(field)) ?? (entry.group === 'TRIGGERS' ? TRIGGER_FIELDS.get(field) : undefined);
    const problems = shape && value !== null ? problemsIn(value, shape) : [];
    return problems.map(({ message }) => entryFinding('capability/field-type', entry, field, message));
  });
}

function checkIds(entries: readonly Entry[], { prefix }: GroupRules): RawFinding[] {
  const firstWith = new Map<unknown, Entry>();
  const findings: RawFinding[] = [];
  for (const entry of entries) {
    const id = valueAt(entry.value, 'id') ?? '';
    if (id === '') continue;
    const first = firstWith.get(id);
    if (first)
      findings.push(entryFinding('capability/duplicate-id', entry, 'id', `repeats the id of entry ${first.key}`));
    else firstWith.set(id, entry);
    if (typeof id === 'string' && !(id.startsWith(prefix) && /^\d+$/.test(id.slice(prefix.length))))
      findings.push(entryFinding('capability/wrong-prefix', entry, 'id', `should be ${prefix} and a number`));
  }
  return findings;
}

export function isDeprecated({ value }: Entry, rules: DeprecationRules): boolean {
  return valueAt(value, rules.markerField) === rules.markerValue;
}

/** Checks that the replacements of each deprecated entry lead to a current entry in the same group. */
export function checkDeprecations(entries: readonly Entry[], rules: DeprecationRules): RawFinding[] {
  const { replacementField, severity } = rules;
  const byId = new Map(entries.map((entry) => [valueAt(entry.value, rules.targetField), entry]));
  const successors = new Map<Entry, Entry>();
  const findings: RawFinding[] = [];
  for (const entry of entries.filter((each) => isDeprecated(each, rules))) {
    const replacement = valueAt(entry.value, replacementField);
    const successor = replacement ? byId.get(replacement) : undefined;
    const message = replacement ? 'names no entry of this group' : 'is missing from a deprecated entry';
    if (successor) successors.set(entry, successor);
    else if (replacement || rules.needsReplacement)
      findings.push(entryFinding('capability/deprecation', entry, replacementField, message, { severity }));
  }
  const circles = cycleStarts(successors).map((entry) =>
    entryFinding('capability/deprecation-cycle', entry, replacementField, 'leads back to this entry', { severity }),
  );
  return findings.concat(circles);
}

/** Returns one entry from each cycle of replacements. Each entry is visited only once. */
function cycleStarts(successors: ReadonlyMap<Entry, Entry>): Entry[] {
  const reachedFrom = new Map<Entry, Entry>();
  return [...successors.keys()].flatMap((start) => {
    let entry: Entry | undefined = start;
    for (; entry && !reachedFrom.has(entry); entry = successors.get(entry)) reachedFrom.set(entry, start);
    return entry && reachedFrom.get(entry) === start ? [entry] : [];
  });
}
