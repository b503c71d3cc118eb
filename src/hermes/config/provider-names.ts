import { entriesAt, listAt, valueAt } from '../../core/shape.js';

/** The form in which Hermes compares the names of providers (hermes_cli/runtime_provider.py). */
export function providerKey(name: unknown): string {
  return String(name)
    .trim()
    .toLowerCase()
    .replace(/^custom:/, '')
    .replaceAll(' ', '-');
}

/** The names by which the providers that a config defines can be chosen. */
export function definedProviders(config: unknown): string[] {
  const named = entriesAt(config, 'providers').flatMap(([key, entry]) => [key, valueAt(entry, 'name')]);
  const listed = listAt(config, 'custom_providers').map((entry) => valueAt(entry, 'name'));
  return [...named, ...listed].filter((name) => typeof name === 'string').map(providerKey);
}
