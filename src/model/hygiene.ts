import type { RawFinding } from './finding.js';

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

export const NO_LOCAL_KNOWLEDGE: LocalKnowledge = { terms: [], projects: [], credentials: [], identities: [] };

/** Plain data, so that it can be sent to a worker thread. */
export interface ScrubContext {
  local: LocalKnowledge;
  /** Names and addresses here are published on purpose. */
  authors: string[];
  /** Folders of unmodified third-party files, where identities pass and secrets do not. */
  unmodifiedFolders: string[];
}

/** How far the scrub saw into a file: "media" had its strings scanned but was not decoded. */
export type Coverage = 'text' | 'binary' | 'container' | 'media' | 'unopened';

export interface FileScan {
  findings: RawFinding[];
  coverage: Coverage;
}
