import { groupBy } from '../../core/groups.js';
import { plural } from '../../core/text.js';
import { BEHAVIOUR_KINDS, type Behaviour } from '../../hermes/behaviour/fact.js';
import { isMention, KIND_LABELS } from '../../hermes/behaviour/summary.js';
import { CHANGE_KINDS, isLostSafeguard } from '../../release/diff/changes.js';
import type { BehaviourChanges } from '../../release/diff/compare-behaviour.js';
import type { ShownChanges } from '../since.js';
import { badge, CHANGE_TONES, type Html, html, shortList } from './html.js';
import type { FileLink } from './places.js';

const ROWS_SHOWN = 10;
const MOST_ROWS_EXPANDED = 5;

/** Describes one behaviour, with a link to each place where it appears. */
function described(places: readonly Behaviour[], link: FileLink): Html {
  const { kind, name, path, detail, pinned, effect, note } = places[0] as Behaviour;
  if (kind === 'script') return link(path);
  const links = places.map(({ path, line }) => link(path, { line }));
  return html`<strong>${name}</strong> ${detail && html`<code>${detail}</code>`} ${pinned === false && badge('warning', 'not pinned')}
    ${effect === 'unknown' && badge('warning', 'not known to this tool')} ${note && html`<span class="quiet">(${note})</span>`}
    ${links.length === 1 ? links : html`<details class="more places"><summary>in ${links.length} files</summary>${shortList(links, ROWS_SHOWN)}</details>`}`;
}

function kindLabel({ kind }: Behaviour): Html {
  return html`<span class="quiet">${KIND_LABELS[kind]}</span>`;
}

/** Makes one group for each row. A host, variable or package gets one row, however many files name it. */
function groupRepeats(items: readonly Behaviour[]): Behaviour[][] {
  const key = (item: Behaviour): unknown => (isMention(item) ? [item.kind, item.name, item.detail].join('\0') : item);
  return [...groupBy(items, key).values()];
}

/** What runs automatically comes first, and scripts, which may be many, come last. */
function rank({ automatic, kind }: Behaviour): number {
  return automatic ? 0 : kind === 'script' ? 2 : 1;
}

export function behaviourRows(behaviour: readonly Behaviour[], link: FileLink): Html[] {
  return groupRepeats(behaviour.toSorted((a, b) => rank(a) - rank(b))).map(
    (places) => html`${kindLabel(places[0] as Behaviour)} ${described(places, link)}`,
  );
}

/** The card that lists what the pack does automatically, and what it does on request. */
export function behaviourCard(behaviour: readonly Behaviour[], link: FileLink): Html {
  const automatic = behaviourRows(
    behaviour.filter((item) => item.automatic),
    link,
  );
  const onRequest = BEHAVIOUR_KINDS.flatMap((kind) => {
    const things = groupRepeats(behaviour.filter((item) => !item.automatic && item.kind === kind));
    if (things.length === 0) return [];
    const unpinned = things.filter(([first]) => first?.pinned === false).length;
    const rows = things.map((places) => described(places, link));
    return html`<details class="group kind"${things.length <= MOST_ROWS_EXPANDED && html` open`}>
      <summary>${plural(things.length, KIND_LABELS[kind])} ${unpinned > 0 && badge('warning', `${unpinned} not pinned`)}</summary>${shortList(rows, ROWS_SHOWN)}</details>`;
  });
  const none = html`<p class="empty">None was found.</p>`;
  return html`<div class="card" id="behaviour"><h3>Automatic behaviour <span class="quiet">${automatic.length}</span></h3>
    ${automatic.length > 0 ? shortList(automatic, ROWS_SHOWN) : none}
    <h3 class="second">Behaviour on request</h3>${onRequest.length > 0 ? onRequest : none}
    <p class="hint">This list comes from reading the files, and is not a safety score. It misses what code builds at run time, and what prose tells the agent to do.</p></div>`;
}

export function behaviourChangeRows(behaviour: BehaviourChanges, link: FileLink): Html[] {
  // Removed behaviour gets no link, because its line number refers to the previous version.
  const unlinked: FileLink = (path) => html`<span class="path">${path}</span>`;
  return CHANGE_KINDS.flatMap((change) => behaviour[change].map((item) => ({ change, item })))
    .sort((a, b) => rank(a.item) - rank(b.item))
    .map(
      ({ change, item }) =>
        html`${badge(CHANGE_TONES[change], isLostSafeguard(change, item) ? 'removed safeguard' : change)} ${item.automatic && badge('warning', 'automatic')} ${kindLabel(item)}
          ${described([item], change === 'removed' ? unlinked : link)} ${item.was && html`<span class="quiet">was <code>${item.was}</code></span>`}`,
    );
}

export function behaviourChangesCard({ versions, behaviour, files }: ShownChanges, link: FileLink): Html {
  const rows = behaviourChangeRows(behaviour, link);
  const none =
    files.length > 0
      ? `None was found, but ${plural(files.length, 'file')} changed. Read the changes, because an agent follows prose too.`
      : 'None was added, removed or changed.';
  return html`<div class="card" id="update"><h3>Behaviour changed since ${versions.from ?? 'the previous version'} <span class="quiet">${rows.length}</span></h3>
    ${rows.length > 0 ? shortList(rows, ROWS_SHOWN) : html`<p class="empty">${none}</p>`}
    <p class="hint"><a href="#changes">See every change</a></p></div>`;
}
