import { PackError } from '../../core/errors.js';
import type { CommonOptions, Outcome } from '../../core/outcome.js';
import { kindOf } from '../../host/files.js';
import { ProjectFolder } from '../../host/project-folder.js';
import { openTarget } from '../../pack/open/open.js';
import { redactor } from '../../scrub/redactor.js';
import { adapterCandidates, readAdapters } from '../adapter/adapter.check.js';
import { type Detection, detect } from '../adapter/detect.js';
import { patternRunner } from '../pattern-thread.js';
import { judgeUse } from './inputs.js';

export interface DetectOptions extends CommonOptions {
  /** The path of one adapter file, or of a folder, pack or archive that holds adapters at any depth. */
  adapters: string;
}

export interface DetectResult extends Outcome, Detection {}

const PATTERN_MS = 500;
const ALL_PATTERNS_MS = 2000;

/** Detects a project's language, package manager and commands with a set of adapters. It runs none of the commands. */
export async function detectAdapter(project: string, options: DetectOptions): Promise<DetectResult> {
  if (kindOf(project) !== 'folder')
    throw new PackError('not-found', `no such folder: ${project}`, 'Give the top folder of the project.');
  const target = await openTarget(options.adapters, { whole: true });
  const { count, adapters, findings } = readAdapters(target, adapterCandidates(target.tree));
  if (target.readable && count === 0)
    throw new PackError(
      'not-found',
      `${options.adapters} holds no adapters`,
      'An adapter is a .md file with `adapter:` in its front matter.',
    );
  const detected = detect(adapters, new ProjectFolder(project), patternRunner(PATTERN_MS, ALL_PATTERNS_MS));
  const faults = findings.concat(detected.findings).filter(({ severity }) => severity !== 'note');
  return { ...judgeUse(target, faults, options), ...withMaskedKeys(detected.detection) };
}

/** The names of commands can come from the project's validate.json, so they are masked like any other user text. */
function withMaskedKeys(detection: Detection): Detection {
  const commands = Object.entries(detection.commands).map(([name, command]) => [redactor().mask(name), command]);
  return { ...detection, commands: Object.fromEntries(commands) };
}
