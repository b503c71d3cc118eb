import type { Finding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import type { Outcome } from '../../core/outcome.js';
import { plural } from '../../core/text.js';
import { badge, type Html, html, shortList } from './html.js';
import type { FileLink } from './places.js';

const LEVELS = ['error', 'warning', 'waived', 'note'] as const;
const ROWS_SHOWN = 6;
const MOST_LISTED = 500;

export interface ListedFinding extends Finding {
  level: (typeof LEVELS)[number];
  /** The author's, for a waiver that counted. */
  reason?: string;
}

/** Findings and waivers together, the gravest first. */
export function listFindings({ findings, waived }: Outcome): ListedFinding[] {
  const all: ListedFinding[] = [
    ...findings.map((found) => ({ ...found, level: found.severity })),
    ...waived.map((found) => ({ ...found, level: 'waived' as const })),
  ];
  return all.sort((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level));
}

export function tally(remarks: readonly ListedFinding[]): Html[] {
  return [...groupBy(remarks, ({ level }) => level)].map(([level, { length }]) =>
    badge(level as ListedFinding['level'], plural(length, level, level === 'waived' ? level : undefined)),
  );
}

function wording({ message, reason }: ListedFinding): Html {
  return html`<span>${message}${reason !== undefined && html` <q>${reason}</q>`}</span>`;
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

export function byCode(remarks: readonly ListedFinding[]): ListedFinding[][] {
  return [...groupBy(remarks, groupId).values()];
}

export function groupId({ level, code }: ListedFinding): string {
  return `${level}-${code}`;
}

export function findingsSection(remarks: readonly ListedFinding[], link: FileLink): Html {
  const groups = byCode(remarks);
  return html`<section id="findings"><h2>Findings</h2>
    ${groups.length === 0 ? html`<p class="card empty">No findings and no waivers.</p>` : groups.map((group) => findingGroup(group, link))}
  </section>`;
}

function findingGroup(group: readonly ListedFinding[], link: FileLink): Html {
  const { level, code, hint } = group[0] as ListedFinding;
  const rows = group.slice(0, MOST_LISTED).map((remark) => {
    const place = remark.path === '.' ? html`<span class="path">the pack</span>` : link(remark.path, remark);
    const ownHint =
      remark.hint !== hint && level !== 'waived' && html`<span class="quiet">${withCode(remark.hint)}</span>`;
    return html`${place} ${wording(remark)} ${ownHint}`;
  });
  return html`<details class="card group" id="${groupId(group[0] as ListedFinding)}"${(level === 'error' || (level !== 'note' && group.length <= ROWS_SHOWN)) && html` open`}>
    <summary>${badge(level, level)} <code>${code}</code> <span class="quiet">${plural(group.length, 'place')}</span></summary>
    ${shortList(rows, ROWS_SHOWN)}${leftOut(group.length)}${level !== 'waived' && html`<p class="hint">${withCode(hint)}</p>`}
  </details>`;
}

/** Shown above a file's preview; the page's script repeats each under its line. */
export function findingsInFile(path: string, remarks: readonly ListedFinding[]): Html | false {
  const item = (remark: ListedFinding): Html =>
    html`<li class="remark ${remark.level}" data-at="${remark.line}" data-column="${remark.column}">${badge(remark.level, remark.level)} <code>${remark.code}</code>
      ${remark.path !== path && html`on the folder <span class="path">${remark.path}/</span>:`}
      ${wording(remark)}${remark.line && html` <button type="button" data-line="${remark.line}">line ${remark.line}</button>`}</li>`;
  return (
    remarks.length > 0 &&
    html`<ul class="remarks">${remarks.slice(0, MOST_LISTED).map(item)}</ul>${leftOut(remarks.length)}`
  );
}
