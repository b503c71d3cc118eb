import { baseName, comparePaths } from '../../core/paths.js';
import { owningFolder, SKILL_FILE, SOUL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { detached, hasUtf8Bom, locator } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { type Code, documentCode, isScript, scriptCode, withoutComments } from './code.js';
import { declaredIn } from './declared.js';
import { BEHAVIOUR_KINDS, type Behaviour, type Fact, type Mention, shown } from './fact.js';
import { hostsIn } from './hosts.js';
import { configuredIndexes, indexesIn, isInstallerSettings } from './indexes.js';
import { inlineDependencies, isDependencyList, listedDependencies, packagesIn } from './packages.js';
import { variablesIn } from './variables.js';

const MADE_UP = /(?:^|[./_-])(?:example|your\w*|my-?(?:app|site|domain|server|org)\w*|company|target)(?:[./_-]|$)/i;

const extracted = new WeakMap<FileTree, Fact[]>();
const read = new WeakMap<PackFile, Fact[]>();

/** What a pack will do, as far as reading it can tell. What runs automatically comes first. */
export function behaviourOf(subject: Subject): Behaviour[] {
  return factsOf(subject).map(shown);
}

export function factsOf(subject: Subject): Fact[] {
  const facts = extracted.get(subject.tree) ?? extract(subject);
  extracted.set(subject.tree, facts);
  return facts;
}

function extract(subject: Subject): Fact[] {
  const { tree } = subject;
  const declared = declaredIn(subject);
  const started = new Set(declared.flatMap(({ automatic, files = [] }) => (automatic ? files : [])));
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
    .flatMap((file) => factsIn(file).map((fact) => (started.has(file) ? { ...fact, automatic: true } : fact)));
  return [...distinct(declared), ...inFiles.filter((fact) => !isDeclared(fact))].sort(
    (a, b) =>
      Number(b.automatic) - Number(a.automatic) ||
      BEHAVIOUR_KINDS.indexOf(a.kind) - BEHAVIOUR_KINDS.indexOf(b.kind) ||
      comparePaths(a.path, b.path) ||
      a.line - b.line,
  );
}

/** The agent is told these. A README at the root is for people. */
function isInstructions(tree: FileTree, path: string): boolean {
  return path === SOUL_FILE || (/\.md$/i.test(path) && owningFolder(tree, path) !== undefined);
}

/** A script and what it does, or what the commands in a document do. */
export function factsIn(file: PackFile): Fact[] {
  const facts = read.get(file) ?? readFile(file);
  read.set(file, facts);
  return facts;
}

function readFile(file: PackFile): Fact[] {
  const { path, bytes } = file;
  const script: Fact[] = isScript(file)
    ? [{ kind: 'script', name: path, path, line: 1, automatic: false, files: [file] }]
    : [];
  if (bytes.lastIndexOf(0, 3) !== -1) return script;
  // Every pattern is ASCII, and Latin-1 is the quickest to decode and to search.
  const text = bytes.toString('latin1', hasUtf8Bom(bytes) ? 3 : 0);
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

/** A skill's other documents teach by example, so only their commands count, less those on made-up names. A download that is run always does. */
function commandsOfGuide(pieces: readonly Code[]): Mention[] {
  const commands = pieces.filter(({ language }) => language === 'shell' || language === 'powershell');
  return commands.flatMap(mentionsIn).filter(({ name }) => name.includes('://') || !MADE_UP.test(name));
}

function mentionsIn(raw: Code): Mention[] {
  const code = withoutComments(raw);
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
