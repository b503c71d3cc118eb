import type { RawFinding } from '../../core/finding.js';
import { entriesAt, valueAt } from '../../core/shape.js';
import type { Document } from '../document.js';
import type { Contract } from './contract.js';
import { type Entry, entriesOf, entryFinding, isNumbered } from './groups.js';

/** The values that each group in a protocol.yaml defines. The capability format calls these values "primitives". */
export type Protocol = ReadonlyMap<string, ReadonlySet<unknown>>;

/** A field in a capability's schema whose value protocol.yaml must define, under one of `groups`. */
export interface PrimitiveReference {
  entry: Entry;
  field: string;
  groups: string[];
}

export function protocolFrom(file: Document): Protocol {
  const valuesIn = (group: string): unknown[] =>
    entriesOf(file, group)
      .filter(isNumbered)
      .map(({ value }) => valueAt(value, 'value'));
  return new Map(entriesAt(file.value).map(([group]) => [group, new Set(valuesIn(group))]));
}

/** Finds the fields whose values must come from protocol.yaml. It looks in every group, not only the required ones. */
export function primitiveReferences(file: Document, contract: Contract): PrimitiveReference[] {
  const entries = entriesAt(file.value).flatMap(([group]) => entriesOf(file, group).filter(isNumbered));
  return entries.flatMap((entry) =>
    entriesAt(entry.value).flatMap(([field]) => {
      const groups = contract.primitiveFields.get(field);
      return groups ? [{ entry, field, groups }] : [];
    }),
  );
}

export function checkPrimitive({ entry, field, groups }: PrimitiveReference, protocol: Protocol): RawFinding[] {
  const values = [valueAt(entry.value, field)].flat();
  if (values.every((value) => groups.some((group) => protocol.get(group)?.has(value)))) return [];
  const message = `has a value that protocol.yaml does not define under ${groups.join(' or ')}`;
  return [entryFinding('capability/unknown-primitive', entry, field, message)];
}
