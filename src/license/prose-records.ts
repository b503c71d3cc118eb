import { append } from '../core/groups.js';
import { isUnder } from '../core/paths.js';
import type { VendoredRecord } from '../core/record.js';
import type { FileTree } from '../core/tree.js';
import { conjunction } from './expression.js';
import { licensesNamed } from './mentions.js';

const LONGEST_PROSE = 256 * 1024;
const MOST_RECORDS = 200;

const ADDRESS = /(?:[a-z][a-z+]{1,9}:\/\/|git@)[^\s<>()[\]`"]+/gi;
const LICENSE_ADDRESS = /creativecommons\.org|opensource\.org|spdx\.org|\.org\/licenses\//;
const PATH = /(?<![\w./@-])(?:\.\/)?([\w@.-]+(?:\/[\w@.-]+)*)(\/?)/g;
const FULL_COMMIT = /\b(?:[\da-f]{64}|[\da-f]{40})\b/i;
const VERSION = String.raw`[\x60"*]{0,2}(v?\d+(?:\.\d+)+(?:-[\w.]*\w)?|v\d+)[\x60"*]{0,2}`;
const LABELS = [
  `${VERSION} (?:release|tag)\\b`,
  `\\b(?:release|tag|tagged|released as):? \\(?${VERSION}`,
  `\\bversion:? ${VERSION}`,
  `[\\da-f]{40}\\x60?,? \\(${VERSION}`,
];

/**
 * Reads the records of third-party folders from the prose of LICENSE and README. This is for an archive that has no
 * manifest, such as one that another tool built.
 */
export function proseRecords(tree: FileTree): VendoredRecord[] {
  // The rider is the list of third-party folders in a LICENSE.
  const rider = passages(tree, proseOf(tree, 'LICENSE')).filter(
    ({ text }) => /©|\(c\)|copyright|vendored/i.test(text) || licensesNamed(text).length > 0,
  );
  const inRider = new Set(rider.map(({ path }) => path));
  const readme = passages(tree, proseOf(tree, 'README')).filter(
    ({ path, text }) => inRider.has(path) || isRecord(text),
  );
  const textsByFolder = new Map<string, string[]>();
  for (const { path, text } of [...readme, ...rider]) append(textsByFolder, path, text);
  return [...textsByFolder].map(([path, texts]) =>
    recordOf(path, texts.sort((a, b) => Number(isRecord(b)) - Number(isRecord(a))).join('; ')),
  );
}

/** The licence that the README's "Pack record" section gives for the pack's own content. */
export function proseLicense(tree: FileTree): string | undefined {
  const record = proseOf(tree, 'README')
    .split(/^[#* ]{0,8}Pack record/im)
    .slice(1)
    .at(-1);
  const line = /^[-*• ]{0,8}Licen[cs]e[*: ]{2,6}([^\n]{1,200})/im.exec(record ?? '')?.[1];
  return line && licensesNamed(`(${line.split(' for ', 1)[0]})`)[0];
}

function proseOf(tree: FileTree, name: string): string {
  return (tree.text(`${name}.md`) ?? tree.text(name) ?? tree.text(`${name}.txt`) ?? '')
    .slice(-LONGEST_PROSE)
    .replaceAll('\r', '');
}

/** Whether a passage says that a folder was copied, and gives either its holder or its source and pin. */
function isRecord(text: string): boolean {
  const isCopy = /vendor|third[- ]party|bundled|upstream|copied|taken from|byte-for-byte/i.test(text);
  return isCopy && (/©/.test(text) || (sourceIn(text) !== undefined && pinIn(text) !== undefined));
}

interface Passage {
  path: string;
  text: string;
}

/**
 * Splits prose into passages that are each about one folder. A passage ends with its paragraph, or where another folder
 * is named.
 */
function passages(tree: FileTree, prose: string): Passage[] {
  const found: Passage[] = [];
  for (const item of prose.split(/\n(?= ?(?:[-*•+|]|\d\.) |[ \t]{0,9}\n|#)/)) {
    let current: Passage | undefined;
    let lead = '';
    for (const clause of item.split(/(?<=[.;]\s)|\n(?= {2,9}[-*•] )/).map((part) => part.replace(/\s+/g, ' '))) {
      const path = folderIn(tree, clause);
      if (path !== undefined && !(current && isRelated(path, current.path)) && found.length < MOST_RECORDS) {
        current = { path, text: lead };
        found.push(current);
      }
      if (current) current.text += ` ${clause}`;
      else lead = clause;
    }
  }
  return found;
}

function isRelated(a: string, b: string): boolean {
  return a === b || isUnder(a, b) || isUnder(b, a);
}

function folderIn(tree: FileTree, clause: string): string | undefined {
  for (const [, name = '', slash] of clause.replace(ADDRESS, ' ').matchAll(PATH)) {
    if ((slash || name.includes('/')) && name !== 'skills' && tree.under(name).length > 0) return name;
  }
  return undefined;
}

function sourceIn(text: string): string | undefined {
  const address = text.match(ADDRESS)?.find((found) => !LICENSE_ADDRESS.test(found));
  return address?.replace(/[.,;:*]{1,4}$/, '').replace(/\/(?:tree|commit|blob)\/[\da-f]{7,64}\b.*/, '');
}

function pinIn(text: string): string | undefined {
  const afterWord = /\b(?:commit|revision):? [`*]{0,2}([\da-f]{7,64}|main|master|HEAD)\b/.exec(text)?.[1];
  return afterWord && FULL_COMMIT.test(afterWord)
    ? afterWord
    : (FULL_COMMIT.exec(text)?.[0].toLowerCase() ?? afterWord);
}

function recordOf(path: string, text: string): VendoredRecord {
  const source = sourceIn(text);
  const pin = pinIn(text);
  const unquoted = text.replace(/\b(?:licen[cs]e|GPL),? version \d\.\d/gi, '');
  const ref = LABELS.map((label) => new RegExp(label, 'i').exec(unquoted)?.[1]).find(Boolean);
  const license = conjunction(licensesNamed(text));
  const copyright = /(?:©|\(c\)|\bCopyright(?: \(c\)| ©)?) ([^,;()]{1,100}?)(?=[,;()]|\. | [—-] |\.? ?$)/i.exec(
    text,
  )?.[1];
  const isModified =
    /(?<!\bun|not |never )\b(?:modified|adapted|patched|edited)\b/i.test(text) &&
    !/unmodified|unchanged|verbatim|byte-for-byte/i.test(text);
  return {
    path,
    type: source !== undefined && pin !== undefined ? 'git' : 'record',
    ...(source && { source }),
    ...(ref && { ref }),
    ...(pin && { pin }),
    ...(license && { license }),
    ...(copyright && { copyright }),
    ...(isModified && { modified: 'modified, as the prose record says' }),
    files: [],
  };
}
