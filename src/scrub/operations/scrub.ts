import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { areaOf, CATALOGUE } from '../../core/finding.js';
import { type CommonOptions, combine, type Outcome } from '../../core/outcome.js';
import { comparePaths, placed } from '../../core/paths.js';
import type { LeftOut, Subject } from '../../core/subject.js';
import type { FileTree } from '../../core/tree.js';
import { judge } from '../../pack/checks.js';
import { type Input, type OpenOptions, openEach, openTarget, type Target } from '../../pack/open/open.js';
import { openStaged } from '../../pack/open/staged.js';
import { openUnshipped } from '../../pack/open/unshipped.js';
import { isGitUrl, urlIfBare } from '../../pack/remote/address.js';
import { addManifest } from '../../pack/seal.js';
import type { Coverage } from '../context.js';
import { type ScannedFile, scanScopes } from '../scan-tree.js';
import { type UnreadFile, unreadFiles } from '../unread.js';
import { withoutAnsweredInArchives } from './built-archives.js';
import { type HistoryRead, scrubHistory } from './published.js';

export interface ScrubOptions extends CommonOptions {
  /** The path of a private list to use in addition to any in the pack or beside `packs/`. */
  privateFile?: string;
  /** The optional vendored references to include. */
  with?: string[];
  /** Accepts the waivers that an archive records. */
  acceptWaivers?: boolean;
  /** Reads what git has staged under the given paths, or all of it for an empty list. */
  staged?: boolean;
  /** The input is one git remote. Reads every release on it, not only the newest commit. */
  allReleases?: boolean;
}

export interface ScrubResult extends Outcome {
  kind: Subject['kind'];
  /** The pack is one of the tool's samples. */
  sample: boolean;
  files: number;
  bytes: number;
  /** For a pack: the scanned files that a build generates, and that are therefore not in its folder. */
  generated?: string[];
  /** How many of the scanned files are in the pack's repository, but do not ship. */
  unshippedFiles?: number;
  /** Whether a private list applied to every file. */
  privateListUsed: boolean;
  /** If private lists applied to some files only, the folders that had none. */
  withoutPrivateList?: string[];
  /** The number of text files, and the paths of those that were read in any other way. */
  coverage: { text: number } & Record<Exclude<Coverage, 'text'>, string[]>;
  /** Files with parts that cannot be read as text, such as pixels. */
  unread: UnreadFile[];
  /** What was not scanned, and why. */
  leftOut: LeftOut[];
  /** Present when a git remote was read. */
  history?: HistoryRead;
}

/**
 * Looks for secrets, identities and hidden Unicode, and runs no other checks. For a pack, it scans what ships and
 * whatever else the pack's git repository tracks. For any other folder, file, archive or git URL, it scans every file.
 */
export async function scrub(input: Input, options: ScrubOptions = {}): Promise<ScrubResult> {
  if (options.staged) return scrubTarget(await openStaged([input].flat(), opening(options)), options);
  if (options.allReleases) return scrubAllReleases([input].flat(), options);
  const parts: [string | undefined, ScrubResult][] = [];
  for await (const { within, target } of openEach(input, opening(options)))
    parts.push([within, await scrubTarget(target, options)]);
  const [first] = parts;
  const result = first && parts.length === 1 && first[0] === undefined ? first[1] : joinResults(parts);
  return [input].flat().map(urlIfBare).some(isGitUrl) ? { ...result, history: { read: 'one-commit' } } : result;
}

async function scrubAllReleases([remote, ...others]: readonly string[], options: ScrubOptions): Promise<ScrubResult> {
  if (remote === undefined || others.length > 0)
    throw new PackError(
      'usage',
      '--all-releases takes one git remote',
      'Give the URL or path of exactly one repository.',
    );
  const { parts, history } = await scrubHistory(remote, opening(options), (target, inMessage) =>
    scrubFiles(target, options, inMessage),
  );
  return { ...joinResults(parts), kind: 'archive', history };
}

function opening({ privateFile, with: chosen }: ScrubOptions): OpenOptions {
  return { privateFile, with: chosen, scrubbing: true };
}

export function openForScrub(path: string, options: ScrubOptions): Promise<Target> {
  return openTarget(path, opening(options));
}

/** Opens the files of a pack's repository that do not ship. They become just as public when the repository does. */
export function openRest(target: Target, options: ScrubOptions): Promise<Target | undefined> {
  return openUnshipped(target, opening(options));
}

/** Adds up several results. Each comes with the name, if any, that is put before its paths. */
function joinResults(parts: readonly [string | undefined, ScrubResult][]): ScrubResult {
  const sum = (count: (result: ScrubResult) => number): number => parts.reduce((all, [, each]) => all + count(each), 0);
  const paths = (list: (result: ScrubResult) => string[]): string[] =>
    parts.flatMap(([within = '', result]) => list(result).map((path) => placed(within, path)));
  const unlisted = paths((result) => (result.privateListUsed ? [] : (result.withoutPrivateList ?? ['.'])));
  const someList = parts.some(([, result]) => result.privateListUsed || result.withoutPrivateList);
  return {
    ...combine(parts),
    kind: 'folder',
    sample: false,
    files: sum(({ files }) => files),
    bytes: sum(({ bytes }) => bytes),
    ...listUse(someList, unlisted),
    coverage: {
      text: sum(({ coverage }) => coverage.text),
      binary: paths(({ coverage }) => coverage.binary),
      container: paths(({ coverage }) => coverage.container),
      document: paths(({ coverage }) => coverage.document),
      media: paths(({ coverage }) => coverage.media),
      unopened: paths(({ coverage }) => coverage.unopened),
    },
    unread: parts.flatMap(([within = '', { unread }]) =>
      unread.map((file) => ({ ...file, path: placed(within, file.path) })),
    ),
    leftOut: parts.flatMap(([within = '', { leftOut }]) =>
      leftOut.map(({ path, reason }) => ({ path: placed(within, path), reason })),
    ),
  };
}

/** `privateListUsed` is true only if a list applied to every file. */
function listUse(someList: boolean, unlisted: string[]): Pick<ScrubResult, 'privateListUsed' | 'withoutPrivateList'> {
  if (someList && unlisted.length > 0) return { privateListUsed: false, withoutPrivateList: unlisted };
  return { privateListUsed: someList };
}

/**
 * Scrubs one input. The rest of its repository is scrubbed separately, so that a question about what ships has the same
 * id as it has in a build.
 */
export async function scrubTarget(
  target: Target,
  options: ScrubOptions,
  more: RawFinding[] = [],
): Promise<ScrubResult> {
  const own = await scrubFiles(target, options, more);
  const rest = await openRest(target, options);
  if (rest === undefined) return own;
  const others = await scrubFiles(rest, options);
  const whole = joinResults([
    [undefined, own],
    [undefined, others],
  ]);
  return { ...whole, kind: own.kind, generated: own.generated, unshippedFiles: others.files, leftOut: others.leftOut };
}

async function scrubFiles(target: Target, options: ScrubOptions, more: RawFinding[] = []): Promise<ScrubResult> {
  const { kind, scopes = [] } = target;
  const unlisted = scopes.filter((scope) => !scope.privateListUsed).map(({ folder }) => folder || '.');
  const { tree, scans } = await scanAll(target);
  const found = [
    ...target.findings.filter(({ code }) => !target.readable || areaOf(code) === 'scrub' || CATALOGUE[code].reading),
    ...(await withoutAnsweredInArchives(
      target,
      scans.flatMap((scan) => scan.findings),
    )),
    ...more,
  ];
  return {
    ...judge(target, found, options, ['scrub']),
    kind,
    sample: target.source?.sample === true,
    files: tree.files.length,
    bytes: tree.totalBytes,
    ...(target.source &&
      target.record && { generated: tree.files.flatMap(({ path, location }) => (location ? [] : path)) }),
    ...listUse(target.privateListUsed || unlisted.length < scopes.length, unlisted),
    coverage: coverageOf(scans),
    unread: unreadFiles(scans),
    leftOut: [...(target.source ?? target).leftOut],
  };
}

/** Scans the target's files. For a pack's source, it also scans the manifest that a build would add. */
async function scanAll(target: Target): Promise<{ tree: FileTree; scans: ScannedFile[] }> {
  const { tree, source, record, scopes = [target] } = target;
  const scans = await scanScopes(scopes, target.waivers);
  if (scopes.length > 1) scans.sort((a, b) => comparePaths(a.path, b.path));
  if (!source || !record) return { tree, scans };
  return addManifest(target, record, { scans, findings: scans.flatMap((scan) => scan.findings) });
}

function coverageOf(scans: readonly ScannedFile[]): ScrubResult['coverage'] {
  const read = (as: Coverage): ScannedFile[] => scans.filter(({ coverage }) => coverage === as);
  const paths = (as: Coverage): string[] => read(as).map(({ path }) => path);
  return {
    text: read('text').length,
    binary: paths('binary'),
    container: paths('container'),
    document: paths('document'),
    media: paths('media'),
    unopened: paths('unopened'),
  };
}
