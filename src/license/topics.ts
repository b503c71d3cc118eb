import type { Topic } from '../core/finding.js';
import { words } from '../core/text.js';
import type { Evidence } from './parts.js';
import type { Objection } from './policy.js';

/**
 * Makes the topic of a licence question, which is what turns a finding into a question for the author. `one` is the
 * wording. Findings with the same wording and the same `about` become one question.
 */
export function topic(one: string, about = ''): Topic {
  return { key: `${one}\n${about}`, one };
}

/** The question about a ban or a licence that a file mentions, but that may not apply to that file. */
export function questionAboutWords(mention: string): Topic {
  return topic(`May you pass this on, although it says ${quoted([mention])}?`, mention);
}

/**
 * Describes how a text differs from the listed licence. The same changes in fifty copies make one question, even if the
 * copies have different holders.
 */
export function differenceOf({ path, member = path, text, reading }: Evidence): Objection & { topic?: Topic } {
  const { license, resembles, removed } = reading;
  if (reading.basis === 'unknown text') {
    const asked = { key: words(text).join(' '), one: `Do the terms in ${member} let you pass this on?` };
    const message = 'the licence text is not on the SPDX list';
    // An unreadable text is empty, so an answer about it would cover every other unreadable text. It gets no question.
    return { code: 'license/unknown', message, ...(text && { topic: asked }) };
  }
  const added = [...reading.terms, ...reading.credits];
  const parts = [added.length > 0 && `adds ${quoted(added)}`, removed.length > 0 && `lacks ${quoted(removed)}`];
  const changes = parts.filter(Boolean).join(', and ');
  const asked = topic(`Do you accept this copy of ${license ?? resembles}, which ${changes}?`, [added, removed].join());
  if (license) return { code: 'license/extra-text', message: `the text is ${license}, and ${changes}`, topic: asked };
  return { code: 'license/altered-text', message: `the text is not ${resembles}: it ${changes}`, topic: asked };
}

const MOST_QUOTED = 3;
const LONGEST_QUOTE = 400;

function quoted(runs: readonly string[]): string {
  const shown = runs
    .slice(0, MOST_QUOTED)
    .map((run) => (run.length > LONGEST_QUOTE ? `${run.split(' ').length} words` : `"${run}"`));
  return shown.join(', ') + (runs.length > MOST_QUOTED ? ` and ${runs.length - MOST_QUOTED} more` : '');
}
