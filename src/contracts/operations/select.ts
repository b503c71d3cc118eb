import { PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import type { CommonOptions, Outcome } from '../../core/outcome.js';
import { discoverSkills, type Skill } from '../../core/skills.js';
import { openTarget } from '../../pack/open/open.js';
import { evaluate, type Situation, type Verdict } from '../applies-when/evaluate.js';
import { readPredicates, type SkillWithPredicate } from '../applies-when/read.js';
import type { Vocabulary } from '../applies-when/vocabulary.js';
import { profileProblems } from '../applies-when/vocabulary.js';
import { choices, problemFindings } from '../document.js';
import { contractOptions, judgeUse, readMappingFile } from './inputs.js';

export interface SelectOptions extends CommonOptions {
  /** The path of a JSON or YAML mapping of facts. */
  profile: string;
  /** The path of a fact registry to use instead of the pack's own. */
  facts?: string | undefined;
  phase?: string | undefined;
  /** Every trigger that is active now. */
  triggers?: readonly string[] | undefined;
}

export interface SkillDecision {
  name: string;
  path: string;
  selected: boolean;
  /** The conditions that decided whether the skill was selected. */
  reasons: string[];
}

export interface SelectResult extends Outcome {
  /** The names of the skills that apply, in path order. */
  skills: string[];
  /** Every skill, selected or not. */
  decisions: SkillDecision[];
}

/** Finds the skills whose `applies_when` holds for a profile, a phase and some triggers. */
export async function selectSkills(path: string, options: SelectOptions): Promise<SelectResult> {
  const profile = readMappingFile(options.profile);
  const target = await openTarget(path, { whole: true });
  if (!target.readable) return { ...judgeUse(target, [], options), skills: [], decisions: [] };
  const found = discoverSkills(target);
  if (found.length === 0)
    throw new PackError('not-found', `${path} holds no skills`, 'Give a pack or folder that has SKILL.md files.');
  const { skills, vocabulary, findings } = readPredicates(target, contractOptions(target, options.facts));
  const situation = { profile: profile.value, phase: options.phase, triggers: options.triggers ?? [] };
  refuseUnknownWords(situation, vocabulary);
  const profileFaults = vocabulary.registry ? profileProblems(profile.value, vocabulary.registry) : [];
  const all = [
    findings,
    found.flatMap(unreadablePredicate),
    problemFindings('applies-when/profile', profile, profileFaults),
  ];
  const decisions = skills.map((skill) => decide(skill, situation));
  const names = decisions.filter(({ selected }) => selected).map(({ name }) => name);
  return { ...judgeUse(target, all.flat(), options), skills: names, decisions };
}

/** Refuses an unknown phase or trigger. Otherwise a typing mistake would silently select too few skills. */
function refuseUnknownWords({ phase, triggers }: Situation, vocabulary: Vocabulary): void {
  const refuse = (kind: string, word: string | undefined, known: ReadonlySet<string>): void => {
    if (word === undefined || known.has(word)) return;
    const hint = `Correct the name, or add it to \`contracts.${kind}s\` in pack.yaml.`;
    throw new PackError('usage', `there is no ${kind} "${word}"${choices(word, known)}`, hint);
  };
  refuse('phase', phase, vocabulary.phases);
  for (const trigger of triggers) refuse('trigger', trigger, vocabulary.triggers);
}

/** Reports a skill whose `applies_when` is in unreadable front matter. Otherwise it would be left out unnoticed. */
function unreadablePredicate(skill: Skill): RawFinding[] {
  const { path, frontMatter, parsed } = skill;
  if (frontMatter || parsed.fence === 'absent' || !/^applies_when:/m.test(skill.text)) return [];
  const detail = { line: parsed.yaml?.fault?.line ?? 1, message: 'the front matter cannot be read' };
  return [finding('applies-when/invalid', path, { ...detail, hint: 'Run `pack check` to see why.' })];
}

function decide(
  { skill: { name, path, frontMatter }, predicate }: SkillWithPredicate,
  situation: Situation,
): SkillDecision {
  const notSelected = (reason: string): Verdict => ({ holds: false, reasons: [reason] });
  const absence = frontMatter ? 'it has no applies_when' : 'it has no readable front matter';
  const { holds, reasons } =
    typeof predicate === 'object'
      ? evaluate(predicate, situation)
      : notSelected(predicate === 'absent' ? absence : 'its applies_when is not valid');
  return { name, path, selected: holds, reasons };
}
