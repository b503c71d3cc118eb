import { basename, join } from 'node:path';
import type { Command, CommonFlags, Reply } from '../core/command.js';
import { areaOf } from '../core/finding.js';
import { groupBy } from '../core/groups.js';
import type { Outcome } from '../core/outcome.js';
import type { Question } from '../core/questions.js';
import { RECIPE_FILE } from '../core/recipe.js';
import { shellWord } from '../core/text.js';
import { firstLines, type View } from '../core/view.js';
import { kindOf } from '../host/files.js';
import { isArchiveFile } from '../pack/open/archive.js';
import { commonFolder, slashed } from '../pack/open/places.js';
import { isGitUrl, urlIfBare } from '../pack/remote/address.js';
import { redactor } from '../scrub/redactor.js';

/** The parts of a command line that affect which questions are asked, and so must be repeated for `pack waive`. */
interface CommandLine {
  /** Undefined for a command that takes only releases. */
  targets: string[] | undefined;
  with?: string[];
  privateFile?: string;
  staged?: boolean;
  verbose: boolean;
}

/**
 * Adds to a reply the `pack waive` commands that answer its questions. `first` is the command's first argument, its
 * target.
 */
export function withAdvice(reply: Reply, command: Command, flags: CommonFlags, first?: string | string[]): Reply {
  const typed = { ...flags, targets: command.takesReleases ? undefined : [first ?? []].flat() };
  return { ...reply, view: (shown) => advised(reply.view(shown), reply.result, typed) };
}

const ONLY_THE_AUTHOR = [
  'Only the author can answer a question about a release or a git URL, with `pack waive` in its source.',
  'If you have read the places and accept them, `pack approve` records that for `pack verify --reviews`.',
];
const IF_PRIVATE = 'If a value is private, replace it in every place. If it is a real secret, revoke it too.';
const IF_A_TERM = 'If the words of a licence set a term that you cannot meet, leave that material out.';
const REASON = '--reason "why it may be published"';

/** Takes the unredacted outcome, because a suggested command would not work with a masked path in it. */
function advised(view: View, { questions }: Outcome, typed: CommandLine): View {
  if (view.advice) return view;
  const commandOf = (question: Question): string | undefined => {
    const words = view.answerIn === undefined ? argumentsFor(question, typed) : view.answerIn;
    const privateList = typed.privateFile === undefined ? [] : ['--private', typed.privateFile];
    return words ? `pack waive ${[...words, ...privateList].map((word) => shellWord(word)).join(' ')}` : undefined;
  };
  const byTarget = [...groupBy(questions, ({ within }) => within).values()];
  const answerable = byTarget.flatMap((own) => {
    const command = commandOf(own[0] as Question);
    return command === undefined ? [] : [{ command, own }];
  });
  const [first] = answerable;
  if (!first) return { ...view, next: view.next ?? 'send what is above to its author', advice: ONLY_THE_AUTHOR };
  const areas = new Set(answerable.flatMap(({ own }) => own.map(({ code }) => areaOf(code))));
  const commands = new Set(answerable.map(({ command }) => `  ${command}`));
  const advice = [
    'To go through the questions at a terminal:',
    ...firstLines([...commands], typed.verbose, 5),
    ...(needsWholeFolder(typed)
      ? ['Without a terminal, that lists them, with the command that answers one.']
      : ['To answer one by its id:', `  ${first.command} --question ${first.own[0]?.id} ${REASON}`]),
    ...(areas.has('scrub') ? [IF_PRIVATE] : []),
    ...(areas.has('license') ? [IF_A_TERM] : []),
    ...(answerable.length < byTarget.length ? ONLY_THE_AUTHOR : []),
  ];
  return { ...view, advice: advice.map((line) => redactor().maskSecrets(line)) };
}

/** The arguments with which `pack waive` finds this question. Null if it cannot be answered here, as in a release. */
function argumentsFor({ within }: Question, typed: CommandLine): string[] | null {
  const { targets } = typed;
  if (targets === undefined) return null;
  const [first = '.'] = targets;
  if (targets.length === 1 && isRelease(first)) return null;
  const target = within === undefined ? first : targets.length === 1 ? slashed(join(first, within)) : within;
  if (typed.staged) return [targets.length > 1 ? '.' : first, '--staged'];
  if (within === undefined && needsWholeFolder(typed)) return [commonFolder(looseFiles(typed))];
  if (isRelease(target)) return null;
  return [target, ...(typed.with ?? []).flatMap((name) => ['--with', name])];
}

/**
 * Whether `pack waive`, which takes one path, must be given the whole folder of several files. A question may have more
 * values there, and so a different id.
 */
function needsWholeFolder(typed: CommandLine): boolean {
  return (typed.targets?.length ?? 0) > 1 && (typed.staged === true || looseFiles(typed).length > 0);
}

function isRelease(target: string): boolean {
  return isGitUrl(urlIfBare(target)) || (kindOf(target) === 'file' && isArchiveFile(target));
}

function looseFiles({ targets = [] }: CommandLine): string[] {
  return targets.filter((path) => kindOf(path) === 'file' && !isRelease(path) && basename(path) !== RECIPE_FILE);
}
