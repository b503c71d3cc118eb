import { isUtf8 } from 'node:buffer';
import { CATALOGUE, type Code } from '../../core/finding.js';
import { hasUtf8Bom, textOf } from '../../core/text.js';
import type { Waiver } from '../../core/waivers.js';
import type { Target } from '../../pack/open/open.js';
import { inlineTagsIn } from '../../scrub/readers/escapes.js';
import type { Scanner, Span } from '../../scrub/scanner.js';
import { mayContinue, wholeToken, wholeValues } from '../../scrub/whole-values.js';
import { type Edit, type Range, rangeCursor, withoutOverlaps } from './edits.js';
import { KeptNames } from './kept-names.js';
import { withoutOwnHomePaths } from './own-folder.js';
import { createPlaceholders, type Placeholders } from './placeholders.js';
import { followsPasswordName, type Place } from './places.js';
import type { Rewriter } from './rewrites.js';
import { editJudge, type Obstacle, type Proposal, type Verdict } from './safe-edits.js';
import { applyKeepingSyntax } from './syntax.js';

export interface FixRules {
  rewriter: Rewriter;
  /** Finds every finding in a text. A rewrite never covers only part of one, or the scrub would miss the rest. */
  findSpans(text: string): Place[];
  /** Which findings get a placeholder. */
  replaces(place: Place, value: string): boolean;
  /** Shared by all the files of a fix. If absent, the file's placeholders are numbered on their own. */
  placeholders?: Placeholders;
  /** Names that could not be changed in another file, and so must not change in this one. */
  keptNames?: KeptNames;
  /** Limits the edits to some parts of a text. */
  within?: (text: string) => (edit: Edit) => boolean;
}

export interface FixTools {
  scanner: Scanner;
  rewriter: Rewriter;
  waivers: readonly Waiver[];
  /** Comes from `planFixAcrossFiles`, because what may be replaced in one file depends on all the others. */
  rulesFor?: (path: string) => FixRules;
}

/** The rules for one file. If no plan was made across all the files, only the rewrites apply. */
export function fixRules(path: string, { rulesFor, scanner, rewriter }: FixTools): FixRules {
  return rulesFor?.(path) ?? { rewriter, findSpans: (text) => scanner.findSpans(text, path), replaces: () => false };
}

/**
 * False if the target or its private list cannot be read. Without the list, a fix would put placeholders where the
 * author wants rewrites.
 */
export function canBeRewritten({ readable, findings }: Target): boolean {
  return readable && !findings.some(({ code }) => CATALOGUE[code].listUnusable);
}

/** A proposed edit with its verdict. It is applied unless it has an obstacle. */
export type JudgedEdit = Proposal & Verdict;

export interface FixedFile {
  bytes: Buffer;
  /** The code of each finding that got a placeholder. */
  replaced: Code[];
  edits: JudgedEdit[];
  /** Set when the file was left as it was, because the edits would have changed its structure. */
  refused?: true;
}

// A file is scanned again after its edits, because one finding can hide another and a rewrite can create one.
const MOST_ROUNDS = 3;
const PASSWORDS: readonly Code[] = ['secret/literal', 'secret/weak-password', 'secret/url-password'];

export function isEditableText(bytes: Buffer): boolean {
  return isUtf8(bytes) && !bytes.includes(0);
}

/**
 * Removes private values from one file's text. It applies the rewrites, which are the author's own replacements from
 * the private list, and puts placeholders in place of the other values that `rules` selects. The file's byte order
 * mark, line endings and layout are preserved.
 */
export function fixFile(path: string, bytes: Buffer, rules: FixRules): FixedFile {
  if (!isEditableText(bytes)) return { bytes, replaced: [], edits: [] };
  const original = textOf(bytes);
  const placeholders = rules.placeholders ?? createPlaceholders([original]);
  const keptHere = new KeptNames();
  let edits: JudgedEdit[] = [];
  let text = original;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const judged = judgedEdits(path, text, proposals(text, rules, placeholders, round === 0), keptHere, rules);
    const safe = judged.filter(({ obstacle }) => !obstacle);
    edits = edits.concat(judged);
    if (safe.length === 0) break;
    const edited = applyKeepingSyntax(text, path, safe);
    if (edited === undefined) return { bytes, replaced: [], edits, refused: true };
    text = edited;
  }
  const replaced = edits.flatMap(({ place, obstacle }) => (place && !obstacle ? place.code : []));
  if (replaced.length > 0) text = withoutOwnHomePaths(path, text);
  return {
    bytes: text === original ? bytes : Buffer.from(hasUtf8Bom(bytes) ? `\ufeff${text}` : text),
    replaced,
    edits,
  };
}

type Draft = Proposal & { obstacle?: Obstacle };

/** Decides which edits are safe. If a name cannot be changed in one place, it is not changed in any. */
function judgedEdits(
  path: string,
  text: string,
  drafts: readonly Draft[],
  keptHere: KeptNames,
  { keptNames }: FixRules,
): JudgedEdit[] {
  if (drafts.length === 0) return [];
  const judge = editJudge(path, text);
  const judged = drafts.map((draft) => ({ ...judge(draft), ...draft }));
  for (const { obstacle, names } of judged) if (obstacle && names[0]) keptHere.add(names[0]);
  const isKept = (name: string): boolean => keptHere.has(name) || keptNames?.has(name) === true;
  return judged.map((edit) =>
    !edit.obstacle && edit.names.some(isKept) ? { ...edit, obstacle: 'name', names: [] } : edit,
  );
}

/** The edits that one round would like to make, before their safety is judged. Only the first round rewrites. */
function proposals(text: string, rules: FixRules, placeholders: Placeholders, rewriting: boolean): Draft[] {
  const valueAt = ({ start, end }: Range): string => text.slice(start, end);
  const places = rules.findSpans(text);
  const respellings = (rewriting ? places : []).flatMap(({ code, start, end }) => {
    const rewritten = code === 'identity/private-term' ? rules.rewriter.respelled(valueAt({ start, end })) : undefined;
    return rewritten === undefined ? [] : { start, end, text: rewritten };
  });
  const rewrites = rewriting ? notCuttingInto(places, rules.rewriter.edits(text)) : [];
  // If a term has a rewrite that does not fit here, it is left for the author to edit. It gets no placeholder.
  const chosen = wholePlaces(text, places).filter((place, index) => {
    const found = places[index] as Place;
    const isRewritten =
      place.code === 'identity/private-term' && !rewriting && rules.rewriter.respelled(valueAt(found));
    return !isRewritten && rules.replaces(found, valueAt(found));
  });
  const withPlaceholder = (place: Place): Draft => {
    const value = valueAt(place);
    const draft = { start: place.start, end: place.end, text: '', place };
    if (place.encoded) return { ...draft, obstacle: 'encoded' };
    if (isPassword(text, place) && place.repeats === undefined && mayContinue(text, place))
      return { ...draft, obstacle: 'unknown-end' };
    const isSameName = place.code.startsWith('identity/') && place.repeats?.toLowerCase() === value.toLowerCase();
    const placeholder = placeholders(place.code, isSameName ? (place.repeats as string) : value);
    if (placeholder === undefined) return { ...draft, obstacle: 'no-placeholder' };
    return { ...draft, text: placeholder + inlineTagsIn(value) };
  };
  return withoutOverlaps<Edit | Place>([...rewrites, ...respellings, ...chosen])
    .map((edit): Draft => ('text' in edit ? edit : withPlaceholder(edit)))
    .filter((edit) => edit.text !== valueAt(edit))
    .filter(rules.within?.(text) ?? (() => true));
}

/**
 * Extends each place to the whole value. A token ends where its characters end, but the words after a password may be
 * the rest of it. A repeat already covers the whole value.
 */
function wholePlaces(text: string, places: readonly Place[]): Place[] {
  const whole = wholeValues(text, places);
  return places.map((place, index) => {
    if (place.repeats !== undefined) return place;
    const next = places[index + 1]?.start ?? text.length;
    return { ...place, end: (isPassword(text, place) ? (whole[index] as Span) : wholeToken(text, place, next)).end };
  });
}

/** The scrub may have reported the first word of a password as an unknown token. */
function isPassword(text: string, { code, start }: Span): boolean {
  return code === 'secret/unknown-token' ? followsPasswordName(text, start) : PASSWORDS.includes(code);
}

/** Drops each rewrite that starts or ends inside a finding, because the scrub would miss what is left of it. */
function notCuttingInto(spans: readonly Span[], rewrites: readonly Edit[]): Edit[] {
  const [firstAfterStart, firstAfterEnd] = [rangeCursor(spans), rangeCursor(spans)];
  const cuts = (span: Span | undefined, offset: number): boolean => span !== undefined && span.start < offset;
  return rewrites.filter(({ start, end }) => !cuts(firstAfterStart(start), start) && !cuts(firstAfterEnd(end), end));
}
