import type { Command, CommonFlags } from '../../core/command.js';
import { flag, PRIVATE_FLAG, reply, WITH_FLAG } from '../../core/command.js';
import { PackError } from '../../core/errors.js';
import { areaOf, type Finding } from '../../core/finding.js';
import { failureStatus } from '../../core/question-parts.js';
import { companionsOf, DEFAULT_OUTPUT } from '../../core/release-names.js';
import type { LeftOut } from '../../core/subject.js';
import { byteSize, plural, shellWord } from '../../core/text.js';
import { UNWANTED_REASONS } from '../../core/unwanted.js';
import { columns, firstLines, type View } from '../../core/view.js';
import { IGNORED, OUTSIDE_LAYOUT } from '../../pack/select.js';
import { NOT_NEEDED } from '../../pack/selection-rules.js';
import { describeUnread } from '../../scrub/unread.js';
import type { BuildAllResult } from './all.js';
import { buildAll } from './all.js';
import { build } from './build.js';
import type { BuildOptions, BuildResult } from './result.js';

/** `pack build` builds one pack or all of them, and prints what was written and what was left out. */
export const commands: Command[] = [
  {
    usage: 'build [pack]',
    description: 'check a pack, then write its archive, its checksum and its changeNote (the release notes)',
    examples: ['build sitebase', 'build ./distribution', 'build --all --previous git@example.org:you/packs.git'],
    flags: [
      flag('--all', 'build every pack under packs/'),
      flag('--out <dir>', 'the output folder', { default: DEFAULT_OUTPUT }),
      WITH_FLAG,
      flag(
        '--previous <archive|dir|remote>',
        'the last release, to compare with for the changeNote and the version check',
      ),
      flag('--sign <key>', 'sign with this SSH key'),
      PRIVATE_FLAG,
      flag('--dry-run', 'list and check what would ship, and write nothing'),
    ],
    async run(flags: CommonFlags & BuildOptions & { all?: boolean }, pack?: string) {
      if (flags.all && pack !== undefined) throw new PackError('usage', 'give a pack or --all, not both');
      if (flags.all) return reply(await buildAll(flags), (result) => buildAllView(result, flags.verbose));
      return reply(await build(pack ?? '.', flags), (result) => buildView(result, pack ?? '.', flags));
    },
  },
];

const STATUS_WORDS = {
  new: 'the first one; --previous has no earlier release',
  changed: 'changed since the last release',
  unchanged: 'unchanged since the last release',
} as const;

function buildView(result: BuildResult, pack: string, { dryRun, verbose }: CommonFlags & BuildOptions): View {
  const { archive, ok } = result;
  const listFiles = dryRun || verbose;
  const title = `${result.name}${result.version === null ? '' : ` ${result.version}`}${result.sample ? ', a sample that ships with the tool' : ''}`;
  const body = [
    ...(listFiles
      ? [`Ships ${plural(result.included.length, 'file')}:`, ...result.included.map((path) => `  ${path}`)]
      : []),
    ...leftOutLines(result, listFiles),
  ];
  if (!ok)
    return {
      body,
      verdict: dryRun ? `Dry run: ${title} would not be built` : `Not built: ${title}`,
      details: olderLines(result),
    };
  if (archive === null)
    return { body, verdict: `Dry run: ${title} passes, and nothing was written`, next: 'build it without --dry-run' };
  const { changeNote } = companionsOf(archive.path);
  const thirdParty = result.thirdParty.map(({ path, license }, index) => [
    index === 0 ? 'vendored' : '',
    `${path} (${license})`,
  ]);
  const rows = [
    [
      'archive',
      `${archive.path}  ${plural(archive.files, 'file')}, ${plural(result.skills, 'skill')}, ${byteSize(archive.bytes)}`,
    ],
    ['sha256', archive.sha256],
    [
      'scrub',
      `the files that ship passed, and so did the finished archive; ${result.privateListUsed ? 'private list applied' : 'no private list'}`,
    ],
    ...(result.leftOut.some(mayBePushed)
      ? [
          [
            'not scrubbed',
            `the files that do not ship; before you push them to git, run \`pack scrub ${shellWord(pack)}\``,
          ],
        ]
      : []),
    ...(result.unread.length > 0 ? [['not read', describeUnread(result.unread)]] : []),
    ...thirdParty,
    ['changeNote', changeNote],
    ...(result.signature ? [['signature', result.signature]] : []),
    ...(result.status ? [['release', STATUS_WORDS[result.status]]] : []),
    ...(result.replaced
      ? [['replaced', `an earlier build of this version with different bytes (sha256 ${result.replaced.slice(0, 12)})`]]
      : []),
  ];
  return {
    body,
    verdict: `Built ${title}`,
    details: columns(rows),
    next: `${result.status === 'unchanged' ? 'if it is not published yet, ' : ''}\`pack publish ${shellWord(archive.path)} --to <git remote>${result.waived.some(needsAcceptWaivers) ? ' --accept-waivers' : ''}\`, or upload it with its changeNote`,
  };
}

/** Whether a waived finding needs `--accept-waivers`. An answer to one of the scrub's questions does not. */
function needsAcceptWaivers({ code, question }: Finding): boolean {
  return question === undefined || areaOf(code) !== 'scrub';
}

/**
 * Whether the author might have expected this file to ship. Nobody expects that of pack.yaml, a cache, a file that they
 * excluded or the repository's own dot files, so those are listed only with `--verbose` or `--dry-run`.
 */
function maySurprise({ path, reason }: LeftOut): boolean {
  if (reason === OUTSIDE_LAYOUT) return !path.startsWith('.') && path !== `${DEFAULT_OUTPUT}/`;
  if (reason === IGNORED) return /\/./.test(path);
  return reason === UNWANTED_REASONS['runtime-state'] || reason === UNWANTED_REASONS['credential-store'];
}

/** Whether this is the author's own material, which a push of the source would publish although it does not ship. */
function mayBePushed(entry: LeftOut): boolean {
  return entry.reason === NOT_NEEDED || (entry.reason === OUTSIDE_LAYOUT && maySurprise(entry));
}

function leftOutLines({ leftOut }: BuildResult, all: boolean): string[] {
  const listed = all ? leftOut : leftOut.filter(maySurprise);
  const byReason = new Map<string, string[]>(listed.map(({ reason }) => [reason, []]));
  for (const { path, reason } of listed) byReason.get(reason)?.push(path);
  return [...byReason].flatMap(([reason, paths]) =>
    paths.join(', ').length <= 94
      ? [`Left out (${reason}): ${paths.join(', ')}`]
      : [
          `Left out (${reason}):`,
          ...firstLines(
            paths.map((path) => `  ${path}`),
            all,
            5,
          ),
        ],
  );
}

function olderLines({ olderArchive }: BuildResult): string[] {
  return olderArchive === undefined
    ? []
    : [`${olderArchive} is still there from an earlier build, and this run did not change it`];
}

function buildAllView({ ok, packs }: BuildAllResult, all: boolean): View {
  const rows = packs.map((pack) => [
    pack.name,
    pack.version ?? '',
    pack.ok ? (pack.status ?? (pack.archive ? 'built' : 'passes')) : failureStatus(pack),
    pack.archive
      ? `${pack.archive.path}${pack.signature ? ' (signed)' : ''}${pack.replaced ? ' (replaced different bytes)' : ''}`
      : (olderLines(pack)[0] ?? ''),
  ]);
  const passed = packs.filter((pack) => pack.ok).length;
  return {
    body: packs.flatMap((pack) =>
      leftOutLines(pack, all).map((line) => (line.startsWith(' ') ? line : `${pack.name}: ${line}`)),
    ),
    verdict: `${passed} of ${plural(packs.length, 'pack')} passed`,
    details: columns(rows),
    next:
      ok && packs.some(({ archive, status }) => archive && status !== 'unchanged')
        ? '`pack publish --all --to <git remote>`, or upload each new or changed archive with its changeNote'
        : undefined,
  };
}
