import type { RawFinding } from '../model/finding.js';
import type { Mask } from '../model/outcome.js';
import type { Subject } from '../model/subject.js';
import { checkIdentity } from './identity.js';
import { settingsIn } from './settings-paths.js';
import { checkSkills } from './skill/check.js';
import { checkSoul } from './soul/check.js';

/** Will Hermes load it as written? With a mask, a note may quote the part of a description that the model sees. */
export async function checkHermes(subject: Subject & { mask?: Mask }): Promise<RawFinding[]> {
  const classification = subject.record?.classification;
  const settings =
    settingsIn(subject).length > 0 ? await (await import('./config/check.js')).reviewSettings(subject) : undefined;
  return [
    ...checkIdentity(subject),
    ...checkSoul(subject, settings?.soulCap),
    ...(await checkSkills(subject, subject.mask)),
    ...(settings?.findings ?? []),
    ...(classification ? (await import('./classification.js')).checkClassification(subject) : []),
  ];
}
