import { PackError } from '../../core/errors.js';
import { conclude } from '../../core/outcome.js';
import { plural } from '../../core/text.js';
import { entryKey, type Waiver } from '../../core/waivers.js';
import { kindOf } from '../../host/files.js';
import { editing } from '../../host/writer/writer.js';
import { refuseSample } from '../../pack/locate.js';
import { pathFrom } from '../../pack/open/places.js';
import { pathInPack } from '../../pack/typed-path.js';
import { redactor } from '../../scrub/redactor.js';
import { entriesFor, getsAnswer, owningSource } from './entry-files.js';
import { staleEntries } from './prune.js';
import { filesOf, resultOf, type WaiveResult } from './result.js';
import { type OpenFinding, ofPlaces, ofQuestions, openFindings } from './select.js';
import { addEntries, removeEntries } from './store.js';
import { locateScope, type ScannedPart, type SurveyOptions, survey, type WaiveScope } from './survey.js';

export type { WaiveResult };

export interface WaiveOptions extends SurveyOptions {
  /** Why the findings are acceptable. The reason is published. Without a reason, the findings are only listed. */
  reason?: string;
  /** The ids of the questions to answer. */
  question?: string[];
  /** The places of the findings to waive. Each is a folder, a file, `file:line` or `file:line:column`. */
  at?: string[];
  /** Finding codes, or prefixes such as `identity`. */
  rule?: string[];
  /** Allows waiving more than one finding. With no `at` or `rule`, it answers every question and waives no error. */
  all?: boolean;
  /** Removes the answers and waivers that match nothing, and adds none. */
  prune?: boolean;
  dryRun?: boolean;
}

/**
 * `pack waive`: records answers to questions and waivers for other findings. It writes them to their files itself and
 * never prints a digest for the user to paste, because the digest of a short secret could be cracked.
 */
export async function waive(target: string, options: WaiveOptions = {}): Promise<WaiveResult> {
  const scope = locateScope(target);
  checkChoices(scope, options);
  const run = (): Promise<WaiveResult> => (options.prune ? prune(scope, options) : waiveIn(scope, options));
  if (options.dryRun || (options.reason === undefined && !options.prune) || scope.pack?.sample) return run();
  return editing(owningSource(scope.root) ?? scope.root, run);
}

function checkChoices({ typed, pack }: WaiveScope, options: WaiveOptions): void {
  const { question = [], at = [], rule = [], all, reason, staged } = options;
  const selects = at.length + rule.length > 0 || all === true;
  if (question.length > 0 && selects)
    throw new PackError('usage', '--question cannot be combined with a place, --rule or --all');
  if (options.prune && (selects || question.length > 0 || reason !== undefined))
    throw new PackError('usage', '--prune only removes, so it takes no question, place, rule or reason');
  if (options.prune && (staged || (!pack && kindOf(typed) === 'file')))
    throw new PackError(
      'usage',
      '--prune must read a whole folder to tell what is stale',
      'Give the folder, without --staged.',
    );
}

async function prune(scope: WaiveScope, options: WaiveOptions): Promise<WaiveResult> {
  if (!options.dryRun) refuseSample(scope.pack);
  const edited = await removeEntries(await staleEntries(scope, options), options.dryRun);
  const stale = edited.flatMap(({ location, entries }) =>
    entries.map(({ rule, path = null, reason }) => ({ file: pathFrom(scope.root, location), rule, path, reason })),
  );
  const left = { errors: 0, questions: 0 };
  return { ...conclude([]), written: 0, files: filesOf(scope, edited), stale, remaining: 0, left };
}

async function waiveIn(scope: WaiveScope, options: WaiveOptions): Promise<WaiveResult> {
  const parts = await survey(scope, options);
  const open = openFindings(parts);
  // If the target or its answers file cannot be read, that is reported and nothing is waived.
  const faults = open.filter(({ found }) => !parts[0]?.target.readable || found.code === 'source/invalid-answers');
  const { selected, byPlace } =
    faults.length > 0 ? { selected: [], byPlace: false } : select(scope, parts, open, options);
  const reason = options.reason === undefined ? undefined : checkedReason(options.reason);
  if (reason === undefined || selected.length === 0)
    return resultOf(scope, open, [...faults, ...selected], new Map(), [], options);

  const toStore = entriesFor(selected, reason, byPlace);
  refuseUnintendedMatches(new Set(toStore.map(({ entry }) => entryKey(entry))).size, options);
  if (!options.dryRun) refuseSample(scope.pack);
  const edited = await addEntries(toStore, options.dryRun);
  const added = new Map(parts.map(({ within }): [string, Waiver[]] => [within, []]));
  for (const each of selected) {
    const { code: rule, path, digest = '' } = each.found;
    added.get(each.part.within)?.push({ rule, digest, reason, ...(!getsAnswer(each, byPlace) && { path }) });
  }
  return resultOf(scope, open, undefined, added, edited, options);
}

/**
 * Picks the findings that the options name. With a reason but no place or rule, only questions are picked, unless there
 * is just one finding and no --all. `byPlace` asks for a waiver for one file instead of an answer for all files.
 */
function select(
  scope: WaiveScope,
  parts: readonly ScannedPart[],
  open: readonly OpenFinding[],
  { question = [], at = [], rule = [], all, reason }: WaiveOptions,
): { selected: OpenFinding[]; byPlace: boolean } {
  if (question.length > 0) return { selected: ofQuestions(parts, question), byPlace: false };
  const root = parts[0]?.target.root ?? scope.root;
  const matching = ofPlaces(
    open,
    at.map((place) => pathInPack(root, place)),
    rule,
  );
  const isOnlyOne = !all && new Set(matching.map(({ found }) => `${found.path}\0${found.digest}`)).size === 1;
  if (at.length + rule.length > 0 || reason === undefined || isOnlyOne) return { selected: matching, byPlace: true };
  return { selected: matching.filter(({ found }) => found.topic), byPlace: false };
}

export function checkedReason(typed: string): string {
  const reason = typed.replace(/\s+/g, ' ').trim();
  if (reason === '')
    throw new PackError('usage', 'the reason is empty', 'Say why the finding is acceptable; reviewers read it.');
  if (redactor().mask(reason) !== reason)
    throw new PackError(
      'usage',
      'the reason holds a secret or a private detail',
      'The reason is published with the files, so write it without that value.',
    );
  return reason;
}

function refuseUnintendedMatches(count: number, { all, dryRun, question = [], at = [] }: WaiveOptions): void {
  if (all || dryRun || question.length > 0 || count <= Math.max(1, at.length)) return;
  throw new PackError(
    'usage',
    `${plural(count, 'finding')} match, so nothing was waived`,
    'Name one as PATH:LINE:COLUMN or with --question, or review them with --dry-run and then pass --all.',
  );
}
