import { basename } from 'node:path';
import type { Command, CommonFlags } from '../../core/command.js';
import { ACCEPT_WAIVERS_FLAG, flag, POLICY_FLAG, PRIVATE_FLAG, REVIEWS_FLAG, reply } from '../../core/command.js';
import { areaOf, CATALOGUE } from '../../core/finding.js';
import type { Outcome } from '../../core/outcome.js';
import { answersOf } from '../../core/question-parts.js';
import { byteSize, plural, shellWord } from '../../core/text.js';
import { columns, type View } from '../../core/view.js';
import { behaviourRows } from '../../hermes/behaviour/summary.js';
import { kindOf } from '../../host/files.js';
import { NOT_COMPARED } from '../../license/provenance-files.js';
import { isDamage } from '../../pack/approvals/items.js';
import { isGitUrl } from '../../pack/remote/address.js';
import { describeUnread } from '../../scrub/unread.js';
import { verifyAllView } from './all-view.js';
import type { ProfileDrift, VerifyOptions, VerifyResult } from './result.js';
import type { UpstreamProof } from './upstream.js';
import { verify, verifyAll } from './verify.js';

/** The flags of every command that verifies first. */
export const VERIFY_FLAGS = [
  flag('--sha256 <hex>', 'the sha256 that the archive must have'),
  flag('--change-note <file>', 'a changeNote that must describe the archive'),
  flag('--signers <file>', 'check the signature against this OpenSSH allowed-signers file'),
  flag('--source <pack>', 'rebuild this pack, and check that it gives the same archive'),
  flag('--upstream', 'compare vendored files with their upstream (uses the network)'),
  flag('--foreign', 'accept an archive that has no manifest'),
  POLICY_FLAG,
  REVIEWS_FLAG,
  ACCEPT_WAIVERS_FLAG,
  PRIVATE_FLAG,
];

export const commands: Command[] = [
  {
    usage: 'verify <archive...>',
    description: 'run every check on an archive, an unpacked release, a git URL or an installed profile',
    examples: ['verify dist/sitebase-1.0.0.tgz'],
    flags: VERIFY_FLAGS,
    takesReleases: true,
    async run(flags: CommonFlags & VerifyOptions, paths: [string, ...string[]]) {
      if (paths.length > 1) return reply(await verifyAll(paths, flags), verifyAllView);
      return reply(await verify(paths[0], flags), (result) => {
        const view = verifyView(result, flags.verbose);
        // Without the same flags, `install` would refuse a waived finding, or would install without checking the pin.
        const { sha256, changeNote, signers, source, foreign, policy, reviews, acceptWaivers } = flags;
        const repeats =
          result.ok &&
          view.next &&
          [sha256, changeNote, signers, source, foreign, policy, reviews, acceptWaivers].some(Boolean);
        return repeats ? { ...view, next: `${view.next}, with the same flags` } : view;
      });
    },
  },
];

const REFUSE = 'do not install or publish it; send these findings to its author';
const CHECK_THE_KEY =
  'check that --signers names the right file; if it does, do not use this release until its publisher confirms the key';
const DECIDE = 'run `pack approve` with the same archive and --reviews, to see what changed and record what you accept';

/** The text output for one verified release: the verdict, what was and was not checked, and what to do next. */
export function verifyView(result: VerifyResult, verbose = false): View {
  const { ok, archive, name, version, notDecoded, reviews, profile } = result;
  const undecoded = describeUnread(result.unread);
  const form = isGitUrl(archive.path) ? 'git URL' : kindOf(archive.path) === 'folder' ? 'folder' : 'archive';
  const size = `${byteSize(archive.bytes)}${form === 'folder' ? ' once packed' : ''}`;
  const rows = [
    [form, `${archive.path}  ${plural(archive.files, 'file')}, ${size}`],
    ['sha256', archive.sha256],
    ...(notDecoded.length > 0 ? [['not read', verbose ? undecoded : `${undecoded} (--verbose lists them)`]] : []),
    ...(verbose ? notDecoded.map((path) => ['', path]) : []),
    ...(result.upstream ?? []).flatMap(upstreamRows),
    ...(profile ? profileRows(profile, verbose) : []),
    ...behaviourRows(result.behaviour, verbose),
    ...answerRows(result),
    ...warningRows(result),
    ...(reviews ? [['reviews', `${reviews.approved} approved, ${reviews.pending.length} to decide`]] : []),
    ...(ok ? trustRows(result.takenOnTrust) : []),
    ...(ok ? recordedRows(result.notCompared) : []),
    ...(ok ? [['checked against', result.restsOn]] : []),
  ];
  return {
    verdict: `${ok ? 'Verified' : 'Not verified:'} ${name === null ? archive.path : `${name} ${version}`}`,
    details: columns(rows),
    next: nextStep(result),
  };
}

function nextStep({ ok, archive, profile, reviews, findings }: VerifyResult): string | undefined {
  const isDamaged = findings.some((found) => isDamage(found) && !CATALOGUE[found.code].pending);
  if (!ok && !isDamaged && reviews?.pending.length) return DECIDE;
  if (!profile && findings.some(({ code }) => code === 'release/withdrawn')) return 'use another version';
  if (findings.some(({ code }) => code === 'signature/unknown-signer')) return CHECK_THE_KEY;
  if (findings.some(({ code }) => code === 'signature/missing'))
    return 'do not use it until you have its signature; then run this again';
  if (!profile) return ok ? `run \`pack install ${shellWord(archive.path)}\`` : REFUSE;
  if (profile.changed.length + profile.missing.length === 0) return undefined;
  const release = archive.path === profile.path ? '<release>' : shellWord(archive.path);
  return `your own edits can stay; to undo them, run \`pack install ${release} --name ${shellWord(basename(profile.path))} --restore\``;
}

function profileRows({ path, added, settings, notCompared }: ProfileDrift, verbose: boolean): string[][] {
  return [
    ['profile', path],
    ...listRows('yours, not checked', added, verbose),
    ...listRows('your settings', settings, verbose),
    ...listRows('not compared', notCompared, verbose),
  ];
}

/** Counts the questions that the author answered. The verdict relies on those answers, and nobody has checked them. */
export function answerRows({ waived }: Outcome): string[][] {
  const { length } = answersOf(waived);
  return length > 0 ? [['answered', `by the author: ${plural(length, 'question')}, listed above`]] : [];
}

/** The hints under these warnings say how to edit the pack, which is not the job of someone who was given a release. */
export function warningRows({ findings }: Outcome): string[][] {
  const isForAuthor = findings.some(({ code, severity }) => severity === 'warning' && areaOf(code) !== 'archive');
  return isForAuthor ? [['warnings', "those about the pack's own files are for its author to fix"]] : [];
}

const ROWS_SHOWN = 10;

/** Rows for `columns`: one item each, under one label. */
export function listRows(label: string, items: readonly string[], verbose: boolean): string[][] {
  const more = verbose ? 0 : items.length - ROWS_SHOWN;
  const shown = more > 0 ? [...items.slice(0, ROWS_SHOWN), `and ${more} more (--verbose lists them)`] : items;
  return shown.map((item, index) => [index === 0 ? label : '', item]);
}

function trustRows(folders: readonly string[]): string[][] {
  if (folders.length === 0) return [];
  const claim = "of vendored files, not scrubbed for identities; --upstream checks that they are upstream's";
  return [['on trust', `${plural(folders.length, 'folder')} ${claim}`], ...folders.map((folder) => ['', `${folder}/`])];
}

function recordedRows(folders: readonly string[]): string[][] {
  return folders.map((folder, at) => [at === 0 ? 'third-party' : '', `${folder}/: ${NOT_COMPARED}`]);
}

/** One folder's rows in the summary of `verify --upstream`. */
function upstreamRows({ path, source, pin, label, files, status, wrongLabel }: UpstreamProof): string[][] {
  const outcome = {
    identical: `${plural(files, 'file')}, identical to upstream's`,
    failed: 'not proven',
    'not compared': 'not compared',
  }[status];
  return [
    ['upstream', `${path}: ${outcome}`],
    ...(source === null ? [] : [['', pin === null ? source : `${source} at ${pin}`]]),
    ...(wrongLabel ? [['', `WRONG LABEL: that commit is not ${label}`]] : []),
  ];
}
