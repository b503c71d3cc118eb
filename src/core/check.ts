import type { Area } from '../codes/define.js';
import type { RawFinding } from './finding.js';
import type { ContractSettings, LicensePolicy } from './record.js';
import type { Subject } from './subject.js';
import type { PackFile } from './tree.js';

/** The inputs of a check that do not come from the files being checked, such as the user's options. */
export interface CheckContext {
  /** Whether the pack's own `policy` may allow licences that the default policy refuses. */
  trustAuthorPolicy: boolean;
  /** Whether to work out the advice that only `pack check` shows. Some of it is slow, so other commands skip it. */
  advice?: boolean;
  reviewerPolicy?: LicensePolicy | undefined;
  /**
   * The current time, in milliseconds since 1970. A finding that depends on it must not be waivable. Otherwise the date
   * would decide whether the waiver ships, and so change the archive's bytes.
   */
  now?: number;
  /** A fact registry named on the command line. It is used instead of the pack's own. */
  facts?: { path: string; text: string } | undefined;
  /** When only a folder of skills inside a pack is checked: the phases and triggers that the pack declares. */
  words?: Pick<ContractSettings, 'phases' | 'triggers'> | undefined;
  /** The contract and protocol files that lie above a folder of capabilities, nearest first, as `../name`. */
  above?: readonly PackFile[] | undefined;
}

/** One group of rules. Each `*.check.ts` file exports one as `check`, and `pack/all-checks.ts` lists them all. */
export interface Check {
  area: Area;
  run(subject: Subject, context: CheckContext): RawFinding[];
}
