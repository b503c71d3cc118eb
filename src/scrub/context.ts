import type { Code, RawFinding } from '../core/finding.js';

/**
 * Values that only the builder's machine knows. They can fail a build, but they never change the archive's bytes and
 * are never printed.
 */
export interface LocalKnowledge {
  /** `terms` and `projects` come from the private list. */
  terms: string[];
  projects: string[];
  /** The values in the source's credential stores, such as its `.env`. */
  credentials: string[];
  /** The user's login, host name and git identity, unless they are common words. */
  identities: string[];
}

/** A secret or an identity that was found in one file, and is then searched for in all the others. */
export interface RepeatedValue {
  code: Code;
  value: string;
  path: string;
  /** The digest of the finding that first reported the value. */
  digest: string;
}

/** Everything that a scan needs to know besides the file. It is plain data, so it can be sent to a worker thread. */
export interface ScrubContext {
  local: LocalKnowledge;
  /** Names and addresses that the pack publishes on purpose. */
  authors: string[];
  /** Vendored files that are identical to their pinned upstream. Identities pass in them, but secrets do not. */
  pinnedFiles: string[];
  /** Values that were found elsewhere. Each further occurrence is reported as a repeat. */
  repeated?: RepeatedValue[];
}

export const NO_CONTEXT: ScrubContext = {
  local: { terms: [], projects: [], credentials: [], identities: [] },
  authors: [],
  pinnedFiles: [],
};

export function isUnmodified(path: string, { pinnedFiles }: ScrubContext): boolean {
  return pinnedFiles.includes(path);
}

export function joinContexts(a: ScrubContext, b: ScrubContext): ScrubContext {
  const both = (key: keyof LocalKnowledge): string[] => [...new Set([...a.local[key], ...b.local[key]])];
  return {
    local: {
      terms: both('terms'),
      projects: both('projects'),
      credentials: both('credentials'),
      identities: both('identities'),
    },
    repeated: [...(a.repeated ?? []), ...(b.repeated ?? [])],
    authors: [...a.authors, ...b.authors],
    pinnedFiles: [...a.pinnedFiles, ...b.pinnedFiles],
  };
}

export function withCredentials(context: ScrubContext, credentials: readonly string[]): ScrubContext {
  return joinContexts(context, { ...NO_CONTEXT, local: { ...NO_CONTEXT.local, credentials: [...credentials] } });
}

/** How the scrub read a file. For "media" it read the metadata, and for "binary" the printable strings. */
export type Coverage = 'text' | 'binary' | 'container' | 'document' | 'media' | 'unopened';

export type UnreadPart =
  | 'pixels'
  | 'sound or video'
  | 'font data'
  | 'scanned pages'
  | 'text in an unknown encoding'
  | 'binary data'
  | 'sealed content';

export interface FileScan {
  findings: RawFinding[];
  coverage: Coverage;
  unread: UnreadPart[];
}
