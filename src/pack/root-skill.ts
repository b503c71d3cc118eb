import { basename, join, posix, resolve } from 'node:path';
import { attempt } from '../core/errors.js';
import { isMarkdown, isScriptOrConfig, isTemplate, isTestOrExample } from '../core/file-roles.js';
import { readFrontMatter } from '../core/front-matter.js';
import { addIfNew, indexBy } from '../core/groups.js';
import { MIB } from '../core/limits.js';
import { baseName, folderOf, isUnder, lineage } from '../core/paths.js';
import type { Recipe } from '../core/recipe.js';
import { SKILL_FILE } from '../core/skills.js';
import { decodeText } from '../core/text.js';
import { unwantedEntry } from '../core/unwanted.js';
import { readWithin } from '../host/files.js';
import { type FolderEntry, readFolder } from '../host/read-folder.js';
import { LEGAL_FILE } from './layout.js';

/**
 * This file decides what ships when a repository's root is itself one skill. Such a repository also holds plans, tests
 * and notes for its developers. The skill gets the folders that skills usually have, and the files that it refers to.
 */

/** The folders that skills usually have, and what the root of a pack would ship. */
const USUAL =
  /^(?:(?:scripts|references?|assets|templates|agents|bin|commands|config|hooks|workflows|LICENSES)\/|(?:SKILL\.md|config\.yaml|mcp\.json|\.env\.(?:example|template)|requirements\.txt|_meta\.json|\.clawd?hub\/origin\.json)$)/i;
/** Most projects have these files, so a skill that mentions one usually means the file in its user's project. */
const OF_ANY_PROJECT =
  /^(?:(?:agents|claude|gemini|readme|changelog|contributing|security|code_of_conduct|soul|todo|roadmap)\.md|package(?:-lock)?\.json|pyproject\.toml|tsconfig\.json|makefile|dockerfile|docs?|(?:docs?|\.[\w-]+)\/(?:plans?|specs?)|src|tests?|build|dist|skills|\.[^/]*|\.(?:claude|github|vscode|cursor)\/.*)$/i;
const DEPENDENCIES: readonly (readonly [script: RegExp, manifests: string[]])[] = [
  [/\.[cm]?[jt]s$/, ['package.json', 'package-lock.json']],
  [/\.py$/, ['pyproject.toml', 'uv.lock']],
];

export interface RootSkillRules {
  /** The skill's folder in the pack. */
  name: string;
  mayShip(entry: FolderEntry): boolean;
  isIncluded(path: string): boolean;
}

/** The files that the skill at `root` needs, and the folders that lead to them. */
export function neededByRootSkill(root: string, { name, mayShip, isIncluded }: RootSkillRules): Set<string> {
  const entries = entriesIn(root, mayShip);
  const paths = [...entries.keys()];
  const filesAt = indexBy(paths, (path) => new Set(lineage(path)));
  const inner = innerSkills(paths, name);
  const needed = new Set(
    paths.filter(
      (path) =>
        isIncluded(path) || USUAL.test(path) || LEGAL_FILE.test(path) || lineage(path).some((at) => inner.has(at)),
    ),
  );
  const followed = new Set<string>();
  // The loop also visits the files that it adds, so references are followed to any depth.
  for (const path of needed) {
    const text = entries.get(path) === 'file' ? textAt(join(root, path)) : '';
    for (const place of placesNamedIn(path, text)) {
      if (!filesAt.has(place) || !addIfNew(followed, place)) continue;
      // A script can import its neighbours in ways that we do not detect, so its whole folder ships.
      const whole =
        isCode(place) && !isTestOrExample(place) && !/^docs?\//i.test(place) ? folderOf(place) || place : place;
      for (const file of filesAt.get(whole) ?? []) needed.add(file);
    }
  }
  return new Set([...needed].flatMap(lineage));
}

/**
 * The folder name under which a root skill ships. It comes from the skill's own name, because a clone's folder can have
 * any name and the archive must not depend on it.
 */
export function rootSkillName(root: string, recipe: Recipe): string {
  // Up to 0.2.0 the clone's folder gave the name. If paths in pack.yaml use that name, it is kept so that they still
  // match.
  const folder = basename(resolve(root)).normalize('NFC');
  const paths = [
    recipe.include,
    recipe.exclude,
    recipe.executable,
    [...recipe.vendor, ...recipe.waivers].map(({ path }) => path ?? ''),
  ];
  if (paths.flat().some((path) => `/${path}/`.includes(`/skills/${folder}/`))) return folder;
  const name = readFrontMatter(textAt(join(root, SKILL_FILE)), { lastKeyWins: true }).data?.name;
  return typeof name === 'string' && /^\w[\w-]{0,63}$/.test(name) ? name : recipe.name;
}

/** Lists the files without reading any. */
function entriesIn(root: string, mayShip: RootSkillRules['mayShip']): Map<string, FolderEntry['kind']> {
  const entries = new Map<string, FolderEntry['kind']>();
  readFolder(root, {
    wanted(entry) {
      const isFolder = entry.kind === 'folder';
      if (unwantedEntry(entry.name, isFolder, false) || !mayShip(entry)) return false;
      if (!isFolder) entries.set(entry.path, entry.kind);
      return isFolder;
    },
  });
  return entries;
}

/**
 * The folders of other skills that ship inside the root skill. This omits skills under skills/, which ship separately,
 * and the copies that repositories keep for other agents, in a hidden folder or under the same name.
 */
function innerSkills(paths: readonly string[], name: string): Set<string> {
  const folders = paths.filter((path) => path.endsWith(`/${SKILL_FILE}`)).map(folderOf);
  const taken = new Set([name, ...folders.filter((folder) => isUnder(folder, 'skills')).map(baseName)]);
  const isOwn = (folder: string): boolean =>
    !/^docs?\/|(?:^|\/)\./.test(folder) && !isTestOrExample(`${folder}/${SKILL_FILE}`) && !isTemplate(`${folder}/`);
  return new Set(folders.filter((folder) => isOwn(folder) && !taken.has(baseName(folder))));
}

function textAt(location: string): string {
  const bytes = attempt(() => readWithin(location, MIB));
  const text = bytes ? decodeText(bytes) : '';
  return text.includes('\0') ? '' : text;
}

function isCode(path: string): boolean {
  return /\.(?:py|[cm]?[jt]s|rb|(?:ba|z)?sh|ps1)$/.test(path);
}

/** The paths, relative to the skill's root, that a file might refer to. Most of these candidates do not exist. */
function placesNamedIn(path: string, text: string): string[] {
  // A legal text, or a list of packages, refers to nothing that the agent uses.
  if (LEGAL_FILE.test(path) || /lock(?:\.json)?$/.test(path)) return [];
  const isScript = !isMarkdown(path) && (isScriptOrConfig(path) || text.startsWith('#!'));
  const mentions = [...mentionsIn(text, isScript), ...modulesIn(path, text)];
  const manifests = DEPENDENCIES.flatMap(([script, names]) => (script.test(path) ? names : []));
  return manifests.concat(
    mentions.flatMap(({ target, isSure }) =>
      [posix.join(folderOf(path), target), posix.normalize(target)]
        .map((place) => place.replace(/\/$/, ''))
        .filter((place) => isSure || !OF_ANY_PROJECT.test(place)),
    ),
  );
}

interface Mention {
  target: string;
  /** The mention can only mean a file of the skill, and not one of its user's project. */
  isSure: boolean;
}

const LINK = /\](?:\(|: )<?([^()<>\n]{1,240}?)>?(?: "[^"\n]{0,200}")?(?:\)|$)/gm;
const QUOTED = /(["'`])([^"'`\n]{1,240})\1/g;
const WORD = /[^\s"'`()[\],;|=:，。、：；（）「」]{1,240}/g;
/** Matches a variable or placeholder for the skill's folder, or the path at which an agent installs the skill. */
const OWN_FOLDER = /^.*?(?:(?:skill|base|plugin|script)[_-]?(?:dir|root|path)[}>]*|\/skills\/[^/]+)\//i;

function mentionsIn(text: string, isScript: boolean): Mention[] {
  const links = Array.from(text.matchAll(LINK), ([, link = '']) => attempt(() => decodeURI(link)) ?? link);
  const quoted = Array.from(text.matchAll(QUOTED), ([, , inner = '']) => inner);
  const words = (text.match(WORD) ?? []).map((word) => word.replace(/^[*@]+|(?<=\w)[.*!?]+$/g, ''));
  // In prose, "data" is just a word and only "data/" is a folder. In a script, a quoted bare name may be part of a
  // path.
  const paths = [
    ...quoted.filter((each) => isScript || /[./]/.test(each)),
    ...words.filter((each) => /[./]/.test(each)),
  ];
  return [...links.map((link) => mentionOf(link, true)), ...[...new Set(paths)].map((path) => mentionOf(path, false))];
}

function mentionOf(typed: string, isLink: boolean): Mention {
  const path = typed.replaceAll('\\', '/').replace(/#.*/, '').normalize('NFC');
  const own = path.replace(OWN_FOLDER, '');
  // Any other leading variable is dropped, since the rest may still be a path in the skill. A glob counts as its whole
  // folder.
  const target = own.replace(/^(?:\$\w*|.*?[}>])?\//, '').replace(/\/[^/]*[*{<$].*/, '/');
  return { target, isSure: isLink || own !== path || path.startsWith('../') };
}

const PYTHON_MODULE = /(?:^[ \t]*(?:from|import)|\bpython[\d.]* -m) +\.*([\w.]+)/gm;
const NODE_MODULE = /\b(?:from |import\(|require\()["'](\.[^"'\n]{1,240}?)(?:\.js)?["']/g;

function modulesIn(path: string, text: string): Mention[] {
  const python = isMarkdown(path) && baseName(path) !== SKILL_FILE ? [] : [...text.matchAll(PYTHON_MODULE)];
  return [
    ...python.flatMap(([, name = '']) => {
      const top = name.split('.', 1)[0];
      return [`${name.replaceAll('.', '/')}.py`, `${top}/__init__.py`, `src/${top}/__init__.py`];
    }),
    ...(isMarkdown(path) ? [] : [...text.matchAll(NODE_MODULE)]).flatMap(([, name]) =>
      ['.js', '.ts', '/index.js', '/index.ts'].map((ending) => name + ending),
    ),
  ].map((target) => ({ target, isSure: true }));
}
