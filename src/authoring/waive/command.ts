import type { Command, CommonFlags } from '../../core/command.js';
import { flag, PRIVATE_FLAG, reply, WITH_FLAG } from '../../core/command.js';
import { CATALOGUE, type Finding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { placed } from '../../core/paths.js';
import { plural, shellWord } from '../../core/text.js';
import { firstLines, type View } from '../../core/view.js';
import { locateScope } from './survey.js';
import { type WaiveOptions, type WaiveResult, waive } from './waive.js';

type Flags = CommonFlags & WaiveOptions;

const WITHOUT_DRY_RUN = 'run this again without --dry-run';

/**
 * `pack waive`, and the text that it prints. At a terminal it asks the open questions one by one, unless the flags
 * already say what to do.
 */
export const commands: Command[] = [
  {
    usage: 'waive <target> [place...]',
    description: 'answer questions, or record why an error is acceptable; a place is PATH[:LINE[:COLUMN]]',
    examples: [
      'waive helper',
      'waive . --question q3f9a1c --reason "Invented people"',
      'waive helper README.md:12 --reason "A revoked sample key"',
      'waive . --prune',
    ],
    flags: [
      flag('--question <id...>', 'answer these questions', { repeatable: true }),
      flag(
        '--reason <text>',
        'why the findings are acceptable; without it, the questions are asked at a terminal and only listed elsewhere',
      ),
      flag('--rule <code>', 'only findings with this code, or with this prefix, such as identity', {
        repeatable: true,
      }),
      flag('--all', 'waive every finding that matches; with no place or rule, answer every question'),
      flag('--prune', 'remove the answers and waivers that match nothing'),
      flag('--staged', 'answer the questions that `scrub --staged` asks'),
      flag('--dry-run', 'show what would change, and write nothing'),
      PRIVATE_FLAG,
      WITH_FLAG,
    ],
    async run(flags: Flags, target: string, at: string[]) {
      const { terminal, format, reason, rule, all, prune, dryRun } = flags;
      const asks =
        terminal && format === 'text' && reason === undefined && !(at.length > 0 || rule || all || prune || dryRun);
      const { files, edits } = asks
        ? await (await import('./dialogue.js')).askQuestions(target, flags, terminal)
        : { files: [], edits: [] };
      const found = await waive(target, { ...flags, at, ...(asks && { question: [] }) });
      const result = asks ? withoutListedQuestions(found) : found;
      return reply({ ...result, files: [...files, ...result.files] }, (shown) => ({
        ...(prune ? pruneView(shown, flags) : waiveView(shown, target, flags, edits)),
        // The general advice on answering questions is dropped, because this command's next step says how to answer.
        advice: [],
      }));
    },
  },
];

/** Whether the finding is a match with an entry of the private list. */
function isListed({ code }: Finding): boolean {
  return CATALOGUE[code].listed === true;
}

/** Putting a value on the private list settles its question, so only the error about that value is left to show. */
function withoutListedQuestions(result: WaiveResult): WaiveResult {
  const placeOf = ({ within, path, line, column }: Finding): string => [within, path, line, column].join('\0');
  const listed = new Set(result.findings.filter(isListed).map(placeOf));
  const findings = result.findings.filter((found) => !found.question || !listed.has(placeOf(found)));
  const questions = result.questions.filter(({ id }) => findings.some(({ question }) => question === id));
  const settled = result.questions.length - questions.length;
  return { ...result, findings, questions, left: { ...result.left, questions: result.left.questions - settled } };
}

function fileLines({ files }: WaiveResult, verb: string, preposition: string): string[] {
  return [...groupBy(files, ({ path }) => path)].map(([path, edits]) => {
    const total = (key: 'answers' | 'waivers'): number => edits.reduce((sum, edit) => sum + edit[key], 0);
    const [answers, waivers] = [total('answers'), total('waivers')];
    const counts = [
      ...(answers > 0 ? [`the ${answers === 1 ? 'answer' : 'answers'} for ${plural(answers, 'value')}`] : []),
      ...(waivers > 0 ? [plural(waivers, 'waiver')] : []),
    ];
    return `${verb} ${counts.join(' and ')} ${preposition} ${path}`;
  });
}

function pruneView(result: WaiveResult, { dryRun, verbose }: Flags): View {
  const described = groupBy(
    result.stale,
    ({ file, rule, path, reason }) => `${file}: ${rule}${path ? ` in ${path}` : ''}  ${reason}`,
  );
  const body = [...described].map(
    ([line, { length }]) => `stale ${line}${length > 1 ? ` (${plural(length, 'value')})` : ''}`,
  );
  const [verdict = 'Nothing is stale', ...details] = fileLines(result, dryRun ? 'Would remove' : 'Removed', 'from');
  const next = dryRun && body.length > 0 ? WITHOUT_DRY_RUN : undefined;
  return { body: firstLines(body, verbose), verdict, details, next };
}

function waiveView(result: WaiveResult, target: string, flags: Flags, edits: readonly string[]): View {
  const { waived, left } = result;
  const [wrote, ...more] = [...fileLines(result, flags.dryRun ? 'Would write' : 'Wrote', 'to'), ...edits];
  const lister = locateScope(target).pack
    ? `\`pack build ${shellWord(target)} --dry-run\` lists`
    : '`pack scrub`, `pack check` and `pack licenses` list';
  const details = [
    ...more,
    ...(left.questions > result.questions.length
      ? [`${plural(left.questions, 'question is', 'questions are')} still open`]
      : []),
    ...(left.errors > 0 ? [`${plural(left.errors, 'error')} would still block a release; ${lister} what blocks`] : []),
    ...(result.questions.length > 0 && flags.reason === undefined && !flags.terminal
      ? ['The questions are only listed, because asking them one by one needs a terminal.']
      : []),
    ...(left.errors > 0 && flags.all && waived.every(({ question }) => question)
      ? ['An error is not a question. Fix it, or waive it by its place or with --rule.']
      : []),
  ];
  if (flags.dryRun && waived.length > 0) {
    const needsAll =
      !flags.question && !flags.all && result.files.some(({ answers, waivers }) => answers + waivers > 1);
    const next = needsAll ? 'to waive all of these, pass --all in place of --dry-run' : WITHOUT_DRY_RUN;
    return { verdict: 'Nothing was written', details: [...(wrote ? [wrote] : []), ...details], next };
  }
  return { verdict: wrote ?? verdictIfNothingWritten(result, flags), details, next: nextStep(result, target, flags) };
}

function verdictIfNothingWritten({ findings, left }: WaiveResult, { question, reason, terminal }: Flags): string {
  if (findings.length > 0)
    return `Nothing was waived${reason === undefined && !terminal ? ', because no --reason was given' : ''}`;
  if (question) return 'That is answered already';
  return left.errors > 0 ? 'There is no question to answer' : 'There is nothing to waive';
}

function nextStep({ findings, questions, files, left }: WaiveResult, target: string, flags: Flags): string | undefined {
  const choices = [
    ...(flags.with ?? []).flatMap((name) => ['--with', name]),
    ...(flags.privateFile === undefined ? [] : ['--private', flags.privateFile]),
    ...(flags.staged ? ['--staged'] : []),
  ];
  const command = (name: string): string =>
    ['pack', name, ...[target, ...choices].map((word) => shellWord(word))].join(' ');
  const [[question], [first]] = [questions, findings];
  if (findings.some(({ code }) => code.startsWith('source/'))) return undefined;
  if (findings.some(isListed) && !flags.staged)
    return `remove the private values by hand, or with \`${command('scrub')} --fix\``;
  if (question) return `${command('waive')} --question ${question.id} --reason "why it may be published"`;
  if (first) {
    const place = [placed(first.within ?? '', first.path), first.line, first.column].filter((part) => part !== null);
    return `${command('waive')} ${shellWord(place.join(':'))} --reason "why it is harmless"`;
  }
  if (left.questions + left.errors > 0 && (files.length > 0 || flags.reason !== undefined))
    return `\`${command('waive')}\` shows what else can be answered or waived`;
  if (files.length === 0) return undefined;
  return locateScope(target).pack && !flags.staged
    ? command('build')
    : `commit ${files[0]?.path} with the files that it covers`;
}
