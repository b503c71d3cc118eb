import { join } from 'node:path';
import type { PackRecord } from '../../model/record.js';
import { archiveName, DEFAULT_OUTPUT } from '../../model/release-names.js';
import type { ScannedFile } from '../scan-tree.js';
import type { Target } from '../target-context.js';
import type { Succession } from './previous.js';
import type { BuildOptions } from './result.js';
import { type SealedPack, sealPack } from './seal.js';

/** A pack that has been checked in memory; nothing is written yet. */
export interface Draft extends SealedPack {
  target: Target;
  record: PackRecord;
  /** Where its archive would go. */
  path: string;
  previous: Succession | undefined;
}

export async function draftPack(
  target: Target,
  record: PackRecord,
  finishScan: () => Promise<ScannedFile[]>,
  options: BuildOptions,
): Promise<Draft> {
  const sealed = await sealPack(target, record, finishScan);
  const previous =
    options.previous === undefined
      ? undefined
      : await (await import('./previous.js')).compareWithPrevious(options.previous, target, record);
  const path = join(options.out ?? DEFAULT_OUTPUT, archiveName(record));
  return { ...sealed, findings: sealed.findings.concat(previous?.findings ?? []), target, record, path, previous };
}
