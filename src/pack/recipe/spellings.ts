import type { SchemaFault } from '../../core/schema.js';
import { normalizeLicense } from '../../license/expression.js';

type Mapping = Record<string, unknown>;

/** Normalises values that people spell in several ways, in pack.yaml and pack.skill.yaml. */
export function respellRecipe(recipe: Mapping): SchemaFault[] {
  if (typeof recipe.name === 'string') recipe.name = recipe.name.toLowerCase();
  if (typeof recipe.version === 'string') recipe.version = recipe.version.replace(/^v(?=\d)/i, '');
  if (Array.isArray(recipe.env)) recipe.env = recipe.env.map((name) => (typeof name === 'string' ? { name } : name));
  for (const entry of [...mappings(recipe.vendor), ...mappings(recipe.waivers)]) respellPath(entry, 'path');
  for (const settings of mappings([recipe.contracts])) respellPath(settings, 'facts');
  return [
    ...respellDate(recipe),
    ...respellLicense(recipe, []),
    ...mappings(recipe.vendor).flatMap((entry, index) => respellLicense(entry, ['vendor', String(index)])),
    ...mappings([recipe.policy]).flatMap((policy) => respellPolicy(policy, ['policy'])),
  ];
}

export function respellPolicy(policy: Mapping, keys: string[] = []): SchemaFault[] {
  return ['allow', 'deny', 'only'].flatMap((key) => {
    const ids = policy[key];
    return Array.isArray(ids)
      ? ids.flatMap((_, index) => respellLicense(ids as unknown as Mapping, [...keys, key], String(index)))
      : [];
  });
}

function mappings(list: unknown): Mapping[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === 'object' && item !== null) : [];
}

function respellPath(holder: Mapping, key: string): void {
  const path = holder[key];
  if (typeof path === 'string')
    holder[key] = path
      .normalize('NFC')
      .replaceAll('\\', '/')
      .replace(/^\.\/|\/$/g, '');
}

function respellLicense(holder: Mapping, keys: string[], key = 'license'): SchemaFault[] {
  const typed = holder[key];
  if (typeof typed !== 'string') return [];
  const expression = normalizeLicense(typed);
  holder[key] = expression ?? typed;
  if (expression !== undefined) return [];
  const message = `"${[...keys, key].join('.')}" does not name one licence; give an exact SPDX id such as MIT, Apache-2.0 or GPL-3.0-only, or LicenseRef-<name> for terms of your own`;
  return [{ keys: [...keys, key], message }];
}

function respellDate(recipe: Mapping): SchemaFault[] {
  if (typeof recipe.released !== 'string') return [];
  const dates = possibleDates(recipe.released);
  recipe.released = dates[0] ?? recipe.released;
  if (dates.length === 1) return [];
  const cause = dates.length === 0 ? 'is not a date' : `could be ${dates.join(' or ')}`;
  return [{ keys: ['released'], message: `"released" ${cause}; write it as year-month-day` }];
}

const MONTHS = 'january february march april may june july august september october november december'.split(' ');

/** The ISO dates that a typed date could mean. There are two if day and month could be swapped, as in 3/4/2027. */
export function possibleDates(typed: string): string[] {
  const parts = typed
    .replace(/[T ]\d{1,2}:\d\d.*$/, '')
    .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
    .toLowerCase()
    .replace(/(?<=\d)(?:st|nd|rd|th)\b/, '')
    .split(/[\s,./-]+/)
    .filter((part) => part !== '');
  if (parts.length !== 3) return [];
  const [first = '', second = '', third = ''] = parts;
  const readings = /^\d{4}$/.test(first)
    ? [isoDate(first, second, third)]
    : [isoDate(third, second, first), isoDate(third, first, second)];
  return [...new Set(readings.filter((date) => date !== undefined))];
}

function isoDate(year: string, month: string, day: string): string | undefined {
  const named = month.length >= 3 ? MONTHS.findIndex((name) => name.startsWith(month)) + 1 : 0;
  const iso = `${year}-${String(named || month).padStart(2, '0')}-${day.padStart(2, '0')}`;
  if (!/^\d{4}-\d\d-\d\d$/.test(iso)) return undefined;
  const time = new Date(`${iso}T00:00:00Z`);
  return !Number.isNaN(time.getTime()) && time.toISOString().startsWith(iso) ? iso : undefined;
}
