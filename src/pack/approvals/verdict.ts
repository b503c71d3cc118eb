import { CATALOGUE } from '../../core/finding.js';
import type { Outcome } from '../../core/outcome.js';
import { failureStatus, isError } from '../../core/question-parts.js';
import { plural } from '../../core/text.js';
import type { ReviewStatus } from './judge.js';

/** A one-word verdict for a table of several inputs. `holding` says what stops the input from passing. */
export function shortVerdict(result: Outcome & { reviews?: ReviewStatus }): { verdict: string; holding: string } {
  const { ok, findings, questions, reviews } = result;
  if (ok) return { verdict: 'ok', holding: '' };
  const errors = findings.filter((found) => isError(found) && !CATALOGUE[found.code].pending).length;
  const pending = reviews?.pending.length ?? 0;
  const counts = [plural(errors, 'error'), plural(questions.length, 'question'), `${pending} to decide`];
  const holding = counts.filter((count) => !count.startsWith('0')).join(', ');
  const verdict = errors === 0 && pending > 0 ? 'waiting' : failureStatus(result);
  return { verdict, holding: holding || 'warnings, with --strict' };
}
