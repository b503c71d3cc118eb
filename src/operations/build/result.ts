import type { Outcome, Strictness } from '../../model/outcome.js';
import type { LeftOut } from '../../model/subject.js';
import type { ReleaseStatus } from './previous.js';

export interface BuildOptions extends Strictness {
  /** The output folder; `dist` by default. */
  out?: string;
  /** The optional vendored references to include. */
  with?: string[];
  /** The last release, or a folder of releases, to compare with. */
  previous?: string;
  /** An SSH key to sign the archive with. */
  sign?: string;
  /** The private list, where it is not in a usual place. */
  privateFile?: string;
  /** Selects and checks the files, and writes nothing. */
  dryRun?: boolean;
  /** Told the name of each step as it starts. */
  onStep?: (step: string) => void;
}

export interface ArchiveSummary {
  path: string;
  sha256: string;
  bytes: number;
  files: number;
}

export interface BuildResult extends Outcome {
  name: string;
  /** Null when pack.yaml could not be read. */
  version: string | null;
  /** The pack is a sample that ships with the tool. */
  sample: boolean;
  /** Null after a failure or a dry run. */
  archive: ArchiveSummary | null;
  changeNote: string | null;
  included: string[];
  leftOut: LeftOut[];
  skills: number;
  thirdParty: { path: string; license: string | null }[];
  privateListUsed: boolean;
  /** Given with `previous`. */
  status?: ReleaseStatus;
  /** The path of the signature, where one was written. */
  signature?: string;
  /** The sha256 of different bytes that lay at the archive's path. */
  replaced?: string;
  /** After a failure, an archive of this version from an earlier build that is still there. */
  olderArchive?: string;
}
