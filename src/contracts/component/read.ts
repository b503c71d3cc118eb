import { finding, type RawFinding } from '../../core/finding.js';
import { readFrontMatter } from '../../core/front-matter.js';
import { sentence } from '../../core/shape.js';
import { textOf } from '../../core/text.js';
import { isMapping, type KeyPath, readYaml, type YamlDocument } from '../../core/yaml.js';
import { type ComponentFile, isYamlName, RECORD_NAME } from './files.js';
import {
  COMPONENT_TYPES,
  type ComponentRecord,
  type ComponentType,
  hasRecordFields,
  RELATIONS,
  type RecordPlace,
  type Relation,
  readRecord,
  recordPlace,
  referencedId,
} from './record.js';

export interface Content {
  yaml: YamlDocument | undefined;
  data: Record<string, unknown> | undefined;
  /** The Markdown after any front matter, or a script's source. */
  body: string;
}

export function readContent({ path, bytes }: ComponentFile): Content {
  const text = textOf(bytes);
  if (!isYamlName(path)) return readFrontMatter(text, { lastKeyWins: true });
  const yaml = readYaml(text);
  return { yaml, data: isMapping(yaml.value) ? yaml.value : undefined, body: '' };
}

/** Reads the record that one file declares, if any. `resolveDrafts` later joins the files of each component. */
export function draftOf(file: ComponentFile, { yaml, data }: Pick<Content, 'yaml' | 'data'>): Draft {
  const { path, type } = file;
  const draft: Draft = { path, own: type && { type, id: ownId(file, data) }, line: null, links: [], findings: [] };
  if (yaml?.fault && RECORD_NAME.test(path)) {
    const { line, column, reason } = yaml.fault;
    if (/^(?:\{\s*)?["']?component["']?:/m.test(yaml.text))
      draft.findings.push(finding('component/invalid-record', path, { line, column, message: reason }));
    return draft;
  }
  const place = recordPlace(data);
  if (place === undefined || (type === undefined && !isCertain(place, path))) return draft;
  const lineOf = (at: KeyPath): number | null => yaml?.lineOf([...place.at, ...at]) ?? null;
  const { record, problems } = readRecord(place.data, type !== undefined);
  const findings = problems.map(({ kind, at, message }) =>
    finding(kind === 'unknown' ? 'component/unknown-field' : 'component/invalid-record', path, {
      line: lineOf(at),
      message: sentence({ at, message }),
      // If it is not certain that this is a record, the keys may be for another tool, so they must not block a build.
      ...(!isCertain(place, path) && { severity: 'warning' }),
    }),
  );
  return { ...draft, declared: record, line: lineOf(['component']), links: linksOf(record, path, lineOf), findings };
}

function ownId({ type, stem }: ComponentFile, data: Content['data']): string {
  const name = typeof data?.name === 'string' || typeof data?.name === 'number' ? String(data.name) : '';
  if (type === 'skill') return name || stem;
  return type === 'agent' && /^\S+$/.test(name) ? name : stem;
}

/** Other tools also use the key `component`. This looks for a second sign that the data is a component record. */
function isCertain({ data }: RecordPlace, path: string): boolean {
  const { component } = data;
  if (!isMapping(component)) return false;
  const hasType = COMPONENT_TYPES.some((type) => type === component.type);
  const isOwnId = 'id' in component && (RECORD_NAME.test(path) || !isYamlName(path));
  return hasType || isOwnId || hasRecordFields(data);
}

function linksOf(record: ComponentRecord, path: string, lineOf: (at: KeyPath) => number | null): Link[] {
  return RELATIONS.flatMap((relation) =>
    (record.relationships?.[relation] ?? []).map(({ id, role, difference, relationship, notes, required }, index) => ({
      relation,
      id: referencedId(id),
      note: difference ?? relationship ?? role ?? notes,
      required,
      path,
      line: lineOf(['relationships', relation, index]),
      declared: true,
    })),
  );
}

/** A relationship from one component to another, with the place where it is written. */
export interface Link {
  relation: Relation;
  id: string;
  note?: string | undefined;
  required?: boolean | undefined;
  path: string;
  line: number | null;
  /** True if the link is in a record. False if it was taken from `related_skills` in ordinary front matter. */
  declared: boolean;
}

/** What one file says about a component. It is plain data, so the catalog can store it until the file changes. */
export interface Draft {
  path: string;
  /** The type and id that follow from the file's location and name. Undefined for a separate record file. */
  own?: { type: ComponentType; id: string } | undefined;
  declared?: ComponentRecord | undefined;
  /** The fields inferred from ordinary front matter and prose. A field in `declared` overrides the same field here. */
  inferred?: ComponentRecord | undefined;
  /** The line of the record's `component` key. */
  line: number | null;
  links: Link[];
  findings: RawFinding[];
}
