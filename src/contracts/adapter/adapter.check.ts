import type { Check } from '../../core/check.js';
import { finding, hasErrors, type RawFinding } from '../../core/finding.js';
import { type FrontMatter, intendedFrontMatter, readFrontMatter } from '../../core/front-matter.js';
import { baseName, folderOf, joinPath } from '../../core/paths.js';
import { entriesAt, valueAt } from '../../core/shape.js';
import type { Subject } from '../../core/subject.js';
import { textOf } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { problemFinding, type Source } from '../document.js';
import { type Adapter, adapterFrom } from './adapter.js';
import { adapterProblems, SECTIONS } from './fields.js';

const ROOT = 'adapter';
const ROOT_LINE = /^adapter:[ \t\r]*(?:#.*)?$/m;
const DISTINCTIVE_SECTIONS = Object.keys(SECTIONS).filter((key) => !['version', 'display_name'].includes(key));

/** Why front matter cannot be read although its YAML has no syntax error, by the state of its "---" lines. */
const UNREADABLE_REASONS: Record<FrontMatter['fence'], string> = {
  absent: 'its "---" is not the first line',
  unclosed: 'no line of "---" closes it',
  closed: 'it is not a mapping',
};

interface Page {
  path: string;
  /** The text that was meant as front matter, even if it is not closed or a blank line comes before it. */
  head: string;
  front: FrontMatter;
}

interface Reading {
  /** Undefined if the adapter has errors. */
  adapter?: Adapter;
  findings: RawFinding[];
}

/**
 * Validates the adapters in a pack. An adapter is a Markdown file whose front matter says how to recognise, build and
 * test projects in one language. The format is from https://github.com/qinghui316/ecl-harness-engineer.
 */
export const check: Check = {
  area: 'contracts',
  run: (subject) => readAdapters(subject, adapterCandidates(subject.tree)).findings,
};

/** A quick first filter: Markdown files, other than SKILL.md, with "adapter" or "detection" in their front matter. */
export function adapterCandidates(tree: FileTree): PackFile[] {
  return tree.files.filter(({ path, bytes }) => {
    if (!/\.md$/i.test(path) || baseName(path) === 'SKILL.md') return false;
    return /adapter|detection/.test(intendedFrontMatter(bytes).toString('latin1'));
  });
}

/** Returns the number of adapters among the candidates, the valid ones, and the findings for all of them. */
export function readAdapters(
  subject: Subject,
  candidates: readonly PackFile[],
): { count: number; adapters: Adapter[]; findings: RawFinding[] } {
  const readings = adapterPages(subject, candidates).map(readPage);
  const adapters = readings.flatMap(({ adapter }) => adapter ?? []);
  const findings = readings.flatMap((reading) => reading.findings).concat(duplicates(adapters));
  return { count: readings.length, adapters, findings };
}

/**
 * Decides which candidates are meant as adapters. A page about something else may have `adapter: lora` in its front
 * matter, and is ignored. The same page in a folder of real adapters counts as a broken adapter.
 */
function adapterPages(subject: Subject, candidates: readonly PackFile[]): Page[] {
  const pages = candidates.map(({ path, bytes }): Page => {
    const head = textOf(intendedFrontMatter(bytes));
    return { path, head, front: readFrontMatter(head) };
  });
  const folders = new Set(pages.filter(isClearlyAdapter).map(({ path }) => folderOf(path)));
  if (!subject.tree.get('SKILL.md')) folders.add('adapters');
  const isLoose = subject.name === 'adapters' || subject.tree.files.every(({ path }) => baseName(path) !== 'SKILL.md');
  if (subject.kind === 'folder' && isLoose) folders.add('');
  const isInPlace = ({ path, front }: Page): boolean =>
    folders.has(folderOf(path)) || (baseName(folderOf(path)) === 'adapters' && typeof front.data?.[ROOT] !== 'string');
  return pages.filter((page) => isInPlace(page) && claimsAdapter(page));
}

function claimsAdapter(page: Page): boolean {
  const { data } = page.front;
  if (!data) return /^adapter:/m.test(page.head);
  return Object.hasOwn(data, ROOT) || Array.isArray(valueAt(data, 'detection', 'files'));
}

function isClearlyAdapter(page: Page): boolean {
  const { data } = page.front;
  if (data) return entriesAt(data, ROOT).some(([key]) => DISTINCTIVE_SECTIONS.includes(key));
  return ROOT_LINE.test(page.head);
}

function readPage({ path, front: { yaml, data, fence } }: Page): Reading {
  if (!yaml || !data) {
    const reason = yaml?.fault?.reason ?? UNREADABLE_REASONS[fence];
    const detail = { line: yaml?.fault?.line ?? 1, message: `the front matter cannot be read: ${reason}` };
    return { findings: [finding('adapter/invalid', path, detail)] };
  }
  if (!Object.hasOwn(data, ROOT))
    return {
      findings: [finding('adapter/invalid', path, { line: 2, message: 'the fields must be nested under `adapter:`' })],
    };
  return readAdapter({ path, lineOf: (at) => yaml.lineOf(at) }, data[ROOT], [ROOT]);
}

/** Validates one adapter. `at` is the path of keys that leads to `data` in its file. */
export function readAdapter(source: Source, data: unknown, at: string[]): Reading {
  const findings = adapterProblems(data, at).map((problem) => problemFinding(problem.code, source, problem));
  if (hasErrors(findings)) return { findings };
  if (!valueAt(data, 'language'))
    findings.push(finding('adapter/no-language', source.path, { line: source.lineOf(at) }));
  return { adapter: adapterFrom(source.path, data, baseName(source.path).replace(/\.\w+$/, '')), findings };
}

function duplicates(adapters: readonly Adapter[]): RawFinding[] {
  const firstFor = new Map<string, string>();
  return adapters.flatMap(({ path, language }) => {
    const key = joinPath(folderOf(path), language.toLowerCase());
    const first = firstFor.get(key) ?? path;
    firstFor.set(key, first);
    const message = `${baseName(first)} is already an adapter for this language`;
    return first === path ? [] : [finding('adapter/duplicate-language', path, { message })];
  });
}
