import type { Locator, RawFinding } from '../../core/finding.js';
import type { PinHolder, Recipe } from '../../core/recipe.js';
import type { PackRecord } from '../../core/record.js';
import type { LeftOut, Subject } from '../../core/subject.js';
import type { FileTree } from '../../core/tree.js';
import type { Waiver } from '../../core/waivers.js';
import type { FolderEntry } from '../../host/read-folder.js';
import { pinnedPaths } from '../../license/provenance-files.js';
import { NO_CONTEXT, type ScrubContext, withCredentials } from '../../scrub/context.js';
import type { KnowledgeSources } from '../../scrub/local/knowledge.js';
import { loadLocalKnowledge } from '../../scrub/local/knowledge.js';
import { readCredentials } from '../../scrub/local/stores.js';
import { redactor } from '../../scrub/redactor.js';
import type { GitStatus } from '../git/status.js';

export interface OpenOptions {
  /** The optional vendored references to include. */
  with?: string[];
  /** A name in `with` that the pack lacks is passed over, not refused. */
  ignoreUnknownChoices?: boolean;
  /** The private list, where it is not in a usual place. */
  privateFile?: string;
  /** The caller will scrub the files: threads start early, and `private: required` applies. */
  scrubbing?: boolean;
  /** A file that is part of a skill, a capability or a profile stands for that whole. */
  whole?: boolean;
  /** Reads only these entries of a plain folder, and nothing about this user. */
  wanted?: (entry: FolderEntry) => boolean;
}

export interface PackSource {
  root: string;
  /** It ships with the tool, so nothing may be written to it. */
  sample: boolean;
  recipe: Recipe;
  holders: PinHolder[];
  /** Of the pack's own folder. */
  git: GitStatus;
  /**
   * What ships under no path, as the author knows it: by its path in the pack's folder. The checks have the subject's own
   * list, which tells what is missing from each place in the pack.
   */
  leftOut: LeftOut[];
}

export interface Hygiene {
  context: ScrubContext;
  privateListUsed: boolean;
  /** The private list's `rewrite` map. */
  rewrite: Record<string, string>;
  /** From reading the lists, and in a target from reading all of it. */
  findings: RawFinding[];
}

/** The files of a plain folder that the same private lists apply to. */
export interface Scope extends Omit<Hygiene, 'findings'> {
  folder: string;
  tree: FileTree;
}

/** A subject as it was read, with what is needed to judge it. */
export interface Target extends Subject, Hygiene {
  /** Its place on disk, or its URL. */
  root: string;
  /** It was read from a git URL, so none of it is on disk. */
  remote?: boolean;
  /** It holds only the files that were named, not the rest of their folders. */
  partial?: boolean;
  locate: Locator;
  /** Every file of a plain folder on disk is in one of these. */
  scopes?: Scope[];
  /** On disk: the skills that the packs in a plain folder share from outside their own folders. */
  sharedSkills?: string[];
  /** False when `findings` say why nothing else can be judged. */
  readable: boolean;
  waivers: Waiver[];
  /** An archive cannot vouch for itself. */
  waiversCount: boolean;
  source?: PackSource;
}

/** One of several targets; `within` names it in findings. */
export interface Part {
  within: string | undefined;
  target: Target;
}

/** Call this before any file is read, so that an error on the way is masked. */
export async function loadHygiene(places: KnowledgeSources): Promise<Hygiene> {
  const { local, listUsed, rewrite, findings } = await loadLocalKnowledge(places);
  return { context: { ...NO_CONTEXT, local }, privateListUsed: listUsed, rewrite, findings };
}

/** Adds the values in the credential stores that the walk met. */
export function withStores(hygiene: Hygiene, stores: readonly string[]): Hygiene {
  if (stores.length === 0) return hygiene;
  const context = withCredentials(hygiene.context, readCredentials(stores));
  redactor().know(context);
  return { ...hygiene, context };
}

/** Adds the names and files that a pack publishes on purpose. */
export function withRecord(hygiene: Hygiene, record: PackRecord | undefined, tree: FileTree): Hygiene {
  const pinnedFiles = record?.vendored.flatMap((vendored) => pinnedPaths(vendored, tree)) ?? [];
  const context = { ...hygiene.context, authors: record?.authors ?? [], pinnedFiles };
  redactor().know(context);
  return { ...hygiene, context };
}
