import { isTemplate, isTestOrExample } from '../../core/file-roles.js';
import { groupBy } from '../../core/groups.js';
import { baseName, folderOf } from '../../core/paths.js';
import { owningFolder } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { matchesOf, textOf } from '../../core/text.js';
import { isMessage, isScript, type Language, scriptCode, withoutComments } from '../behaviour/code.js';
import { SETTINGS_PATHS } from '../settings-paths.js';
import { Marks } from './marks.js';
import { type NamedPath, namedPaths } from './named-paths.js';
import { type Need, placeOf } from './needs.js';

const MODULE_ENDINGS = ['.py', '.js', '.cjs', '.mjs', '.ts'];
/** The ways in which a script refers to its own folder at the start of a path. */
const OWN_FOLDER =
  /(?:\$\(dirname [^()\n]{1,40}\)|\$\{0%\/\*\}|\$\{?(?:SCRIPT_?DIR|DIR|HERE|PSScriptRoot|__dirname)\}?)"?(?=\/)/gi;
/** A path in pieces: `"data" / "x.json"`, or `join(here, "data", "x.json")`. */
const PIECES = /(["'])[\w.-]{1,99}\1(?:(?: ?\/|,(?<=(?:join|resolve)\(.{0,200})) ?\1[\w.-]{1,99}\1){1,9}/g;
const PYTHON_IMPORT = /^([ \t]{0,40})(?:from \.?|import )([\w.]+)/gm;
const LOADS =
  /(?:(?:^|[;&|(]|\bthen|\bexec)\s*(?:source|\.|bash|sh|node|python[\d.]*) +|(?:^import|\bfrom) |\brequire\()["']? *$/;
/** These two match around a file that the script creates, removes or tests for, and therefore does not depend on. */
const OPTIONAL_BEFORE =
  /(?:>|-[efrsdo]|\b(?:rm|touch|tee|mkdir)\b.*|(?:exists|is_?file|write|remove|unlink|mkdir|makedirs|save|to_)\w*\(.*) *["']? *$/i;
const OPTIONAL_AFTER =
  /^["'](?:, *(?:mode=)?["'][wax]|\)\.(?:exists|is_file|write|unlink|mkdir))|2> *\/dev\/null|\|\| *(?:true|:)/;

/** A path that a script names. `isSure` is true if the script runs or imports the file, and so fails without it. */
export type ScriptNeed = Need & { isSure: boolean };

/**
 * Finds the literal relative paths by which scripts may refer to left-out files. `omitted` holds the names of those
 * files. `named` holds the paths that documents refer to, which shows whether a script in the top-level scripts/ is
 * used at all.
 */
export function* scriptNeeds(
  { tree, leftOut }: Subject,
  omitted: readonly string[],
  named: ReadonlySet<string>,
): Generator<ScriptNeed> {
  if (omitted.length === 0) return;
  const stems = omitted.map((name) => name.replace(/(?<=.)\.(?:py|[cm]?js|ts)$/, ''));
  const marks = new Marks(stems);
  const incompleteSkills = new Set(leftOut.map(({ path }) => owningFolder(tree, path.replace(/\/$/, '')) ?? ''));
  const jobs = tree.text(SETTINGS_PATHS.jobs) ?? '';
  const scheduled = new Set(jobs.match(/[\w.-]+(?=")/g));
  // The top-level scripts/ also holds maintainers' tools, so a script there counts only if a document or a job names
  // it.
  const isInUse = (path: string): boolean =>
    path.startsWith('scripts/')
      ? named.has(path) || scheduled.has(baseName(path))
      : !(isTestOrExample(path) || isTemplate(path));
  for (const file of tree.files) {
    const { path, bytes } = file;
    if (!isScript(file) || !isInUse(path)) continue;
    const top = owningFolder(tree, path) ?? '';
    // A script can miss a file only if its own skill or profile had one left out, or if it reaches outside with "../".
    if (!(incompleteSkills.has(top) || bytes.includes('../')) || !marks.areInBytes(bytes)) continue;
    const document = { path, text: textOf(bytes) };
    const code = withoutComments(scriptCode(path, document.text));
    const text = withWholePaths(code.text);
    // A script is run from its own folder, or from the top of its skill or profile.
    const folders = [folderOf(path), top];
    for (const [target, mentions] of groupBy(namedPaths(text, marks), ({ target }) => target)) {
      const uses = mentions.filter((mention) => isUse(mention, code.language));
      if (uses.length === 0 || mentions.some(isOptional)) continue;
      const loading = uses.find(({ before }) => LOADS.test(before));
      const endings = loading && code.language === 'javascript' ? ['', ...MODULE_ENDINGS] : [''];
      const places = folders.flatMap((folder) => endings.map((ending) => placeOf(folder, target + ending)));
      yield { document, mentions, mention: loading ?? (uses[0] as NamedPath), places, isSure: !!loading };
    }
    for (const { 1: indent, 2: name = '', index } of code.language === 'python' ? matchesOf(PYTHON_IMPORT, text) : []) {
      const target = `${name.replaceAll('.', '/')}.py`;
      const mention = { target, offset: index, anchor: undefined, before: '', after: '' };
      // An indented import may be inside a `try`, and so be optional.
      yield {
        document,
        mentions: [mention],
        mention,
        places: [placeOf(folderOf(path), target)],
        isSure: indent === '',
      };
    }
  }
}

/** Rewrites paths that are built from pieces as plain paths, padded so that offsets in the text do not change. */
function withWholePaths(code: string): string {
  return code
    .replace(OWN_FOLDER, (folder) => '.'.padStart(folder.length))
    .replace(PIECES, (pieces) => pieces.replace(/["'] ?[/,] ?["']/g, '/').padStart(pieces.length));
}

/**
 * Whether the script uses the path: as a word of a shell command, or as a whole string. A printed message does not
 * count.
 */
function isUse({ target, before, after }: NamedPath, language: Language): boolean {
  return (
    !target.endsWith('/') &&
    !isMessage(before) &&
    (language === 'shell' || (/["'`] *$/.test(before) && /^["'`]/.test(after)))
  );
}

function isOptional({ before, after }: NamedPath): boolean {
  return OPTIONAL_BEFORE.test(before) || OPTIONAL_AFTER.test(after);
}
