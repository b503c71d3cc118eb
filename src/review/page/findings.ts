import { APPROVED, CATALOGUE, type Finding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import type { Outcome } from '../../core/outcome.js';
import { answersOf } from '../../core/question-parts.js';
import { plural } from '../../core/text.js';
import { badge, type Html, html, type Part, shortList, type Tone } from './html.js';
import type { FileLink } from './places.js';

const LEVELS = ['error', 'question', 'pending', 'warning', 'answered', 'approved', 'waived', 'note'] as const;
const ROWS_SHOWN = 6;
const MOST_LISTED = 500;
const TO_DECISIONS = html`<a href="#pending">See what changed, and the command that approves it</a>`;

/** A finding as the review page lists it. One that is `pending` waits for the reviewer's decision. */
export interface ListedFinding extends Finding {
  level: (typeof LEVELS)[number];
  /** The reason that was given, if the finding is answered, waived or approved. */
  reason?: string;
  /** The text of its question, if that is still unanswered. */
  asks?: string;
  /** Findings that are listed together have the same group. It is also the id of their element. */
  group: string;
}

/** Lists findings, questions, answers and waivers together, with the most severe first. */
export function listFindings({ findings, questions, waived }: Outcome): ListedFinding[] {
  const texts = new Map(questions.map(({ id, text }) => [id, text]));
  const all: ListedFinding[] = [
    ...findings.map((found): ListedFinding => {
      const { severity, code, question } = found;
      if (CATALOGUE[code].pending) return { ...found, level: 'pending', group: `pending-${code}` };
      if (question === undefined) return { ...found, level: severity, group: `${severity}-${code}` };
      return { ...found, level: 'question', asks: texts.get(question), group: `question-${question}` };
    }),
    ...answersOf(waived).flatMap((answered, index) =>
      answered.map((found) => ({ ...found, level: 'answered' as const, group: `answer-${index + 1}` })),
    ),
    ...waived
      .filter(({ question }) => question === undefined)
      .map((found): ListedFinding => {
        const level = APPROVED in found ? 'approved' : 'waived';
        return { ...found, level, group: `${level}-${found.code}` };
      }),
  ];
  return all.sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

/** The class that gives a level its colour. */
export function toneOf(level: ListedFinding['level']): Tone {
  return level === 'approved' ? 'good' : level;
}

/** A badge with the count at each level. A question or an answer counts once, however many places it has. */
export function tally(remarks: readonly ListedFinding[]): Html[] {
  return [...groupBy(remarks, ({ level }) => level)].map(([level, some]) => {
    const count = level === 'question' || level === 'answered' ? byGroup(some).length : some.length;
    const noun = level === 'answered' ? 'answer' : level;
    return badge(toneOf(level), plural(count, noun, level === 'waived' || level === 'approved' ? level : undefined));
  });
}

function wording({ message, reason }: ListedFinding): Html {
  return html`<span>${message}${reason !== undefined && html` <q>${reason}</q>`}</span>`;
}

/** Opens a finding at its line, or in the list of findings if its file has no preview. */
export function findingLink({ path, line, group }: ListedFinding, link: FileLink, label?: Part): Html {
  return link(path, { line, label: label ?? (path === '.' ? 'the pack' : undefined), otherwise: group });
}

export function findingRow(remark: ListedFinding, link: FileLink): Html {
  return html`${findingLink(remark, link)} ${wording(remark)}`;
}

/** Hints put commands in backticks. */
function withCode(hint: string): Html[] {
  return hint.split(/`([^`]+)`/).map((part, index) => (index % 2 ? html`<code>${part}</code>` : html`${part}`));
}

function leftOut(count: number): Html | false {
  return (
    count > MOST_LISTED &&
    html`<p class="quiet">${count - MOST_LISTED} more are listed by <code>pack verify --format json</code>.</p>`
  );
}

export function byGroup(remarks: readonly ListedFinding[]): ListedFinding[][] {
  return [...groupBy(remarks, ({ group }) => group).values()];
}

/** The review page's Findings section, with a card for each group. */
export function findingsSection(remarks: readonly ListedFinding[], link: FileLink): Html {
  const groups = byGroup(remarks);
  return html`<section id="findings"><h2>Findings</h2>
    ${groups.length === 0 ? html`<p class="card empty">No findings and no waivers.</p>` : groups.map((group) => findingGroup(group, link))}
  </section>`;
}

function findingGroup(group: readonly ListedFinding[], link: FileLink): Html {
  const { level, code, hint, question, asks, reason, group: id } = group[0] as ListedFinding;
  const isAnswer = level === 'answered';
  const rows = group.slice(0, MOST_LISTED).map((remark) => {
    const place = remark.path === '.' ? html`<span class="path">the pack</span>` : link(remark.path, remark);
    const ownHint =
      remark.hint !== hint && reason === undefined && html`<span class="quiet">${withCode(remark.hint)}</span>`;
    return html`${place} ${isAnswer ? html`<span>${remark.message}</span>` : wording(remark)} ${ownHint}${repeatsOf(remark, link)}`;
  });
  const blocks = level === 'error' || level === 'question';
  const title = isAnswer ? html`<q>${reason}</q>` : asks && html`<code>${question}</code> <strong>${asks}</strong>`;
  return html`<details class="card group" id="${id}"${(blocks || (level !== 'note' && group.length <= ROWS_SHOWN)) && html` open`}>
    <summary>${badge(toneOf(level), level)} ${title} <code>${code}</code> <span class="quiet">${plural(group.length, 'place')}</span></summary>
    ${shortList(rows, ROWS_SHOWN)}${leftOut(group.length)}${reason === undefined && html`<p class="hint">${level === 'pending' ? TO_DECISIONS : withCode(hint)}</p>`}
  </details>`;
}

function repeatsOf({ repeats = [] }: ListedFinding, link: FileLink): Html | false {
  const links = repeats.slice(0, MOST_LISTED).map((place) => link(place.path, place));
  return (
    repeats.length > 0 &&
    html`<details class="more places"><summary>the same value is in ${plural(repeats.length, 'other place')}</summary>${shortList(links, ROWS_SHOWN)}${leftOut(repeats.length)}</details>`
  );
}

/** Shown above a file's preview; the page's script repeats each under its line. */
export function findingsInFile(path: string, remarks: readonly ListedFinding[]): Html | false {
  const item = (remark: ListedFinding): Html =>
    html`<li class="remark ${toneOf(remark.level)}" data-at="${remark.line}" data-column="${remark.column}">${badge(toneOf(remark.level), remark.level)} <code>${remark.code}</code>
      ${remark.path !== path && html`on the folder <span class="path">${remark.path}/</span>:`}
      ${wording(remark)}${remark.asks && html` <a href="#${remark.group}">${remark.asks}</a>`}${remark.level === 'pending' && html` ${TO_DECISIONS}`}${remark.line && html` <button type="button" data-line="${remark.line}">line ${remark.line}</button>`}</li>`;
  return (
    remarks.length > 0 &&
    html`<ul class="remarks">${remarks.slice(0, MOST_LISTED).map(item)}</ul>${leftOut(remarks.length)}`
  );
}
