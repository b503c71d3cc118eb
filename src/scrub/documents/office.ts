import { type Allowance, ENCRYPTED, type Member, TOO_LARGE } from '../containers/member.js';
import { author } from './authors.js';
import { rowText } from './rows.js';

// XML entities are not decoded in this file, because the engine decodes them in any text.
const PROSE = /^(?:(?:word|ppt|xl|visio)\/.+|(?:[^/]+\/)?(?:content|styles))\.xml$/;
const PROPERTIES = /^(?:docProps\/\w+|meta)\.xml$/;
const WORKBOOK = /^xl\/(?:worksheets\/[^/]+\.xml|sharedStrings\.xml|workbook\.xml|_rels\/workbook\.xml\.rels)$/;
const BREAK =
  /<\/(?:[wa]:p|si|text:[ph]|text|author|p:text|dc:\w+|meta:[\w-]+|w:instrText|wp:\w+|c:[vf]|definedName|\w*(?:Header|Footer))>|<(?:[wa]:(?:br|cr|p)|text:(?:line-break|p))(?=[ />])[^<>]*>/g;
const SPACE = /<(?:[wa]:tab|text:(?:s|tab))(?=[ />])[^<>]*>/g;
const AUTHOR =
  /<(?:dc:creator|cp:lastModifiedBy|meta:initial-creator|meta:printed-by|author|Manager)(?: [^<>]*)?>([^<>]+)<|(?: w(?:15)?:author| displayName|<p\d*:(?:cmA|a)uthor [^<>]{0,200}?\bname)="([^"<>]+)"/g;
/** Every match of `AUTHOR` has one of these. Most parts have none, which is much quicker to find out. */
const AUTHOR_CUE = /uthor|creator|ModifiedBy|printed-by|Manager|displayName/;
const PROPERTY = /<([\w:-]+)(?: [^<>]*)?>(?:<vt:\w+>)?([^<>]+)(?=<)/g;
const PLACES: readonly [RegExp, string][] = [
  [/^(?:word\/document|content)\.xml$/, 'in its text'],
  [/^ppt\/slides\/slide(\d+)\.xml$/, 'on slide $1'],
  [/^.*[cC]omment.*$/, 'in a comment'],
  [/^ppt\/notesSlides\/.*$/, "in the speaker's notes"],
  [/^word\/(header|footer|footnote|endnote).*$/, 'among its $1s'],
];

/**
 * The text of the XML, with one paragraph on each line. Editors split text into runs wherever its formatting changes,
 * often in the middle of a key, so the runs must be joined.
 */
function paragraphs(xml: string): string {
  return xml
    .replace(BREAK, '\n')
    .replace(SPACE, ' ')
    .replace(/<w:noBreakHyphen\/>/g, '-')
    .replace(/<[^<>]*>/g, '');
}

/** The attributes and content of each element with this name. Such elements must not be nested. */
function* elements(xml: string, name: string): Generator<{ attributes: string; content: string }> {
  let open: RegExpExecArray | undefined;
  for (const tag of xml.matchAll(new RegExp(`<(/?)(?:x:)?${name}(?=[\\s/>])([^<>]*)>`, 'g'))) {
    const attributes = tag[2] ?? '';
    if (attributes.endsWith('/')) yield { attributes, content: '' };
    else if (!tag[1]) open = tag;
    else if (open) {
      yield { attributes: open[2] ?? '', content: xml.slice(open.index + open[0].length, tag.index) };
      open = undefined;
    }
  }
}

function attribute(attributes: string, name: string): string | undefined {
  const start = attributes.indexOf(` ${name}="`);
  return start === -1 ? undefined : attributes.slice(start + name.length + 3).split('"', 1)[0];
}

function* properties(xml: string): Generator<Member> {
  for (const [whole, tag = '', value = ''] of xml.matchAll(PROPERTY)) {
    const name = (attribute(whole, 'name') ?? attribute(whole, 'meta:name') ?? tag.replace(/^\w+:/, '')).slice(0, 80);
    if (value.trim() !== '') yield { kind: 'text', place: `in the property ${name}`, text: `${name}: ${value}` };
  }
}

/** Maps the file name of each sheet to the name that users see on its tab. */
function sheetNames(parts: ReadonlyMap<string, string>): Map<string | undefined, string | undefined> {
  const pairs = (part: string, name: string, key: string, value: string): [string | undefined, string | undefined][] =>
    [...elements(parts.get(part) ?? '', name)].map(({ attributes }) => [
      attribute(attributes, key),
      attribute(attributes, value),
    ]);
  const names = new Map(pairs('xl/workbook.xml', 'sheet', 'r:id', 'name'));
  const targets = pairs('xl/_rels/workbook.xml.rels', 'Relationship', 'Id', 'Target');
  return new Map(targets.map(([id, target]) => [target?.split('/').at(-1), names.get(id)]));
}

/** The text of each cell of a row, with its column's letters. */
function cellsOf(row: string, shared: readonly string[]): [column: string, text: string][] {
  return [...elements(row, 'c')].map(({ attributes, content }, index) => {
    const text = paragraphs(content.replace(/<\/f>/, '\n'));
    const column = attribute(attributes, 'r')?.replace(/\d+/, '') ?? String(index);
    return [column, attribute(attributes, 't') === 's' ? (shared[Number(text)] ?? '') : text];
  });
}

/** Yields each row of an Excel workbook, with the first row's cells as column names, and then any unused text. */
function* workbook(parts: ReadonlyMap<string, string>, allowance: Allowance): Generator<Member> {
  const shared = [...elements(parts.get('xl/sharedStrings.xml') ?? '', 'si')].map(({ content }) => paragraphs(content));
  const unused = new Set(shared);
  const names = sheetNames(parts);
  for (const [part, xml] of parts) {
    const file = part.slice(part.lastIndexOf('/') + 1);
    let header: Map<string, string> | undefined;
    for (const { attributes, content } of elements(xml, 'row')) {
      const cells = cellsOf(content, shared);
      const values = cells.map(([, text]) => text);
      // Every cell may refer to the same long string, so each counts against the allowance.
      if (!allowance.spend(values.reduce((sum, text) => sum + text.length, 0))) return yield TOO_LARGE;
      for (const text of values) unused.delete(text);
      const place = `in sheet ${(names.get(file) ?? file).slice(0, 80)}, row ${Number(attribute(attributes, 'r')) || '?'}`;
      yield {
        kind: 'text',
        place,
        text: rowText(
          values,
          cells.map(([column]) => header?.get(column)),
        ),
      };
      header ??= new Map(cells);
    }
  }
  for (const text of unused) yield { kind: 'text', place: 'in text that no cell shows', text };
}

/** Yields each row of an OpenDocument spreadsheet. */
function* openSheets(xml: string): Generator<Member> {
  for (const table of elements(xml, 'table:table')) {
    const name = attribute(table.attributes, 'table:name')?.slice(0, 80);
    let header: string[] | undefined;
    let row = 1;
    for (const { attributes, content } of elements(table.content, 'table:table-row')) {
      const cells = [...elements(content, 'table:table-cell')].map((cell) => paragraphs(cell.content).trim());
      yield { kind: 'text', place: `in sheet ${name}, row ${row}`, text: rowText(cells, header ?? []) };
      header ??= cells;
      row += Number(attribute(attributes, 'table:number-rows-repeated')) || 1;
    }
  }
}

function* partText(name: string, xml: string): Generator<Member> {
  if (PROPERTIES.test(name)) return yield* properties(xml);
  if (xml.includes('<office:spreadsheet')) return yield* openSheets(xml);
  const known = PLACES.find(([pattern]) => pattern.test(name));
  yield { kind: 'text', place: known ? name.replace(...known) : `in ${name}`, text: paragraphs(xml) };
}

/**
 * Passes a zip's contents on to the scrub, and adds the text and authors if it is an Office or OpenDocument file. The
 * raw XML is still scanned too.
 */
export function* withOfficeText(members: Iterable<Member>, allowance: Allowance): Generator<Member> {
  const sheets = new Map<string, string>();
  const authors = new Set<string>();
  for (const member of members) {
    yield member;
    if (member.kind !== 'file') continue;
    const { name, bytes } = member;
    if (name === 'META-INF/manifest.xml' && bytes.includes(':encryption-data')) yield ENCRYPTED;
    if (WORKBOOK.test(name)) sheets.set(name, bytes.toString());
    else if (PROSE.test(name) || PROPERTIES.test(name)) {
      const xml = bytes.toString();
      if (!name.startsWith('xl/tables/') && AUTHOR_CUE.test(xml))
        for (const [, text, quoted] of xml.matchAll(AUTHOR)) authors.add(text ?? quoted ?? '');
      yield* partText(name, xml);
    }
  }
  yield* workbook(sheets, allowance);
  for (const name of authors) yield author(name, 'in its properties, comments or tracked changes');
}
