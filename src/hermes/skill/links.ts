import { posix } from 'node:path';
import { type Code, finding, type RawFinding } from '../../core/finding.js';
import { withoutCode } from '../../core/markdown.js';
import { folderOf, foldPath, joinPath } from '../../core/paths.js';
import { isToolState, type Skill, type SkillFiles } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { locator, textOf } from '../../core/text.js';
import { unwantedPart } from '../../core/unwanted.js';
import { linksIn, mayHoldLinks, mentionsIn, type Reference } from './references.js';

interface Fault {
  code: Code;
  problem: string;
}

/** Resolves a skill's links against what ships, with regard to case. Vendored files cannot be edited, so are spared. */
export function checkLinks(subject: Subject, skills: readonly SkillFiles[]): RawFinding[] {
  const shipped = new ShippedPaths(subject);
  return skills.flatMap(({ skill, files }) =>
    files.flatMap(({ path, bytes }) => {
      if (!isGuidance(path, skill) || shipped.isVendored(path)) return [];
      if (path === skill.path) return checkText(shipped, skill, path, skill.text);
      return mayHoldLinks(bytes) ? checkText(shipped, skill, path, textOf(bytes)) : [];
    }),
  );
}

/** The links in a template belong to the document that is made from it. */
function isGuidance(path: string, { folder }: Skill): boolean {
  return (
    path.endsWith('.md') && !/(?:^|\/)(?:templates|assets)\//.test(path.slice(folder.length)) && !isToolState(path)
  );
}

function checkText(shipped: ShippedPaths, skill: Skill, path: string, text: string): RawFinding[] {
  const references = [...linksIn(text), ...(path === skill.path ? mentionsIn(text) : [])];
  const locate = locator(text);
  const reported = new Set<string>();
  let prose: string | undefined;
  return references.flatMap((reference) => {
    const { target, offset, kind } = reference;
    const fault = reported.has(target) ? undefined : faultOf(shipped, skill, path, reference);
    if (!fault) return [];
    prose ??= withoutCode(text);
    // A script that a command names must ship, but anything else in code may be an example.
    const counts =
      kind === 'link' ? prose[offset] !== ' ' : fault.code === 'skill/link-not-shipped' || isCodeSpan(text, reference);
    if (!counts) return [];
    reported.add(target);
    return finding(fault.code, path, { ...locate(offset), message: `${target} ${fault.problem}`, value: target });
  });
}

function isCodeSpan(text: string, { offset, target }: Reference): boolean {
  return text[offset - 1] === '`' && text[offset + target.length] === '`';
}

function faultOf(shipped: ShippedPaths, skill: Skill, from: string, { target, kind }: Reference): Fault | undefined {
  // An agent opens files by their path in the skill, so a link written that way works from any of its files.
  if (shipped.hasFile(joinPath(skill.folder, target))) return undefined;
  const places = [folderOf(from), skill.folder].map((folder) => resolve(folder, target));
  if (places.some((place) => shipped.hasFile(place))) return undefined;
  const [path = ''] = places;
  if (shipped.hasFolder(path))
    return from === skill.path ? { code: 'skill/folder-link', problem: 'is a folder' } : undefined;
  const reason = shipped.whyLeftOut(path);
  if (reason !== undefined) {
    const isMadeByUser = kind === 'mention' && unwantedPart(path) !== undefined;
    if (isMadeByUser || !shipped.isPack) return undefined;
    return { code: 'skill/link-not-shipped', problem: `is in the source, but does not ship (${reason})` };
  }
  const twin = shipped.withOtherCase(path);
  if (twin) return { code: 'skill/broken-link', problem: `differs in letter case from ${twin}` };
  return isMeantToExist(shipped, skill, path, { target, kind })
    ? { code: 'skill/broken-link', problem: 'does not exist' }
    : undefined;
}

function isMeantToExist(
  shipped: ShippedPaths,
  skill: Skill,
  path: string,
  { target, kind }: Omit<Reference, 'offset'>,
): boolean {
  // `scripts/build.sh` may be a file of the user's project, unless the skill has such a folder itself.
  if (kind === 'mention')
    return target.startsWith('references/') || shipped.hasFolder(joinPath(skill.folder, target.split('/')[0] ?? ''));
  const isBeyondView = path.startsWith('..') && !shipped.isPack;
  return !isBeyondView && /[./]/.test(target);
}

function resolve(folder: string, target: string): string {
  const decoded = target.replace(/(?:%[\da-f]{2})+/gi, (escapes) =>
    Buffer.from(escapes.replaceAll('%', ''), 'hex').toString(),
  );
  const path = posix.join(folder, decoded).replace(/\/$/, '').normalize('NFC');
  return path === '.' ? '' : path;
}

/** Answers questions about paths in constant time, building each index when it is first needed. */
export class ShippedPaths {
  /** In a plain folder nothing is left out of a release, and links may lead to its neighbours. */
  readonly isPack: boolean;
  readonly #subject: Subject;
  readonly #leftOut: ReadonlyMap<string, string>;
  readonly #vendored: ReadonlyMap<string, string>;
  #folders: Set<string> | undefined;
  #byFoldedPath: Map<string, string> | undefined;

  constructor(subject: Subject) {
    this.#subject = subject;
    this.isPack = subject.kind !== 'folder';
    this.#leftOut = new Map(subject.leftOut.map(({ path, reason }) => [path.replace(/\/$/, ''), reason]));
    this.#vendored = new Map(subject.record?.vendored.map(({ path }) => [path, path]));
  }

  hasFile(path: string): boolean {
    return this.#subject.tree.get(path) !== undefined;
  }

  hasFolder(path: string): boolean {
    this.#folders ??= foldersOf(this.#subject);
    return this.#folders.has(path);
  }

  isVendored(path: string): boolean {
    return atOrAbove(this.#vendored, path) !== undefined;
  }

  whyLeftOut(path: string): string | undefined {
    return atOrAbove(this.#leftOut, path);
  }

  withOtherCase(path: string): string | undefined {
    this.#byFoldedPath ??= new Map(this.#subject.tree.files.map((file) => [foldPath(file.path), file.path]));
    return this.#byFoldedPath.get(foldPath(path));
  }
}

function foldersOf({ tree }: Subject): Set<string> {
  const folders = new Set(['']);
  for (const { path } of tree.files) {
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  return folders;
}

function atOrAbove(entries: ReadonlyMap<string, string>, path: string): string | undefined {
  if (entries.size === 0 || path === '') return undefined;
  return entries.get(path) ?? atOrAbove(entries, folderOf(path));
}
