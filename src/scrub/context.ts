import type { Code, RawFinding } from '../core/finding.js';

/** What only the builder knows. It changes the verdict, never the bytes, and is never quoted. */
export interface LocalKnowledge {
  /** From the private list. */
  terms: string[];
  projects: string[];
  /** Values in the source's own credential stores. */
  credentials: string[];
  /** This user's distinctive login, host name and git identity. */
  identities: string[];
}

/** A secret or an identity that one file gives away. */
export interface GivenValue {
  code: Code;
  value: string;
  path: string;
  /** Of the finding that gives it away. */
  digest: string;
}

/** Plain data, so that it can be sent to a worker thread. */
export interface ScrubContext {
  local: LocalKnowledge;
  /** Names and addresses here are published on purpose. */
  authors: string[];
  /** Third-party files with the bytes of a fetched pin, where identities pass and secrets do not. */
  pinnedFiles: string[];
  /** These block wherever else they stand. */
  repeated?: GivenValue[];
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

/** How the scrub read a file: "media" had its metadata read, and "binary" its strings. */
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
