import { type Detection, detect } from '../../contracts/adapter/detect.js';
import { readAdapters } from '../../contracts/adapter/read.js';
import { adapterCandidates } from '../../contracts/presence.js';
import { kindOf } from '../../host/files.js';
import { ProjectFolder } from '../../host/project-folder.js';
import { timeLimit } from '../../host/time-limit.js';
import { PackError } from '../../model/errors.js';
import { maskStrings } from '../../model/mask-strings.js';
import type { Mask, Outcome, Strictness } from '../../model/outcome.js';
import { openPart } from '../open-part.js';
import { judge } from './judge.js';

export interface DetectOptions extends Strictness {
  /** One adapter file, or a folder, pack or archive that holds them at any depth. */
  adapters: string;
}

export interface DetectResult extends Outcome, Detection {}

const PATTERN_MS = 500;
const ALL_PATTERNS_MS = 2000;

/** Tells a project's language, package manager and commands from a set of adapters. It runs none of the commands. */
export async function detectAdapter(project: string, options: DetectOptions): Promise<DetectResult> {
  if (kindOf(project) !== 'folder') throw new PackError(`no such folder: ${project}`);
  const target = await openPart(options.adapters);
  const { count, adapters, findings } = readAdapters(target, adapterCandidates(target.tree));
  if (target.readable && count === 0)
    throw new PackError(
      `${options.adapters} holds no adapters`,
      'An adapter is a .md file with `adapter:` in its front matter.',
    );
  const detected = detect(adapters, new ProjectFolder(project), timeLimit(PATTERN_MS, ALL_PATTERNS_MS));
  const faults = findings.concat(detected.findings).filter(({ severity }) => severity !== 'note');
  return { ...judge(target, faults, options), ...masked(detected.detection, target.mask) };
}

/** The project names its own steps, so those keys are input too. */
function masked(detection: Detection, mask: Mask): Detection {
  const commands = Object.entries(detection.commands).map(([name, command]) => [mask(name), command]);
  return maskStrings({ ...detection, commands: Object.fromEntries(commands) }, mask);
}
