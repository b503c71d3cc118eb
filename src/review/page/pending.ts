import { CATALOGUE } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { lineage } from '../../core/paths.js';
import { plural } from '../../core/text.js';
import { isOnPart } from '../../pack/approvals/decision.js';
import type { ReviewStatus } from '../../pack/approvals/judge.js';
import type { Explained } from '../explain.js';
import type { Review } from '../gather.js';
import { approveLine } from './approve-line.js';
import { behaviourChangeRows, behaviourRows } from './behaviour.js';
import { fileDiff } from './changes.js';
import { badge, type Html, html, shortList } from './html.js';
import type { FileLink } from './places.js';

const ROWS_SHOWN = 12;
const DETAILS_SHOWN = 5;
const OPEN_DIFFS = 3;
/**
 * The diff of an added or removed file starts closed if it is longer than this, so as not to bury the other decisions.
 */
const SHORT_PATCH = 2000;

/** The id of the row of a pending decision, by its index in `Review.pending`. */
export function decisionId(index: number): string {
  return `decision-${index + 1}`;
}

/**
 * The review page's card of the parts, licences and findings that the reviewer has not yet approved. Each shows what
 * changed, and the command that approves it.
 */
export function pendingCard(review: Review, { approved }: ReviewStatus, link: FileLink): Html {
  const { pending } = review;
  const [changesOf, commandFor] = [changeLister(review, link), commandMaker(review)];
  const rows = pending.map((item, index) => {
    const { status, path, line, description, lastApproved } = item;
    const place = status === 'removed' ? html`<span class="path">${path}</span>` : link(path, { line });
    return html`<p id="${decisionId(index)}">${badge('pending', status)} <strong>${description}</strong> ${path !== '.' && place}
      ${lastApproved && approvalNote(lastApproved)}</p>${changesOf(item, decisionId(index))}${commandFor(item)}`;
  });
  return html`<div class="card" id="pending"><h3>New, changed or removed since the last approval <span class="quiet">${pending.length}</span></h3>
    ${rows.length > 0 && shortList(rows, ROWS_SHOWN, 'decisions')}
    <p class="hint">${plural(approved, 'item')} approved and unchanged. ${nextStep(review)}</p>
    ${pending.length > 0 && canApprove(review) && approveLine(review.approveWith)}</div>`;
}

/**
 * False if the files do not match their pin or their manifest. That shows as pending parts without any pending finding,
 * because the verdict does not ask for approval of such files.
 */
function canApprove({ pending, result }: Review): boolean {
  return !pending.some(isOnPart) || result.findings.some(({ code }) => CATALOGUE[code].pending);
}

function nextStep(review: Review): Html | string {
  const { pending, result, since } = review;
  if (!canApprove(review))
    return 'Nothing can be approved, because these files do not match their pin or their own manifest.';
  const findings = pending.filter(({ kind }) => kind === 'finding').length;
  if (pending.length > 0)
    return html`To accept all that is listed here${findings > 0 && html`, <strong>including ${plural(findings, 'finding')}</strong>`}, run this line in the folder where you ran <code>pack review</code>. Put your own words after <code>--reason</code>.`;
  if (result.findings.some(({ code }) => code === 'install/changed-file' || code === 'install/missing-file'))
    return html`That covers the release only. This profile has <a href="#findings">files that were edited or removed</a> since it was installed.`;
  if (!result.ok) return 'What blocks this pack cannot be approved. Its author has to fix it.';
  if (since && since.files.length > 0)
    return html`Each of <a href="#changes">the changes</a> is approved already, or is only to the version, generated text or a cosmetic setting.`;
  return 'Nothing is left to decide.';
}

function approvalNote({ version, by, date }: NonNullable<Explained['lastApproved']>): Html {
  const words = ['Last approved', version && `in ${version}`, by && `by ${by}`, date && `on ${date.slice(0, 10)}`];
  return html`<span class="block quiet">${words.filter(Boolean).join(' ')}</span>`;
}

function note(text: Html | string): Html {
  return html`<p class="quiet">${text}</p>`;
}

/**
 * Makes a function that renders a part's behaviour and diffs. Groups of settings share a file, whose diff is shown
 * once.
 */
function changeLister({ since, files }: Review, link: FileLink): (item: Explained, id: string) => Html {
  const diffs = new Map(since?.files.map((diff) => [diff.path, diff]));
  const current = new Map(files.map((file) => [file.path, file]));
  const shownAt = new Map<string, string>();
  return (item, id) => {
    const { status, behaviour = [], changes } = item;
    const facts =
      status === 'new' ? behaviourRows(behaviour, link) : changes ? behaviourChangeRows(changes.behaviour, link) : [];
    const changed = changes?.files.flatMap(({ path }) => diffs.get(path) ?? []) ?? [];
    const cards = changed.map((diff, index) => {
      const earlier = shownAt.get(diff.path);
      if (earlier) return html`<a href="#${earlier}">The diff of ${diff.path} is shown above</a>`;
      shownAt.set(diff.path, id);
      const isOpen = diff.change === 'changed' || (diff.patch?.length ?? 0) <= SHORT_PATCH;
      return fileDiff(diff, current.get(diff.path), link, isOpen && index < OPEN_DIFFS);
    });
    return html`${missingDiff(item)}${facts.length > 0 && shortList(facts, DETAILS_SHOWN, 'bare')}${cards.length > 0 && shortList(cards, DETAILS_SHOWN, 'bare')}`;
  };
}

function missingDiff(item: Explained): Html | false {
  if (item.changes?.fromApproved === false)
    return note('The diff starts from a version that you did not approve, so read all of this part.');
  if (item.changes || item.status === 'new' || !isOnPart(item)) return false;
  return note(html`To see the diff, make this page again with <code>--previous</code> and the approved release.`);
}

/**
 * Makes a function that renders the command to approve one item. If the item's place is a file or folder, the command
 * also approves the other items inside it, and its label says so.
 */
function commandMaker(review: Review): (item: Explained) => Html | false {
  const { pending, approveWith } = review;
  if (pending.length < 2 || !canApprove(review)) return () => false;
  const within = groupBy(
    pending.flatMap(({ path, place }) => [...new Set([place, ...lineage(path)])]),
    (place) => place,
  );
  return ({ place }) => {
    const others = (within.get(place)?.length ?? 1) - 1;
    const label =
      others > 0 ? `Accept this and ${plural(others, 'other decision')} within the same path` : 'Accept only this';
    const line =
      approveLine(approveWith, place) ?? note('Its name has characters that are not safe to paste in a shell.');
    return html`<details class="more"><summary>${label}</summary>${line}</details>`;
  };
}
