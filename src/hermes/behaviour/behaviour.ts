import { memoizedFor } from '../../core/memoized.js';
import { baseName, comparePaths } from '../../core/paths.js';
import { owningFolder, SKILL_FILE, SOUL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { detached, hasUtf8Bom, locator } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { noteGarbage } from '../../host/memory.js';
import { type Code, documentCode, isScript, LazilyWithoutComments, scriptCode } from './code.js';
import { declaredIn } from './declared.js';
import { BEHAVIOUR_KINDS, type Behaviour, type Fact, type Mention, withoutInternalFields } from './fact.js';
import { hostsIn } from './hosts.js';
import { configuredIndexes, indexesIn, isInstallerSettings } from './indexes.js';
import { inlineDependencies, isDependencyList, listedDependencies, packagesIn } from './packages.js';
import { variablesIn } from './variables.js';

const PLACEHOLDER_NAME =
  /(?:^|[./_-])(?:example|your\w*|my-?(?:app|site|domain|server|org)\w*|company|target)(?:[./_-]|$)/i;

/**
 * Lists what a pack will do, as far as reading its files can tell: its hooks, servers, jobs, scripts and risky
 * settings, and the hosts, packages and variables that they use. What runs automatically comes first. Nothing is
 * executed.
 */
export function behaviourOf(subject: Subject): Behaviour[] {
  return factsOf(subject).map(withoutInternalFields);
}

/** Like `behaviourOf`, but returns "facts": behaviours with the internal fields needed to compare two releases. */
export const factsOf: (subject: Subject) => Fact[] = memoizedFor(extract, ({ tree }) => tree);

function extract(subject: Subject): Fact[] {
  const { tree } = subject;
  const declared = declaredIn(subject);
  const runAutomatically = new Set(declared.flatMap(({ automatic, files = [] }) => (automatic ? files : [])));
  const variables = new Set(
    declared.flatMap(({ kind, name, path }) => (kind === 'variable' ? `${path}\0${name}` : [])),
  );
  const isDeclared = ({ kind, name, path }: Fact): boolean => kind === 'variable' && variables.has(`${path}\0${name}`);
  const inFiles = tree.files
    .filter(
      (file) =>
        isScript(file) ||
        isInstructions(tree, file.path) ||
        isDependencyList(file.path) ||
        isInstallerSettings(file.path),
    )
    .flatMap((file) => factsIn(file).map((fact) => (runAutomatically.has(file) ? { ...fact, automatic: true } : fact)));
  return [...distinct(declared), ...inFiles.filter((fact) => !isDeclared(fact))].sort(
    (a, b) =>
      Number(b.automatic) - Number(a.automatic) ||
      BEHAVIOUR_KINDS.indexOf(a.kind) - BEHAVIOUR_KINDS.indexOf(b.kind) ||
      comparePaths(a.path, b.path) ||
      a.line - b.line,
  );
}

/**
 * Whether the agent reads a file as instructions. That is so for the SOUL and a skill's Markdown, but not for the
 * README.
 */
function isInstructions(tree: FileTree, path: string): boolean {
  return path === SOUL_FILE || (/\.md$/i.test(path) && owningFolder(tree, path) !== undefined);
}

/** The facts in one file: a script and what it uses, or what the commands in a document use. */
export const factsIn: (file: PackFile) => Fact[] = memoizedFor(extractFromFile);

function extractFromFile(file: PackFile): Fact[] {
  const { path, bytes } = file;
  const script: Fact[] = isScript(file)
    ? [{ kind: 'script', name: path, path, line: 1, automatic: false, files: [file] }]
    : [];
  // A NUL among the first bytes marks a binary or UTF-16 file, in which the patterns cannot match.
  if (bytes.lastIndexOf(0, 3) !== -1) return script;
  // Every pattern is ASCII, and Latin-1 is the quickest to decode and to search.
  const text = bytes.toString('latin1', hasUtf8Bom(bytes) ? 3 : 0);
  noteGarbage(bytes.length);
  const pieces = script.length === 0 ? documentCode(text) : [scriptCode(path, text)];
  const isGuide = script.length === 0 && path !== SOUL_FILE && baseName(path) !== SKILL_FILE;
  const mentions = (isGuide ? commandsOfGuide(pieces) : pieces.flatMap(mentionsIn)).concat(
    path.endsWith('.py') ? inlineDependencies(text) : [],
    isDependencyList(path) ? listedDependencies(path, text) : [],
    isInstallerSettings(path) ? configuredIndexes(text) : [],
  );
  if (mentions.length === 0) return script;
  const locate = locator(text);
  const facts = mentions
    .sort((a, b) => a.offset - b.offset)
    .map(({ offset, ...mention }) => ({ ...mention, path, line: locate(offset).line, automatic: false }));
  return [...script, ...detached(distinct(facts))];
}

/**
 * A skill's pages other than SKILL.md are full of samples, so only their shell commands count, and names such as
 * "your-app" are skipped. A URL that is downloaded and run always counts.
 */
function commandsOfGuide(pieces: readonly Code[]): Mention[] {
  const commands = pieces.filter(({ language }) => language === 'shell' || language === 'powershell');
  return commands.flatMap(mentionsIn).filter(({ name }) => name.includes('://') || !PLACEHOLDER_NAME.test(name));
}

function mentionsIn(raw: Code): Mention[] {
  const code = new LazilyWithoutComments(raw);
  const mentions = hostsIn(code).concat(variablesIn(code), packagesIn(code), indexesIn(code));
  for (const mention of mentions) mention.offset += code.start;
  return mentions;
}

/** A host, a variable or a package is listed once for each file. */
function distinct(facts: readonly Fact[]): Fact[] {
  const first = new Map<unknown, Fact>();
  for (const fact of facts) {
    const key = 'entry' in fact ? fact : `${fact.kind}\0${fact.name}\0${fact.path}\0${fact.detail ?? ''}`;
    const known = first.get(key);
    if (known === undefined) first.set(key, fact);
    else
      first.set(key, { ...known, needed: known.needed || fact.needed, automatic: known.automatic || fact.automatic });
  }
  return [...first.values()];
}
