import type { ComponentRecord, ComponentType } from '../contracts/component/record.js';
import type { Resolved } from '../contracts/component/resolve.js';
import { splitNegatives } from './prose.js';

type ComponentSection = NonNullable<ComponentRecord['component']>;

/** The fields of a component that every search result includes. */
export interface CatalogSummary {
  id: string;
  type: ComponentType;
  name: string;
  description: string;
  status: NonNullable<ComponentSection['status']>;
  /** The pack, archive or folder that it was indexed from. */
  source: string;
  /** The path of the component's file within that source. */
  path: string;
}

/** A component with its whole record, including the fields that were inferred from its prose. */
export interface CatalogEntry
  extends CatalogSummary,
    Pick<ComponentSection, 'version' | 'category' | 'subcategory'>,
    Omit<ComponentRecord, 'component'> {}

/**
 * Turns the record of a component, such as a skill or an agent, into the entry that the catalog stores. It fills in
 * defaults and drops empty sections.
 */
export function entryOf({ type, path, record }: Resolved, id: string, source: string): CatalogEntry {
  const { component = {}, ...sections } = record;
  const { name = id, status = 'operational', version, category, subcategory } = component;
  const description = component.description ?? record.capabilities?.primary?.join('; ') ?? '';
  const filled = Object.entries(sections).filter(([, section]) => Object.keys(section).length > 0);
  const basics = { id, type, name, description, status, source, path, version, category, subcategory };
  return { ...basics, ...Object.fromEntries(filled) };
}

export function summaryOf({ id, type, name, description, status, source, path }: CatalogEntry): CatalogSummary {
  return { id, type, name, description, status, source, path };
}

export const SEARCH_COLUMNS = ['name', 'description', 'capabilities', 'keywords', 'use_when'] as const;
export type SearchText = Record<(typeof SEARCH_COLUMNS)[number], string>;

/**
 * The text that a search is matched against. `avoid_when` is left out, because a match there should not raise a score.
 */
export function searchText(entry: CatalogEntry): SearchText {
  const { capabilities = {}, triggers = {}, use_cases = [] } = entry;
  const lines = (...parts: (string | string[] | undefined)[]): string => parts.flat().filter(Boolean).join('\n');
  const spelling = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  return {
    name: lines(entry.name, spelling(entry.id) === spelling(entry.name) ? undefined : entry.id),
    description: splitNegatives(entry.description).positive,
    capabilities: lines(capabilities.primary, capabilities.tags, capabilities.domains, capabilities.actions),
    keywords: lines(triggers.keywords, entry.command_extensions?.aliases, entry.category, entry.subcategory),
    use_when: lines(
      triggers.use_when,
      use_cases.map(({ name, scenario }) => lines(name, scenario)),
    ),
  };
}
