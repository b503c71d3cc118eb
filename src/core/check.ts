import type { Area } from '../codes/define.js';
import type { RawFinding } from './finding.js';
import type { ContractSettings, LicensePolicy } from './record.js';
import type { Subject } from './subject.js';
import type { PackFile } from './tree.js';

/** What a subject is judged by, where that lies outside it. */
export interface CheckContext {
  /** Whether the subject's own loosening of the default licence policy counts. */
  trustAuthorPolicy: boolean;
  /** Whether advice that only `check` shows is wanted. Some of it takes long to work out. */
  advice?: boolean;
  reviewerPolicy?: LicensePolicy | undefined;
  /** In milliseconds since 1970. A finding that depends on it must have no value: a waiver would ship, or not, by the day. */
  now?: number;
  /** A fact registry named on the command line, which takes the place of the pack's own. */
  facts?: { path: string; text: string } | undefined;
  /** The phases and triggers of the pack in which a folder of skills lies. */
  words?: Pick<ContractSettings, 'phases' | 'triggers'> | undefined;
  /** The contract and protocol files that lie above a folder of capabilities, nearest first, as `../name`. */
  above?: readonly PackFile[] | undefined;
}

/** Each `*.check.ts` exports one as `check`, and `pack/all-checks.ts` lists them all. */
export interface Check {
  area: Area;
  run(subject: Subject, context: CheckContext): RawFinding[];
}
