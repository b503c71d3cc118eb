import { groupBy } from '../../core/groups.js';
import { baseName } from '../../core/paths.js';
import { plural } from '../../core/text.js';
import { describeBehaviour, isMention, KIND_LABELS } from '../../hermes/behaviour/summary.js';
import type { BehaviourChange, BehaviourChanges } from './compare-behaviour.js';

export type Change = 'added' | 'removed' | 'changed';
export type Bump = 'none' | 'patch' | 'minor' | 'major';

export interface FileChange {
  path: string;
  change: Change;
  /** The new mode, if it changed. */
  mode?: '644' | '755';
}

export interface ItemChange {
  name: string;
  change: Change;
}

export interface ValueChange extends ItemChange {
  from: string | null;
  to: string | null;
}

/** The differences between two versions of a pack. The strings come from the packs, so mask them before printing. */
export interface Changes {
  versions: { from: string | null; to: string | null };
  /** Every file but the manifest, which only repeats the rest. */
  files: FileChange[];
  soul: Change | null;
  /** Named by their folder below `skills/`. */
  skills: ItemChange[];
  variables: ValueChange[];
  newScripts: string[];
  behaviour: BehaviourChanges;
  vendored: ValueChange[];
  /** By folder; "." is the pack itself. */
  licenses: ValueChange[];
  /** Changes to other keys of pack.yaml, such as `description`. */
  settings: ValueChange[];
  /** False when only the version, generated text or `--with` choices differ. */
  authoredContentChanged: boolean;
  suggestedBump: Bump;
  bumpReasons: string[];
}

export const CHANGE_KINDS: readonly Change[] = ['added', 'removed', 'changed'];
const NAMES_SHOWN = 12;

/** The changes as plain text, one line for each kind. The caller must escape the lines for Markdown or HTML. */
export function describeChanges(changes: Changes): string[] {
  return [...describeBehaviourChanges(changes.behaviour), ...describeContent(changes)];
}

/** Each server, hook, plugin, job and setting gets a line of its own. Scripts, hosts and the like follow as lists. */
export function describeBehaviourChanges(behaviour: BehaviourChanges): string[] {
  const isListedTogether = (item: BehaviourChange): boolean => item.kind === 'script' || isMention(item);
  const declared = CHANGE_KINDS.flatMap((change) =>
    behaviour[change].filter((item) => !isListedTogether(item)).map((item) => describeChange(change, item)),
  );
  const listed = CHANGE_KINDS.flatMap((change) =>
    [...groupBy(behaviour[change].filter(isListedTogether), (item) => listLabel(change, item))].flatMap(
      ([label, items]) =>
        listLine(
          label,
          items.map(({ kind, name, detail, pinned, was }) =>
            [name, detail, pinned === false && '(not pinned)', kind === 'script' && was && `(was ${was})`]
              .filter(Boolean)
              .join(' '),
          ),
        ),
    ),
  );
  return [...declared, ...listed];
}

/** A script has `was` only if a hook or job starts or stops running it. Its file may be the same. */
function listLabel(change: Change, { kind, was }: BehaviourChange): string {
  if (kind === 'script' && was) return 'Scripts that start differently';
  return `${change === 'added' ? 'New' : capitalised(change)} ${KIND_LABELS[kind]}s${kind === 'variable' ? ' read' : ''}`;
}

/** Such as "Removed safeguard: setting approvals.deny: rm *". */
export function describeChange(change: Change, item: BehaviourChange): string {
  return `${capitalised(change)} ${isLostSafeguard(change, item) ? 'safeguard: ' : ''}${describeDifference(item)}`;
}

export function describeDifference(item: BehaviourChange): string {
  return describeBehaviour(item) + (item.was ? ` (was ${item.was})` : '');
}

export function isLostSafeguard(change: Change, { effect }: BehaviourChange): boolean {
  return change === 'removed' && effect === 'restricts';
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** The lines for every change that is not one of behaviour. */
export function describeContent(changes: Changes): string[] {
  return [
    ...(changes.soul ? [`SOUL.md ${changes.soul}`] : []),
    ...CHANGE_KINDS.flatMap((kind) => listLine(`Skills ${kind}`, namesOf(changes.skills, kind))),
    ...changes.variables.map((item) => valueLine('Variable', item)),
    ...changes.vendored.map((item) => valueLine('Vendored', item)),
    ...changes.licenses.map((item) =>
      valueLine('Licence of', item.name === '.' ? { ...item, name: 'the pack' } : item),
    ),
    ...changes.settings.filter(({ name }) => name !== 'license').map((item) => valueLine('Setting', item)),
    ...fileLine(changes.files),
  ];
}

function namesOf(items: readonly ItemChange[], kind: Change): string[] {
  return items.filter(({ change }) => change === kind).map(({ name }) => name);
}

function listLine(label: string, names: readonly string[]): string[] {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return names.length === 0 ? [] : [`${label}: ${names.slice(0, NAMES_SHOWN).join(', ')}${more}`];
}

function valueLine(label: string, { name, change, from, to }: ValueChange): string {
  return `${label} ${name} ${change}: ${change === 'changed' ? `was ${from}, now ${to}` : (to ?? from)}`;
}

function fileLine(files: readonly FileChange[]): string[] {
  const counts = CHANGE_KINDS.map((kind) => [files.filter(({ change }) => change === kind).length, kind] as const);
  const parts = counts.filter(([count]) => count > 0).map(([count, kind]) => `${plural(count, 'file')} ${kind}`);
  return parts.length === 0 ? [] : [parts.join(', ')];
}

type Found = Omit<Changes, 'suggestedBump' | 'bumpReasons'>;

/** Each rule has a bump, its reason and its test. They are sorted from the largest bump to the smallest. */
const RULES: readonly (readonly [Bump, string | ((found: Found) => string), (found: Found) => boolean])[] = [
  [
    'major',
    'the name changed',
    ({ settings }) => settings.some(({ name, change }) => name === 'name' && change === 'changed'),
  ],
  ['major', 'a skill was removed', ({ skills }) => losesSkill(skills)],
  ['major', 'a variable is newly required', ({ variables }) => variables.some(isNewlyRequired)],
  ['major', 'a licence changed', ({ licenses }) => licenses.some(({ change }) => change === 'changed')],
  ['minor', 'a skill was added', ({ skills }) => skills.some(({ change }) => change === 'added')],
  ['minor', 'a script was added', ({ newScripts }) => newScripts.length > 0],
  ['minor', newBehaviourReason, ({ behaviour }) => gainedBehaviour(behaviour).length > 0],
  [
    'minor',
    'a safeguard was removed',
    ({ behaviour }) => behaviour.removed.some((item) => isLostSafeguard('removed', item)),
  ],
  ['minor', 'variables changed', ({ variables }) => variables.length > 0],
  ['minor', 'vendored references changed', ({ vendored }) => vendored.length > 0],
  ['minor', 'the Hermes requirement changed', ({ settings }) => settings.some(({ name }) => name === 'hermes')],
];

/** Suggests the largest version bump that any change calls for, with the reasons for it. */
export function suggestBump(found: Found): Pick<Changes, 'suggestedBump' | 'bumpReasons'> {
  if (!found.authoredContentChanged) return { suggestedBump: 'none', bumpReasons: [] };
  const met = RULES.filter(([, , holds]) => holds(found));
  const suggestedBump = met[0]?.[0] ?? 'patch';
  const reasons = met.filter(([bump]) => bump === suggestedBump).map(([, reason]) => reason);
  return { suggestedBump, bumpReasons: reasons.map((reason) => (typeof reason === 'string' ? reason : reason(found))) };
}

function newBehaviourReason({ behaviour }: Found): string {
  const [first, ...others] = gainedBehaviour(behaviour).map(({ kind, name, path }) =>
    kind === 'script' ? `script ${name}` : `${KIND_LABELS[kind]} ${name} in ${path}`,
  );
  return `there is new behaviour: ${first}${others.length > 0 ? `, and ${others.length} more that \`pack diff\` lists` : ''}`;
}

/** A skill that only moved to another category still loads by its name. */
function losesSkill(skills: readonly ItemChange[]): boolean {
  const added = new Set(skills.filter(({ change }) => change === 'added').map(({ name }) => baseName(name)));
  return skills.some(({ name, change }) => change === 'removed' && !added.has(baseName(name)));
}

/** Reads the values that `variableText` in compare-records.ts makes, which start with "required" or "optional". */
function isNewlyRequired({ from, to }: ValueChange): boolean {
  return to?.startsWith('required') === true && !from?.startsWith('required');
}

/**
 * What the pack does that its users have not agreed to. An edit to a script that runs only on request, or
 * to an ordinary setting, may be just a fix, so it does not count.
 */
function gainedBehaviour({ added, changed }: BehaviourChanges): BehaviourChange[] {
  return [
    ...added.filter(({ kind }) => kind !== 'script'),
    ...changed.filter(({ kind, automatic, effect }) => (automatic || kind !== 'script') && effect !== 'other'),
  ];
}
