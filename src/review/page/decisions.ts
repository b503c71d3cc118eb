import { CATALOGUE } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { plural } from '../../core/text.js';
import type { Review } from '../gather.js';
import { withRepeats } from '../previews.js';
import { behaviourCard, behaviourChangesCard } from './behaviour.js';
import { byGroup, findingLink, type ListedFinding, tally } from './findings.js';
import { badge, type Html, html, listCard } from './html.js';
import { type JudgedComponent, thirdPartyCard } from './licenses.js';
import { decisionId, pendingCard } from './pending.js';
import { type FileLink, skillLookup } from './places.js';

const ROWS_SHOWN = 8;

/** The first section of the page: what blocks the pack, what needs approval, and what the pack will do. */
export function decisionsSection(
  review: Review,
  allFindings: readonly ListedFinding[],
  components: readonly JudgedComponent[],
  link: FileLink,
): Html {
  const { result, since } = review;
  // Findings that only ask for approval are left out here, because `pendingCard` shows them.
  const findings = allFindings.filter(({ level }) => level !== 'pending');
  return html`<section id="decide"><h2>What needs a decision</h2>
    ${blockersCard(findings)}${questionsCard(findings)}${answersCard(findings, link)}${result.reviews && pendingCard(review, result.reviews, link)}${since && behaviourChangesCard(since, link)}
    <div class="columns"><div>${behaviourCard(result.behaviour, link)}</div>
      <div>${thirdPartyCard(review, components, link)}${skillsCard(review, findings, link)}</div></div>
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

/** Nothing checks that an author's answer is true, so the reviewer is shown each one. */
function answersCard(findings: readonly ListedFinding[], link: FileLink): Html | false {
  const rows = byGroup(findings.filter(({ level }) => level === 'answered')).map((group) => {
    const first = group[0] as ListedFinding;
    const more = group.length > 1 && html` <a href="#${first.group}">and ${group.length - 1} more</a>`;
    return html`${badge('answered', first.code)} <q>${first.reason}</q> ${link(first.path, first)}${more}`;
  });
  return listCard("The author's answers", rows);
}

/** Skills with errors, questions or pending decisions come first. A skill's name links to its most severe finding. */
function skillsCard(
  { skills, pending, since }: Review,
  findings: readonly ListedFinding[],
  link: FileLink,
): Html | false {
  const skillOf = skillLookup(skills);
  const found = groupBy(findings.flatMap(withRepeats), ({ path }) => skillOf(path));
  const undecided = groupBy([...pending.entries()], ([, { path }]) => skillOf(path));
  const changed = new Set(since?.files.map(({ path }) => skillOf(path)));
  const blocked = [...found].flatMap(([skill, [first]]) => (first?.severity === 'error' && !first.reason ? skill : []));
  const ordered = new Set([...blocked, ...undecided.keys(), ...changed, ...found.keys(), ...skills]);
  const rows = [...ordered].flatMap((skill) => {
    if (skill === undefined) return [];
    const [inSkill = [], decisions = []] = [found.get(skill), undecided.get(skill)];
    const mostSevere = inSkill.find(({ level }) => level !== 'note');
    const firstIndex = decisions[0]?.[0];
    const states = [
      ...[...groupBy(inSkill, ({ level }) => level).values()].map((some) =>
        findingLink(some[0] as ListedFinding, link, tally(some)),
      ),
      firstIndex !== undefined &&
        html`<a href="#${decisionId(firstIndex)}">${badge('pending', `${decisions.length} to decide`)}</a>`,
      changed.has(skill) && decisions.length === 0 && html`<a href="#changes">${badge('note', 'changed')}</a>`,
    ].filter(Boolean);
    return html`${mostSevere ? findingLink(mostSevere, link, skill.name) : link(skill.path, { label: skill.name })}
      ${states.length > 0 ? states.map((state) => html`${state} `) : badge('good', 'no findings')}
      <span class="brief quiet">${skill.description}</span>`;
  });
  return listCard('Skills', rows, ROWS_SHOWN);
}
