import { someOf, withChanges } from '../authoring/changes-view.js';
import type { FixOptions, FixResult } from '../authoring/fix/fix.js';
import { scrubFix } from '../authoring/fix/fix.js';
import type { Command, CommonFlags } from '../core/command.js';
import { ACCEPT_WAIVERS_FLAG, flag, PRIVATE_FLAG, reply, WITH_FLAG } from '../core/command.js';
import { PackError } from '../core/errors.js';
import { areaOf, CATALOGUE } from '../core/finding.js';
import { isError, isWaitingForAnswers } from '../core/question-parts.js';
import { byteSize, plural } from '../core/text.js';
import { columns, type View } from '../core/view.js';
import type { ScrubResult } from './operations/scrub.js';
import { scrub } from './operations/scrub.js';
import { describeUnread } from './unread.js';

export const commands: Command[] = [
  {
    usage: 'scrub [path...]',
    description: 'look for secrets and identities in packs, folders, files, archives or git URLs',
    examples: ['scrub sitebase', 'scrub . --fix --dry-run'],
    flags: [
      PRIVATE_FLAG,
      WITH_FLAG,
      ACCEPT_WAIVERS_FLAG,
      flag('--staged', 'read what is staged in git, as a commit hook would', { conflicts: ['fix'] }),
      flag('--all-releases', 'read every release on a git remote, not only the newest', {
        conflicts: ['fix', 'staged'],
      }),
      flag('--fix', "apply the private list's rewrites, and replace secrets and identities with placeholders"),
      flag('--dry-run', 'with --fix: show the changes, and write nothing'),
    ],
    async run(flags: CommonFlags & FixOptions & { fix?: boolean }, paths: string[]) {
      if (!flags.fix)
        return reply(
          await scrub(paths.length > 0 || flags.staged || flags.allReleases ? paths : '.', flags),
          (result) => scrubView(result, flags.verbose),
        );
      const [path, ...others] = paths;
      if (path === undefined || others.length > 0)
        throw new PackError(
          'usage',
          '--fix changes files, so it needs exactly one pack or folder to be named',
          'For the current folder, run `pack scrub . --fix`.',
        );
      return reply(await scrubFix(path, flags), (result) => fixView(result, flags.verbose));
    },
  },
];

const HOW_READ = {
  binary: 'binary, strings scanned',
  container: 'container, members scanned',
  document: 'document, text scanned',
  media: 'media, metadata scanned',
  unopened: 'could not be opened',
} as const;

function scrubView(result: ScrubResult, verbose: boolean): View {
  const { ok, files, bytes, sample, kind, leftOut, unshippedFiles } = result;
  const scanned = `${plural(files, 'file')}, ${byteSize(bytes)}${sample ? ', of the sample pack that ships with the tool' : ''}`;
  const notScanned = leftOut.map(({ path }) => path);
  return {
    body: verbose ? columns(leftOut.map(({ path, reason }) => ['left out', path, reason])) : [],
    verdict: `Scrubbed ${scanned}: ${ok ? 'nothing blocks' : isWaitingForAnswers(result) ? 'waiting for answers' : 'not fit to publish'}`,
    details: [
      ...historyLines(result, verbose),
      ...coverageLines(result, verbose),
      ...(result.generated ? [`of these, the build generates: ${someOf(result.generated, verbose)}`] : []),
      ...(unshippedFiles ? [`in the repository, but not in the pack: ${plural(unshippedFiles, 'file')}`] : []),
      ...(leftOut.length > 0
        ? [`not scanned${kind === 'pack' ? ', as it does not ship' : ''}: ${someOf(notScanned, verbose)}`]
        : []),
      privateListLine(result, verbose),
    ],
    next: ok ? undefined : nextStep(result),
    ...(result.history?.read === 'all-releases' && { answerIn: null }),
  };
}

function historyLines({ history }: ScrubResult, verbose: boolean): string[] {
  if (history === undefined) return [];
  if (history.read === 'one-commit')
    return ['history: not read, so only one commit was scrubbed; add --all-releases to scrub every release'];
  const { releases, commits, otherBranches } = history;
  const blocked = releases
    .filter(({ ok }) => !ok)
    .map(({ name, version, withdrawn }) => `${name} ${version}${withdrawn ? ' (withdrawn)' : ''}`);
  return [
    `history: ${plural(releases.length, 'release')} in ${plural(commits, 'commit')}, with the commit messages`,
    ...(blocked.length > 0 ? [`releases with findings that block: ${blocked.join(', ')}`] : []),
    ...(otherBranches.length > 0
      ? [`branches not read, as they hold no release: ${someOf(otherBranches, verbose)}`]
      : []),
  ];
}

function privateListLine({ privateListUsed, withoutPrivateList }: ScrubResult, verbose: boolean): string {
  if (withoutPrivateList)
    return `a private list was used for some folders, but none applies to: ${someOf(withoutPrivateList, verbose)}`;
  return privateListUsed
    ? 'a private list was used, so the names on it were looked for too'
    : 'no private list was used, so the names of people and clients were not looked for';
}

function coverageLines({ coverage, unread }: ScrubResult, verbose: boolean): string[] {
  const others = (Object.keys(HOW_READ) as (keyof typeof HOW_READ)[]).filter((how) => coverage[how].length > 0);
  return [
    `text: ${plural(coverage.text, 'file')}`,
    ...others.map((how) => `${HOW_READ[how]}: ${someOf(coverage[how], verbose)}`),
    ...(unread.length > 0 ? [`not read: ${describeUnread(unread)}`] : []),
  ];
}

function nextStep({ kind, findings, history }: ScrubResult): string | undefined {
  const errors = findings.filter((found) => isError(found) && areaOf(found.code) === 'scrub');
  if (errors.length === 0) return undefined;
  if (errors.every(({ code }) => CATALOGUE[code].leak === 'unknown'))
    return 'some content was not scanned in full; follow the hint under each error';
  if (history && kind === 'archive')
    return 'this is published already: revoke any secret first, then `pack withdraw` the release';
  if (kind === 'archive') return "remove the reported values from the pack's source, and build the archive again";
  const waiving = kind === 'pack' ? '; if one is harmless, record that with `pack waive`' : '';
  return `remove the reported values, or add --fix to replace them with placeholders${waiving}`;
}

function fixView(result: FixResult, verbose: boolean): View {
  return withChanges({ ...scrubView(result, verbose), next: stepAfterFix(result) }, result, verbose);
}

function stepAfterFix(result: FixResult): string | undefined {
  if (result.ok)
    return result.written
      ? 'read the changes; if they removed a real secret that was ever shared, revoke it'
      : undefined;
  if (result.findings.some(({ code, severity }) => severity === 'error' && CATALOGUE[code].listUnusable))
    return 'correct the private list, then run this again; --fix changes nothing until the list can be read';
  const byHand =
    'fix the rest by hand; --fix edits only your own UTF-8 text files, and replaces a private name only if `rewrite` gives a replacement';
  return nextStep(result) && byHand;
}
