import { sha256 } from '../../core/bytes.js';
import { CATALOGUE, type RawFinding } from '../../core/finding.js';
import { memoized } from '../../core/memoized.js';
import { baseName } from '../../core/paths.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import { readYaml } from '../../core/yaml.js';
import type { ScrubContext } from '../../scrub/context.js';
import { mayRepeat, valuesToSearchFor } from '../../scrub/repeats.js';
import { fileScanner } from '../../scrub/scan-task.js';
import { knowRepeated, withOfferedAddresses } from '../../scrub/scan-tree.js';
import { createScanner } from '../../scrub/scanner.js';
import { type FixChoices, type Trial, ValueChoice } from './choice.js';
import { replacedEarlier } from './earlier.js';
import { applyEdits } from './edits.js';
import { type FixedFile, type FixRules, type FixTools, fixFile, isEditableText } from './fix-file.js';
import { KeptNames } from './kept-names.js';
import { notices } from './notices.js';
import { createPlaceholders, type Placeholders, type Replacement } from './placeholders.js';
import { isLikelyPrivate, placeFinder } from './places.js';
import { namesThatStay, renamedPath } from './renames.js';
import type { Rewriter } from './rewrites.js';

/** Files to which the same private list applies. They have the paths that waivers use for them. */
export interface FixScope {
  files: readonly PackFile[];
  context: ScrubContext;
  rewriter: Rewriter;
  /** The folder that holds the files. Its own name is never rewritten. */
  folder?: string;
}

export interface FixPlan {
  /** One for each scope. */
  tools: FixTools[];
  /** The result for each editable file that has a finding or wording to rewrite. */
  fixed: Map<PackFile, FixedFile>;
  /** Names that must not change, so no file or folder with one of them is renamed. */
  keptNames: KeptNames;
  findings: RawFinding[];
}

interface ScannedScope extends FixScope {
  scan(file: PackFile): RawFinding[];
  findPlaces: ReturnType<typeof placeFinder>;
}

/** A file that may need edits, because it holds a finding, a repeat of a found value, or wording to rewrite. */
interface Candidate {
  file: PackFile;
  reader: ScannedScope;
  /** Empty if the file is not UTF-8 text. */
  text: string;
}

/**
 * Plans a fix of all the files together, so that each value is replaced everywhere or nowhere. This matters because the
 * scrub finds the repeats of a value only from the place that identifies it. For example, once `/home/ada` is replaced,
 * a remaining `ada` elsewhere would go unreported.
 *
 * The edits are tried in memory. Any value or name that would remain somewhere is excluded, and the trial is repeated.
 */
export function planFixAcrossFiles(scopes: readonly FixScope[], choices: FixChoices): FixPlan {
  const { readers, candidates, choice, texts, earlier } = scanAll(scopes, choices);
  const keptNames = new KeptNames();
  for (;;) {
    keepNamesOfFiles(scopes, choices, keptNames);
    const placeholders = createPlaceholders(texts, earlier);
    const rulesOf = (reader: ScannedScope, path: string): FixRules =>
      rules(reader, path, choice, placeholders, keptNames);
    const trials = candidates.map((candidate) =>
      trial(candidate, rulesOf(candidate.reader, candidate.file.path), choices),
    );
    const before = keptNames.size + choice.leftEverywhere.size;
    for (const each of trials) keepNamesLeft(each, keptNames);
    choice.leaveValuesThatRemain(trials);
    // Each round can only exclude more, so the loop ends. Real files need two or three rounds.
    if (keptNames.size + choice.leftEverywhere.size > before) continue;
    const tools = readers.map((reader): FixTools => {
      const scanner = createScanner({ ...reader.context, repeated: choice.privateValues() });
      return {
        scanner,
        rewriter: reader.rewriter,
        waivers: choices.waivers,
        rulesFor: (path) => rulesOf(reader, path),
      };
    });
    const fixed = new Map(trials.filter(({ isEditable }) => isEditable).map((each) => [each.file, each.fixed]));
    return { tools, fixed, keptNames, findings: notices(trials, choice) };
  }
}

/** Scans every file once, to find the files that may need edits and to choose the values to replace. */
function scanAll(scopes: readonly FixScope[], choices: FixChoices) {
  const contexts = scopes.map(({ context, files }) => withOfferedAddresses(context, files));
  const scans = scopes.map(({ files }, index) => files.map(fileScanner(contexts[index] as ScrubContext)));
  const repeated = valuesToSearchFor(scans.flat(), choices.waivers);
  knowRepeated(repeated);
  const mayHold = mayRepeat(repeated);
  const readers = scopes.map((scope, index) => withScanner(scope, { ...(contexts[index] as ScrubContext), repeated }));
  const texts = [...(choices.reserved ?? [])];
  const candidates = readers.flatMap((reader, index) =>
    reader.files.flatMap((file, at): Candidate[] => {
      const text = isEditableText(file.bytes) ? textOf(file.bytes) : '';
      const [scan, rewrites] = [scans[index]?.[at], reader.rewriter.edits(text)];
      // A rewrite may produce text that looks like a placeholder, so the rewritten text is reserved too.
      texts.push(file.path, text, ...(rewrites.length > 0 ? [applyEdits(text, rewrites)] : []));
      return rewrites.length > 0 || scan?.findings.length || mayHold(file, scan) ? [{ file, reader, text }] : [];
    }),
  );
  const choice = new ValueChoice(choices, repeated, scans.flat());
  const earlier = choices.inPack ? followPack(candidates, choices.inPack, choice) : [];
  for (const { file, reader, text } of [...candidates, ...candidates])
    choice.consider(reader.findPlaces(text, file.path), text, file.path, choices.isEditable(file));
  return { readers, candidates, choice, texts, earlier };
}

/**
 * For a sync, marks two more kinds of value as private: a value that was already replaced in the pack, so that it does
 * not come back, and a secret that is new to the pack, even if a script may need it.
 */
function followPack(
  candidates: readonly Candidate[],
  inPack: ReadonlyMap<string, string>,
  choice: ValueChoice,
): Replacement[] {
  const all = [...inPack.values()].join('\n');
  const isInPack = memoized((value) => all.includes(value));
  return candidates.flatMap(({ file: { path }, reader, text }) => {
    const places = reader.findPlaces(text, path);
    const earlier = replacedEarlier(text, places, inPack.get(path) ?? '');
    const secrets = places.filter(
      (place) => CATALOGUE[place.code].leak === 'secret' && isLikelyPrivate(place, text, path),
    );
    for (const place of [...earlier, ...secrets])
      if (!isInPack(text.slice(place.start, place.end))) choice.markPrivate(place);
    return earlier;
  });
}

/** Caches the scans by content, because most files are the same in every round of trials. */
function withScanner(scope: FixScope, context: ScrubContext): ScannedScope {
  const [scanner, findPlaces] = [createScanner(context), placeFinder(context)];
  const places = new Map<string, ReturnType<typeof findPlaces>>();
  const scans = new Map<string, RawFinding[]>();
  const once = <T>(known: Map<string, T>, key: string, compute: () => T): T =>
    (known.has(key) ? known : known.set(key, compute())).get(key) as T;
  return {
    ...scope,
    context,
    findPlaces: (text, path) => once(places, `${sha256(text)}${path}`, () => findPlaces(text, path)),
    scan: (file) => once(scans, `${sha256(file.bytes)}${file.path}`, () => scanner.scanFile(file).findings),
  };
}

// Only these keys of pack.yaml are edited. The others hold names and addresses that only the author can choose.
const PROSE_KEYS = ['description', 'soul', 'env'];

function inProse(recipeText: string): (edit: { start: number }) => boolean {
  const keys = readYaml(recipeText).root?.keys ?? [];
  return ({ start }) => PROSE_KEYS.includes(keys.findLast((key) => key.start < start)?.text ?? '');
}

function rules(
  { rewriter, findPlaces }: ScannedScope,
  path: string,
  choice: ValueChoice,
  placeholders: Placeholders,
  keptNames: KeptNames,
): FixRules {
  return {
    ...{ rewriter, placeholders, keptNames },
    findSpans: (text) => findPlaces(text, path).map((place) => choice.withCertainty(place)),
    replaces: choice.replacesIn(path),
    ...(baseName(path) === RECIPE_FILE && { within: inProse }),
  };
}

function trial({ file, reader, text }: Candidate, rules: FixRules, choices: FixChoices): Trial {
  const [fixed, isEditable] = [fixFile(file.path, file.bytes, rules), choices.isEditable(file)];
  const places = reader
    .findPlaces(text, file.path)
    .map((place) => ({ ...place, value: text.slice(place.start, place.end) }));
  const remaining = reader.scan(isEditable ? { ...file, bytes: fixed.bytes } : file);
  return { file, fixed, isEditable, places, remaining };
}

function keepNamesLeft({ fixed, isEditable }: Trial, keptNames: KeptNames): void {
  for (const { obstacle, names } of fixed.edits)
    if (names[0] && (obstacle || fixed.refused || !isEditable)) keptNames.add(names[0]);
}

function keepNamesOfFiles(scopes: readonly FixScope[], { canRename }: FixChoices, keptNames: KeptNames): void {
  const moves = scopes.flatMap(({ files, rewriter, folder = '' }) =>
    files.map((file) => ({
      path: file.path,
      wanted: renamedPath(file.path, folder, rewriter, keptNames),
      canMove: canRename?.(file) ?? false,
    })),
  );
  for (const name of namesThatStay(moves)) keptNames.add(name);
}
