import { comparePaths } from '../../core/paths.js';
import type { EnvRequirement, PackRecord, VendoredRecord } from '../../core/record.js';
import type { Changes, ValueChange } from './changes.js';

type Items = readonly (readonly [name: string, value: string])[];
type RecordChanges = Pick<Changes, 'variables' | 'vendored' | 'licenses' | 'settings'>;

const SETTINGS = [
  'name',
  'description',
  'license',
  'authors',
  'hermes',
  'classification',
  'policy',
  'contracts',
  'limits',
] as const;

/**
 * Compares what two versions declare in pack.yaml or the manifest. A plain folder has neither, and declares nothing.
 */
export function compareRecords(old: PackRecord | undefined, next: PackRecord | undefined): RecordChanges {
  const compare = (itemsOf: (record: PackRecord) => Items) =>
    valueChanges(old ? itemsOf(old) : [], next ? itemsOf(next) : []);
  return {
    variables: compare(({ env }) => env.map((variable) => [variable.name, variableText(variable)])),
    vendored: compare(({ vendored }) => vendored.map((folder) => [folder.path, pinText(folder)])),
    licenses: compare(({ license, vendored }) => [
      ['.', license],
      ...vendored.map((folder) => [folder.path, folder.license ?? 'none'] as const),
    ]),
    settings: compare((record) =>
      SETTINGS.filter((key) => record[key] !== undefined).map((key) => [key, settingText(record[key])]),
    ),
  };
}

function valueChanges(oldItems: Items, nextItems: Items): ValueChange[] {
  const [before, after] = [new Map(oldItems), new Map(nextItems)];
  return [...new Set([...before.keys(), ...after.keys()])].sort(comparePaths).flatMap((name): ValueChange[] => {
    const [from = null, to = null] = [before.get(name), after.get(name)];
    if (from === to) return [];
    return [{ name, change: from === null ? 'added' : to === null ? 'removed' : 'changed', from, to }];
  });
}

function variableText({ required, default: fallback, description }: EnvRequirement): string {
  const parts = [
    required === false ? 'optional' : 'required',
    fallback && `with default ${fallback}`,
    description && `(${description})`,
  ];
  return parts.filter(Boolean).join(' ');
}

function pinText({ source, ref, pin, copyright, modified }: VendoredRecord): string {
  const parts = [
    source,
    ref !== pin && ref,
    pin,
    copyright && `\u00a9 ${copyright}`,
    modified && `(modified: ${modified})`,
  ];
  return parts.filter(Boolean).join(' ') || 'no pin';
}

/** The same text whatever order the keys were written in. */
function settingText(value: unknown): string {
  if (Array.isArray(value)) return value.map(settingText).join(', ');
  if (typeof value !== 'object' || value === null) return String(value);
  return Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .sort(([a], [b]) => comparePaths(a, b))
    .map(([key, item]) => `${key}: ${settingText(item)}`)
    .join('; ');
}
