import { parse as parseToml } from 'smol-toml';
import { attempt } from '../../core/errors.js';
import { findFrontMatter } from '../../core/front-matter.js';
import { groupBy } from '../../core/groups.js';
import { plainValue, readYaml, scalarRanges } from '../../core/yaml.js';
import { withoutComments } from '../../hermes/behaviour/code.js';
import { applyEdits, type Edit, type Range, rangeCursor } from './edits.js';
import { type Format, formatOf, programIn, stringsIn } from './regions.js';

type Quoting = 'double' | 'single' | 'plain' | 'number';

interface Scalar extends Range {
  quoting: Quoting;
}

interface Syntax {
  /** A summary of the structure without the values. No edit may change it. Undefined if the text does not parse. */
  outline(text: string): string | undefined;
  scalars(text: string): Scalar[];
}

const parseJson = (text: string): unknown => attempt(() => JSON.parse(text));

/** Lists the size of each list and mapping. If an edit merges two keys, a mapping becomes smaller. */
function outlineOf(data: unknown): string | undefined {
  if (data === undefined) return undefined;
  const sizes: string[] = [];
  // A set is used because YAML aliases can refer to the same collection many times.
  const collections = new Set<unknown>([[data]]);
  for (const collection of collections) {
    const members = Object.values(collection as object);
    sizes.push(`${Array.isArray(collection) ? '[' : '{'}${members.length}`);
    for (const member of members) if (typeof member === 'object' && member !== null) collections.add(member);
  }
  // The sizes are sorted because JavaScript lists numeric keys first, so editing a key may change the order.
  return sizes.sort().join('');
}

const JSON_SYNTAX: Syntax = {
  outline(text) {
    const whole = parseJson(text);
    if (whole !== undefined) return outlineOf(whole);
    const lines = text.split('\n').filter((line) => line.trim() !== '');
    return lines.every((line) => parseJson(line) !== undefined) ? outlineOf(lines.map(parseJson)) : undefined;
  },
  scalars(text) {
    const scalars: Scalar[] = [];
    let opened: number | undefined;
    for (const { index, 0: token } of text.matchAll(/\\.|"|-?\d[\d.eE+-]*/g)) {
      if (token === '"' && opened !== undefined) scalars.push({ start: opened, end: index, quoting: 'double' });
      if (token === '"') opened = opened === undefined ? index + 1 : undefined;
      else if (opened === undefined) scalars.push({ start: index, end: index + token.length, quoting: 'number' });
    }
    return scalars;
  },
};

const YAML_SYNTAX: Syntax = {
  outline(text) {
    const { fault, value } = readYaml(text, { lastKeyWins: true });
    if (!fault) return outlineOf(value ?? null);
    // A file with several documents, or with another tool's tags, cannot be loaded. Its scalars can still be counted.
    const scalars = scalarRanges(text);
    return scalars && `${scalars.length} scalars`;
  },
  scalars: (text) => scalarRanges(text) ?? [],
};

const FRONT_MATTER_SYNTAX: Syntax = {
  outline(text) {
    const span = findFrontMatter(text);
    return span && YAML_SYNTAX.outline(text.slice(span.start, span.end));
  },
  scalars(text) {
    const { start: shift = 0, end = 0 } = findFrontMatter(text) ?? {};
    const scalars = YAML_SYNTAX.scalars(text.slice(shift, end));
    return scalars.map(({ start, end, quoting }) => ({ start: start + shift, end: end + shift, quoting }));
  },
};

const SYNTAXES: Record<Format, Syntax> = {
  json: JSON_SYNTAX,
  yaml: YAML_SYNTAX,
  markdown: FRONT_MATTER_SYNTAX,
  toml: { outline: (text) => outlineOf(attempt(() => parseToml(text))), scalars: () => [] },
};

/** The brackets, separators and unpaired quotes of a script, outside its strings and comments. */
function outlineOfScript(path: string, text: string): string | undefined {
  const program = programIn(path, text);
  if (!program || program.language === 'other') return undefined;
  const bare = withoutComments(program);
  const code = applyEdits(
    bare.text,
    stringsIn(bare).map((range) => ({ ...range, text: '' })),
  );
  return code.replace(program.language === 'shell' ? /\\.|[^(){};|&<>"'`]/g : /[^()[\]{},;"'`]/g, '');
}

function syntaxOf(path: string): Syntax {
  const format = formatOf(path);
  return format ? SYNTAXES[format] : { outline: (text) => outlineOfScript(path, text), scalars: () => [] };
}

/** Applies the edits to one scalar, and adds the escapes or quotes that the new text needs. */
function editedScalar(text: string, scalar: Scalar, edits: readonly Edit[]): string {
  const escaped = (escapeText: (raw: string) => string): string =>
    applyEdits(
      text,
      edits.map((edit) => ({ ...edit, text: escapeText(edit.text) })),
      scalar,
    );
  if (scalar.quoting === 'double') return escaped((raw) => JSON.stringify(raw).slice(1, -1));
  if (scalar.quoting === 'single') return escaped((raw) => raw.replaceAll("'", "''"));
  const edited = applyEdits(text, edits, scalar);
  const staysPlain =
    scalar.quoting === 'number'
      ? parseJson(edited) !== undefined
      : typeof plainValue(edited, '1.1') === 'string' &&
        /^[\p{L}\p{N}_/~.$<(]/u.test(edited) &&
        edits.every((edit) => !/[#,[\]{}]|:(?![/\w])/.test(edit.text));
  return staysPlain ? edited : JSON.stringify(edited.replace(/\s+/g, ' '));
}

function fittedToScalars(text: string, edits: readonly Edit[], scalars: readonly Scalar[]): Edit[] {
  const scalarAfter = rangeCursor(scalars);
  const groups = groupBy(edits, (edit): Scalar | Edit => {
    const scalar = scalarAfter(edit.start);
    return scalar && scalar.start <= edit.start && edit.end <= scalar.end ? scalar : edit;
  });
  return Array.from(groups, ([container, inside]) =>
    'quoting' in container ? { ...container, text: editedScalar(text, container, inside) } : container,
  );
}

/**
 * Applies the edits, quoting them where JSON or YAML needs it. Returns undefined if they would change the structure of
 * a file that parsed before.
 */
export function applyKeepingSyntax(text: string, path: string, edits: readonly Edit[]): string | undefined {
  const { outline, scalars } = syntaxOf(path);
  const [edited, before] = [applyEdits(text, fittedToScalars(text, edits, scalars(text))), outline(text)];
  return before === undefined || before === outline(edited) ? edited : undefined;
}
