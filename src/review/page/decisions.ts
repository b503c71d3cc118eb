import { CATALOGUE } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { plural } from '../../core/text.js';
import { holderLabel, licenseLabel } from '../../license/component.js';
import { NOT_COMPARED } from '../../license/provenance-files.js';
import type { ReviewStatus } from '../../pack/approvals/judge.js';
import type { Review } from '../gather.js';
import { behaviourCard, behaviourChangesCard } from './behaviour.js';
import { fileDiff } from './changes.js';
import { byGroup, type ListedFinding, tally } from './findings.js';
import { badge, type Html, html, listCard, shortList } from './html.js';
import { type FileLink, skillLookup } from './places.js';
import { gravestFirst, licenseBadge } from './summary.js';

const ROWS_SHOWN = 8;

/** What the page opens with. */
export function decisionsSection(review: Review, remarks: readonly ListedFinding[], link: FileLink): Html {
  const { result, since } = review;
  // What waits for approval has a card of its own.
  const findings = remarks.filter(({ code }) => !CATALOGUE[code].pending);
  return html`<section id="decide"><h2>What needs a decision</h2>
    ${blockersCard(findings)}${questionsCard(findings)}${answersCard(findings, link)}${result.reviews && pendingCard(review, result.reviews, link)}${since && behaviourChangesCard(since, link)}
    <div class="columns"><div>${behaviourCard(result.behaviour, link)}</div>
      <div>${thirdPartyCard(review, link)}${skillsCard(review, findings, link)}</div></div>
  </section>`;
}

function blockersCard(findings: readonly ListedFinding[]): Html | false {
  const rows = byGroup(findings.filter(({ level }) => level === 'error')).map((group) => {
    const first = group[0] as ListedFinding;
    return html`${badge('error', plural(group.length, 'place'))} <a class="path" href="#${first.group}">${first.code}</a> ${CATALOGUE[first.code].summary}`;
  });
  return listCard('What blocks it', rows);
}

function questionsCard(findings: readonly ListedFinding[]): Html | false {
  const rows = byGroup(findings.filter(({ level }) => level === 'question')).map((group) => {
    const { group: id, question, asks } = group[0] as ListedFinding;
    return html`${badge('question', plural(group.length, 'place'))} <a class="path" href="#${id}">${question}</a> ${asks}`;
  });
  return listCard('Open questions', rows);
}

/** An answer counts on the author's word alone, so the reviewer is shown each one. */
function answersCard(findings: readonly ListedFinding[], link: FileLink): Html | false {
  const rows = byGroup(findings.filter(({ level }) => level === 'answered')).map((group) => {
    const first = group[0] as ListedFinding;
    const more = group.length > 1 && html` <a href="#${first.group}">and ${group.length - 1} more</a>`;
    return html`${badge('answered', first.code)} <q>${first.reason}</q> ${link(first.path, first)}${more}`;
  });
  return listCard("The author's answers", rows);
}

function pendingCard({ pending, since, result }: Review, { approved }: ReviewStatus, link: FileLink): Html {
  const diffs = new Map(since?.files.map((file) => [file.path, file]));
  const rows = pending.map(({ status, path, line, description, changes }) => {
    const files = status === 'new' ? [] : (changes?.files.flatMap((file) => diffs.get(file.path) ?? []) ?? []);
    return html`${badge('warning', status)} ${description} ${link(path, path === '.' ? { label: 'the pack' } : { line })}
      ${changes?.fromApproved === false && html`<span class="block quiet">The previous release is not the approved one here, so read all of this part.</span>`}
      ${files.map((file) => fileDiff(file, undefined, link, files.length === 1))}`;
  });
  return html`<div class="card" id="pending"><h3>New, changed or removed since the last approval <span class="quiet">${pending.length}</span></h3>
    ${shortList(rows, ROWS_SHOWN)}
    <p class="hint">${plural(approved, 'item')} approved and unchanged.
      ${pending.length > 0 ? html`Record what you accept with <code>pack approve</code>.` : result.ok ? 'Nothing is left to decide.' : 'No decision can excuse what blocks it.'}</p></div>`;
}

function thirdPartyCard({ components, result }: Review, link: FileLink): Html {
  const [onTrust, notCompared] = [new Set(result.takenOnTrust), new Set(result.notCompared)];
  const rows = gravestFirst(components.filter(({ kind }) => kind !== 'root')).map((component) => {
    const { path, source } = component;
    const notes = [
      source ?? holderLabel(component),
      onTrust.has(path) && "said to be upstream's, so not scrubbed for private details",
      notCompared.has(path) && NOT_COMPARED,
    ];
    return html`${licenseBadge(component)} <strong>${licenseLabel(component)}</strong> ${link(path)}
      <span class="block quiet">${notes.filter(Boolean).join('; ')}</span>`;
  });
  const title = 'Third-party or separately licensed';
  return (
    listCard(title, rows) ||
    html`<div class="card"><h3>${title}</h3><p class="empty">No part has a source or a licence of its own.</p></div>`
  );
}

/** The skills with the gravest findings come first. */
function skillsCard({ skills }: Review, findings: readonly ListedFinding[], link: FileLink): Html | false {
  const skillOf = skillLookup(skills);
  const bySkill = groupBy(findings, ({ path }) => skillOf(path));
  const ordered = new Set([...bySkill.keys(), ...skills].filter((skill) => skill !== undefined));
  const rows = [...ordered].map((skill) => {
    const found = bySkill.get(skill);
    return html`${link(skill.path, { label: skill.name })} ${found ? tally(found).map((count) => html`${count} `) : badge('good', 'no findings')}
      <span class="brief quiet">${skill.description}</span>`;
  });
  return listCard('Skills', rows, ROWS_SHOWN);
}
