import { finding, type RawFinding } from '../../core/finding.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import type { LocalKnowledge } from '../context.js';
import { NO_CONTEXT } from '../context.js';
import { redactor } from '../redactor.js';
import { builderIdentities } from './builder-identity.js';
import { isLiveProfile, profileAround, readProfileCredentials } from './live-profile.js';
import { loadPrivateLists } from './private-list.js';

export interface KnowledgeSources {
  /** The pack or folder on disk; absent for an archive. */
  root?: string | undefined;
  /** Further folders whose private lists apply. */
  otherRoots?: readonly string[];
  privateFile?: string | undefined;
  /** Whether a missing private list is an error. */
  required?: boolean;
  /**
   * Also loads the user's login, host name and git identity. If `root` is a skill in a Hermes profile, it loads that
   * profile's credentials too.
   */
  builder?: boolean;
}

/** What this machine knows to be private, and any faults in the private lists. */
export interface LoadedKnowledge {
  local: LocalKnowledge;
  /** The replacement that the private lists give for each private wording. */
  rewrite: Record<string, string>;
  /** At least one private list was found, and none is invalid. */
  listUsed: boolean;
  findings: RawFinding[];
}

/**
 * Loads what only this machine knows to be private: the lists of private names that apply to a folder, the user's
 * identity and a profile's credentials. The scrub searches for these values, and from here on the run's output masks
 * them.
 */
export async function loadLocalKnowledge(sources: KnowledgeSources): Promise<LoadedKnowledge> {
  const [loaded, identities] = await Promise.all([
    loadPrivateLists([sources.root ?? [], sources.otherRoots ?? []].flat(), sources.privateFile),
    sources.builder ? builderIdentities(sources.root) : [],
  ]);
  const profile = sources.builder && sources.root ? profileAround(sources.root, isLiveProfile) : undefined;
  const credentials = profile ? await readProfileCredentials(profile) : [];
  const lists = loaded.flatMap(({ list }) => list ?? []);
  const rewrite = Object.fromEntries(lists.flatMap((list) => list.rewrite));
  const terms = [...new Set([...lists.flatMap((list) => list.terms), ...rewrittenTerms(rewrite)])];
  const projects = [...new Set(lists.flatMap((list) => list.projects))];
  const findings = loaded.flatMap((file) => file.findings);
  if (sources.required && lists.length === 0) findings.push(missingList(loaded.length > 0));
  const isWhole = !findings.some(({ code }) => code === 'source/invalid-private-list');
  const local = { terms, projects, credentials, identities };
  redactor().know({ ...NO_CONTEXT, local });
  return { local, rewrite, listUsed: lists.length > 0 && isWhole, findings };
}

/** Wording that has a rewrite counts as a private term too, unless one of the replacements contains it. */
function rewrittenTerms(rewrite: Record<string, string>): string[] {
  const replacements = Object.values(rewrite).join('\n').toLowerCase();
  return Object.keys(rewrite).filter((from) => !replacements.includes(from.toLowerCase()));
}

function missingList(isEmpty: boolean): RawFinding {
  const empty = {
    message: 'pack.yaml says `private: required`, and the private list is empty',
    hint: 'In CI, check that the secret is set. To say that there are no terms, write `terms: []`.',
  };
  return finding('source/private-list-required', RECIPE_FILE, isEmpty ? empty : {});
}
