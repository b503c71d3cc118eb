import type { Locator, RawFinding } from '../../core/finding.js';
import type { Recipe, SourceFolder } from '../../core/recipe.js';
import type { PackRecord } from '../../core/record.js';
import type { LeftOut, Subject } from '../../core/subject.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import type { Waiver } from '../../core/waivers.js';
import type { FolderEntry } from '../../host/read-folder.js';
import { pinnedPaths } from '../../license/provenance-files.js';
import { NO_CONTEXT, type ScrubContext, withCredentials } from '../../scrub/context.js';
import type { KnowledgeSources } from '../../scrub/local/knowledge.js';
import { loadLocalKnowledge } from '../../scrub/local/knowledge.js';
import { readCredentials } from '../../scrub/local/stores.js';
import { redactor } from '../../scrub/redactor.js';
import { scanAhead } from '../../scrub/scan-ahead.js';
import type { GitStatus } from '../git/status.js';

export interface OpenOptions {
  /** The optional vendored references to include. */
  with?: string[];
  /** Ignore a name in `with` that the pack does not have, instead of failing. */
  ignoreUnknownChoices?: boolean;
  /** The path of a private list that is not in one of the usual places. */
  privateFile?: string;
  /** The caller will scrub the files: threads start early, and `private: required` applies. */
  scrubbing?: boolean;
  /** Work that the caller has to do anyway, and that is done while git lists a pack's files. */
  meanwhile?: (() => void) | undefined;
  /** Given one file of a skill, a capability or a profile, open that whole skill, capability or profile. */
  whole?: boolean;
  /** Read only these entries of a plain folder, and do not load this user's login, host name or git identity. */
  wanted?: (entry: FolderEntry) => boolean;
}

export interface PackSource {
  root: string;
  /** The pack is a sample that comes with the tool, so nothing may be written to it. */
  sample: boolean;
  recipe: Recipe;
  sourceFolders: SourceFolder[];
  /** The git status of the pack's own folder. */
  git: GitStatus;
  /**
   * The files that do not ship at all, by their paths in the source folder, for showing to the author. The checks use
   * `Subject.leftOut` instead, which has paths in the built pack.
   */
  leftOut: LeftOut[];
}

/** What the scrub knows besides the files: the private lists, this machine's identities and any known credentials. */
export interface Hygiene {
  context: ScrubContext;
  privateListUsed: boolean;
  /** The private list's `rewrite` map. */
  rewrite: Record<string, string>;
  /**
   * The faults met while reading the private lists. In a `Target`, they also include the faults met while reading its
   * files.
   */
  findings: RawFinding[];
}

/** The files of a plain folder that the same private lists apply to. */
export interface Scope extends Omit<Hygiene, 'findings'> {
  folder: string;
  tree: FileTree;
}

/** An opened input: the files to check, with the waivers and private lists needed to reach a verdict. */
export interface Target extends Subject, Hygiene {
  /** Its location on disk, or its URL. */
  root: string;
  /** It was read from a git URL, so none of it is on disk. */
  remote?: boolean;
  /** It holds only the files that were named, not the rest of their folders. */
  partial?: boolean;
  locate: Locator;
  /** For a plain folder on disk: its files, grouped by the private lists that apply to them. */
  scopes?: Scope[];
  /** The locations on disk of the skills that packs in this folder share from outside their own folders. */
  sharedSkills?: string[];
  /** False if the input could not be read. `findings` says why, and no checks run. */
  readable: boolean;
  waivers: Waiver[];
  /** Whether its waivers are trusted. Those of an archive or a remote are not, unless the user accepts them. */
  waiversCount: boolean;
  source?: PackSource;
}

/** One of several targets; `within` names it in findings. */
export interface Part {
  within: string | undefined;
  target: Target;
}

/**
 * Loads the private lists and this machine's identities. Call it before reading any file, so that private names are
 * masked even in an error message.
 */
export async function loadHygiene(places: KnowledgeSources): Promise<Hygiene> {
  const { local, listUsed, rewrite, findings } = await loadLocalKnowledge(places);
  return { context: { ...NO_CONTEXT, local }, privateListUsed: listUsed, rewrite, findings };
}

/** If the caller will scrub, returns a function that lets other threads start on each file as it is read. */
export function scanAheadFor(
  { scrubbing }: OpenOptions,
  context: ScrubContext,
): ((file: PackFile) => void) | undefined {
  return scrubbing ? scanAhead(context) : undefined;
}

/** Adds the values from these credential stores to what the scrub searches for. */
export function withStores(hygiene: Hygiene, stores: readonly string[]): Hygiene {
  if (stores.length === 0) return hygiene;
  const context = withCredentials(hygiene.context, readCredentials(stores));
  redactor().know(context);
  return { ...hygiene, context };
}

/** Tells the scrub what a pack publishes on purpose: its authors' names and its pinned vendored files. */
export function withRecord(hygiene: Hygiene, record: PackRecord | undefined, tree: FileTree): Hygiene {
  const pinnedFiles = record?.vendored.flatMap((vendored) => pinnedPaths(vendored, tree)) ?? [];
  const context = { ...hygiene.context, authors: record?.authors ?? [], pinnedFiles };
  redactor().know(context);
  return { ...hygiene, context };
}
