import type { CheckContext } from '../../core/check.js';
import { finding, hasErrors, type RawFinding } from '../../core/finding.js';
import type { Problem } from '../../core/shape.js';
import type { Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { problemFindings } from '../document.js';
import { type Predicate, parsePredicate, ROOT } from './predicate.js';
import { readRegistry } from './registry.js';
import { checkVocabulary, DEFAULT_PHASES, DEFAULT_TRIGGERS, type Registry, type Vocabulary } from './vocabulary.js';

export interface ContractOptions extends Omit<CheckContext, 'trustAuthorPolicy'> {
  skills: readonly Skill[];
}

export interface SkillWithPredicate {
  skill: Skill;
  predicate: Predicate | 'absent' | 'invalid';
  findings: RawFinding[];
}

export interface Predicates {
  skills: SkillWithPredicate[];
  vocabulary: Vocabulary;
  findings: RawFinding[];
}

export function usesAppliesWhen({ record }: Subject, { skills, facts }: ContractOptions): boolean {
  return Boolean(facts ?? record?.contracts) || skills.some(({ frontMatter }) => frontMatter?.applies_when != null);
}

/**
 * Reads each skill's predicate: the `applies_when` condition in its front matter, which says when to load the skill.
 * Each is checked against the facts, phases and triggers that the pack declares.
 */
export function readPredicates(subject: Subject, options: ContractOptions): Predicates {
  const { phases = DEFAULT_PHASES, triggers = DEFAULT_TRIGGERS } = subject.record?.contracts ?? options.words ?? {};
  // With `contracts.coverage` in pack.yaml, a skill that has no `applies_when` is reported.
  const coverage = subject.record?.contracts?.coverage === true;
  const facts = registryOf(subject, options);
  const vocabulary = { registry: facts?.registry, phases: new Set(phases), triggers: new Set(triggers) };
  const skills = options.skills.map((skill) => readSkill(skill, vocabulary, coverage));
  const citesFacts = skills.some(({ predicate }) => typeof predicate === 'object' && predicate.facts.length > 0);
  const general = facts?.findings ?? (citesFacts ? [finding('applies-when/no-registry', '')] : []);
  return { skills, vocabulary, findings: general.concat(skills.flatMap(({ findings }) => findings)) };
}

function registryOf(
  { record, tree }: Subject,
  { facts }: ContractOptions,
): { registry?: Registry; findings: RawFinding[] } | undefined {
  if (facts) return readRegistry(facts.path, facts.text);
  const path = record?.contracts?.facts;
  if (path === undefined) return undefined;
  const text = tree.text(path);
  if (text !== undefined) return readRegistry(path, text);
  const hint = 'Create the file, or correct `contracts.facts` in pack.yaml.';
  return {
    findings: [
      finding('applies-when/invalid-registry', path, { message: 'the fact registry is not in the pack', hint }),
    ],
  };
}

function readSkill(skill: Skill, vocabulary: Vocabulary, coverage: boolean): SkillWithPredicate {
  const value = skill.frontMatter?.[ROOT] ?? null;
  if (value === null) {
    // The `value` lets this finding be waived, because an author cannot edit a shared skill to add the condition.
    const findings = coverage ? [finding('applies-when/missing', skill.path, { value: skill.name })] : [];
    return { skill, predicate: 'absent', findings };
  }
  const { predicate, problems } = parsePredicate(value);
  const findings = [
    problemFindings('applies-when/invalid', skill, problems.concat(unquotedValues(skill, predicate))),
    predicate ? checkVocabulary(skill, predicate, vocabulary) : [],
  ].flat();
  return { skill, predicate: predicate && !hasErrors(findings) ? predicate : 'invalid', findings };
}

// Unquoted values that are text in YAML 1.2, but a boolean, date or number in YAML 1.1, which Python reads.
const NOT_TEXT_IN_PYTHON =
  /^(?:[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|\d{4}-\d\d-\d\d(?:[Tt ]\d\d?:\d\d:\d\d.*)?|[-+]?(?:0b[01_]+|[1-9][\d_]*(?::[0-5]?\d)*(?:\.[\d_]*)?))$/;

function unquotedValues({ parsed }: Skill, predicate: Predicate | undefined): Problem[] {
  return (predicate?.facts ?? []).flatMap(({ values }, test) =>
    values.flatMap((value, index) => {
      const at = [ROOT, 'profile_facts', test, 'values', index];
      const ambiguous = NOT_TEXT_IN_PYTHON.test(value) && parsed.yaml?.nodeAt(at)?.plainEnd !== undefined;
      return ambiguous ? [{ at, message: 'must be text; put it in quotes' }] : [];
    }),
  );
}
