import type { RawFinding } from '../../core/finding.js';
import { valueAt } from '../../core/shape.js';
import type { DeprecationRules } from './contract.js';
import { type Entry, entryFinding } from './groups.js';

export function isDeprecated({ value }: Entry, rules: DeprecationRules): boolean {
  return valueAt(value, rules.markerField) === rules.markerValue;
}

/** V5: each deprecated entry leads, within its group, to one that is current. */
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

/** One entry of each cycle. Every entry is visited once. */
function cycleStarts(successors: ReadonlyMap<Entry, Entry>): Entry[] {
  const reachedFrom = new Map<Entry, Entry>();
  return [...successors.keys()].flatMap((start) => {
    let entry: Entry | undefined = start;
    for (; entry && !reachedFrom.has(entry); entry = successors.get(entry)) reachedFrom.set(entry, start);
    return entry && reachedFrom.get(entry) === start ? [entry] : [];
  });
}
