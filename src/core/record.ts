// This file describes a pack's record: what pack.yaml declares, and what an archive's manifest stores.

export const MANIFEST_PATH = 'MANIFEST.json';
/**
 * The newest manifest format. Format 2 adds `answers`. A manifest without answers is written in format 1, so that older
 * versions of pack can read it.
 */
export const MANIFEST_FORMAT = 2;

export interface EnvRequirement {
  name: string;
  description?: string;
  required?: boolean;
  default?: string;
}

export interface LicensePolicy {
  allow?: string[];
  deny?: string[];
  only?: string[];
  copyleft?: 'allow' | 'deny';
  nonCommercial?: 'allow' | 'deny';
}

export interface ContractSettings {
  /** The path of the fact registry, which ships. */
  facts?: string;
  phases?: string[];
  triggers?: string[];
  coverage?: boolean;
}

export interface PlatformLimits {
  archiveBytes?: number;
  fileBytes?: number;
  files?: number;
  changeNoteChars?: number;
}

/** Where vendored files come from. "record" means that their origin is only written down, and cannot be fetched. */
export type SourceType = 'git' | 'npm' | 'https' | 'record';

export interface VendoredFile {
  /** Relative to the vendored folder. */
  path: string;
  from: string;
  sha256: string;
}

export interface VendoredRecord {
  path: string;
  type: SourceType;
  source?: string;
  /** The tag or version as the author wrote it. It can be moved upstream, so only `pin` identifies the content. */
  ref?: string;
  /** A full commit, an npm integrity string or the sha256 of a download. */
  pin?: string;
  license?: string;
  copyright?: string;
  /** What was changed; absent for unmodified material. */
  modified?: string;
  files: VendoredFile[];
}

/** What pack.yaml declares and the manifest repeats. */
export interface Declarations {
  name: string;
  version: string;
  description: string;
  license: string;
  authors: string[];
  released?: string;
  hermes?: string;
  env: EnvRequirement[];
  classification?: { skills?: string[]; domains?: string[] };
  policy?: LicensePolicy;
  contracts?: ContractSettings;
  limits?: PlatformLimits;
}

/** Copies only the fields that may ship, in the order in which the manifest lists them. */
export function declarationsOf(recipe: Declarations): Declarations {
  const { name, version, description, license, authors, released, hermes, env } = recipe;
  const { classification, policy, contracts, limits } = recipe;
  const identity = { name, version, description, license, authors, released };
  return { ...identity, hermes, env, classification, policy, contracts, limits };
}

/** A file that the build wrote, or added a section to. */
export interface GeneratedPart {
  path: string;
  /** How many bytes, from the file's start, are the author's own. */
  authoredBytes: number;
}

/** All that the checks need to know of a pack, from its source or from its manifest. */
export interface PackRecord extends Declarations {
  with: string[];
  vendored: VendoredRecord[];
  generated?: GeneratedPart[];
}

/** A waiver or an answer, in the form in which it is saved. */
export interface StoredWaiver {
  rule: string;
  /** An answer to a question has no path, because it covers its value wherever that appears. */
  path?: string;
  digest: string;
  reason: string;
}

export interface ManifestFile {
  path: string;
  size: number;
  mode: '644' | '755';
  sha256: string;
}

export interface Manifest extends PackRecord {
  formatVersion: number;
  tool: { name: string; version: string };
  waivers: StoredWaiver[];
  /** Absent in format 1. */
  answers?: StoredWaiver[];
  files: ManifestFile[];
}
