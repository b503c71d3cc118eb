import type { RawFinding } from '../../core/finding.js';
import type { PinHolder, Recipe } from '../../core/recipe.js';
import type { PackRecord } from '../../core/record.js';
import type { Subject } from '../../core/subject.js';
import type { Waiver } from '../../core/waivers.js';
import type { ScrubContext } from '../../scrub/context.js';
import type { KnowledgeSources } from '../../scrub/local/knowledge.js';
import { loadLocalKnowledge } from '../../scrub/local/knowledge.js';
import { redactor } from '../../scrub/redactor.js';

export interface OpenOptions {
  /** The optional vendored references to include. */
  with?: string[];
  /** A name in `with` that the pack lacks is passed over, not refused. */
  ignoreUnknownChoices?: boolean;
  /** The private list, where it is not in a usual place. */
  privateFile?: string;
  /** The caller will scrub the files: threads start early, and `private: required` applies. */
  scrubbing?: boolean;
}

export interface PackSource {
  root: string;
  /** It ships with the tool, so nothing may be written to it. */
  sample: boolean;
  recipe: Recipe;
  holders: PinHolder[];
}

interface Hygiene {
  context: ScrubContext;
  privateListUsed: boolean;
  /** The private list's `rewrite` map. */
  rewrite: Record<string, string>;
}

/** A subject as it was read, with what is needed to judge it. */
export interface Target extends Subject, Hygiene {
  /** Its place on disk. */
  root: string;
  /** False when `findings` say why nothing else can be judged. */
  readable: boolean;
  /** From reading it. */
  findings: RawFinding[];
  waivers: Waiver[];
  /** An archive cannot vouch for itself. */
  waiversCount: boolean;
  source?: PackSource;
}

export async function hygieneFor(
  record: PackRecord | undefined,
  places: KnowledgeSources,
): Promise<Hygiene & { findings: RawFinding[] }> {
  const { local, listUsed, rewrite, findings } = await loadLocalKnowledge(places);
  const unmodified = record?.vendored.filter(({ modified }) => modified === undefined) ?? [];
  const context = { local, authors: record?.authors ?? [], unmodifiedFolders: unmodified.map(({ path }) => path) };
  redactor().know(context);
  return { context, privateListUsed: listUsed, rewrite, findings };
}
