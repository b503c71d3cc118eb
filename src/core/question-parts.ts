import type { Finding } from './finding.js';
import { groupBy } from './groups.js';
import type { Outcome, WaivedFinding } from './outcome.js';
import type { Question } from './questions.js';

/** Whether a finding is an error that is not part of a question, so that no answer can clear it. */
export function isError({ severity, question }: Finding): boolean {
  return severity === 'error' && question === undefined;
}

/** Whether open questions are the only errors in an outcome. */
export function isWaitingForAnswers({ findings, questions }: Outcome): boolean {
  return questions.length > 0 && !findings.some(isError);
}

/** The status that a table of several packs or archives shows for one that did not pass. */
export function failureStatus(outcome: Outcome): string {
  return isWaitingForAnswers(outcome) ? 'waiting for answers' : 'failed';
}

/** An id is unique only within one pack or archive. */
function keyOf(within: string | undefined, id: string | undefined): string {
  return `${within ?? ''}\0${id}`;
}

/** Pairs each open question, which only a person can answer, with the findings that raised it. */
export function findingsByQuestion<Found extends Finding>({
  findings,
  questions,
}: {
  findings: readonly Found[];
  questions: readonly Question[];
}): [Question, Found[]][] {
  const byKey = groupBy(findings, ({ within, question }) => keyOf(within, question));
  return questions.map((question) => [question, byKey.get(keyOf(question.within, question.id)) ?? []]);
}

/** Groups answered findings by their answer, which means by question and reason. */
export function answersOf<Found extends WaivedFinding>(waived: readonly Found[]): [Found, ...Found[]][] {
  const answered = waived.filter(({ question }) => question !== undefined);
  const groups = groupBy(answered, ({ within, question, reason }) => `${keyOf(within, question)}\0${reason}`);
  return [...groups.values()] as [Found, ...Found[]][];
}
