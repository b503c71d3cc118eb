import { basename, join, posix, resolve } from 'node:path';
import { attempt } from '../core/errors.js';
import { isMarkdown, isScriptOrConfig, isTemplate, isTestOrExample } from '../core/file-roles.js';
import { readFrontMatter } from '../core/front-matter.js';
import { indexBy } from '../core/groups.js';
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
 * A repository that is one skill also holds plans, tests and notes for its developers. The skill needs the folders that
 * skills usually have, and whatever its own files refer to.
 */

/** The folders that skills usually have, and what the root of a pack would ship. */
const USUAL =
  /^(?:(?:scripts|references?|assets|templates|agents|bin|commands|config|hooks|workflows|LICENSES)\/|(?:SKILL\.md|config\.yaml|mcp\.json|\.env\.(?:example|template)|requirements\.txt|_meta\.json|\.clawd?hub\/origin\.json)$)/i;
/** Most projects have these, so a skill that mentions one mostly means that of its user. */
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
  for (const path of needed) {
    const text = entries.get(path) === 'file' ? textAt(join(root, path)) : '';
    for (const place of placesNamedIn(path, text)) {
      if (!filesAt.has(place) || followed.size === followed.add(place).size) continue;
      // Code imports its neighbours in ways that no path shows.
      const whole =
        isCode(place) && !isTestOrExample(place) && !/^docs?\//i.test(place) ? folderOf(place) || place : place;
      for (const file of filesAt.get(whole) ?? []) needed.add(file);
    }
  }
  return new Set([...needed].flatMap(lineage));
}

/** A clone's folder can have any name, and the archive must not depend on it. So the skill's own name is its folder's. */
export function rootSkillName(root: string, recipe: Recipe): string {
  // Up to 0.2.0 the folder gave the name, and pack.yaml may have paths with it.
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

/** Lists the files without reading one. */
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
 * The folders of further skills. Those under skills/ ship as the pack's own. Repositories also mirror their skills for
 * each host, in a hidden folder or under the same name.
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

/** The paths from the skill's top that a file may mean. Most of them do not exist. */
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
  /** It can only mean the skill's own file. */
  isSure: boolean;
}

const LINK = /\](?:\(|: )<?([^()<>\n]{1,240}?)>?(?: "[^"\n]{0,200}")?(?:\)|$)/gm;
const QUOTED = /(["'`])([^"'`\n]{1,240})\1/g;
const WORD = /[^\s"'`()[\],;|=:，。、：；（）「」]{1,240}/g;
/** A variable or placeholder for the skill's folder, or the place where a host installs it. */
const OWN_FOLDER = /^.*?(?:(?:skill|base|plugin|script)[_-]?(?:dir|root|path)[}>]*|\/skills\/[^/]+)\//i;

function mentionsIn(text: string, isScript: boolean): Mention[] {
  const links = Array.from(text.matchAll(LINK), ([, link = '']) => attempt(() => decodeURI(link)) ?? link);
  const quoted = Array.from(text.matchAll(QUOTED), ([, , inner = '']) => inner);
  const words = (text.match(WORD) ?? []).map((word) => word.replace(/^[*@]+|(?<=\w)[.*!?]+$/g, ''));
  // In prose, "data" is a word and "data/" a folder. A script joins a path from bare names.
  const paths = [
    ...quoted.filter((each) => isScript || /[./]/.test(each)),
    ...words.filter((each) => /[./]/.test(each)),
  ];
  return [...links.map((link) => mentionOf(link, true)), ...[...new Set(paths)].map((path) => mentionOf(path, false))];
}

function mentionOf(typed: string, isLink: boolean): Mention {
  const path = typed.replaceAll('\\', '/').replace(/#.*/, '').normalize('NFC');
  const own = path.replace(OWN_FOLDER, '');
  // After any other variable, the rest may still be the skill's. A pattern stands for its folder.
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
