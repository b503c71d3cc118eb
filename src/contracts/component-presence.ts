import { isMapping } from '../model/yaml.js';

const TELLING_FIELDS: Readonly<Record<string, readonly string[]>> = {
  capabilities: ['primary', 'tags', 'domains', 'actions'],
  triggers: ['use_when', 'avoid_when'],
  relationships: ['depends_on', 'invokes', 'invoked_by', 'alternatives', 'complements'],
};

export interface RecordPlace {
  at: readonly string[];
  data: Record<string, unknown>;
}

/** Where front matter keeps a record: at its top, or under `metadata` for hosts that allow no other keys. */
export function recordPlace(data: Record<string, unknown> | undefined): RecordPlace | undefined {
  if (data === undefined) return undefined;
  if (isMapping(data.component) || hasTellingSection(data)) return { at: [], data };
  const { metadata } = data;
  if (!isMapping(metadata)) return undefined;
  return isMapping(metadata.component) || hasTellingSection(metadata)
    ? { at: ['metadata'], data: metadata }
    : undefined;
}

/** Other tools also use keys such as `triggers`; these fields are the record's own. */
export function hasTellingSection(data: Record<string, unknown>): boolean {
  return Object.entries(TELLING_FIELDS).some(([name, fields]) => {
    const section = data[name];
    return isMapping(section) && fields.some((field) => field in section);
  });
}
