import { groupBy } from '../../core/groups.js';
import { type Component, holderLabel, licenseLabel, pinLabel, stateLabel } from '../../license/component.js';
import { NOT_COMPARED } from '../../license/provenance-files.js';
import type { Review } from '../gather.js';
import { findingLink, findingRow, type ListedFinding } from './findings.js';
import { badge, facts, type Html, html, listCard, shortList } from './html.js';
import { type FileLink, ownerLookup } from './places.js';

const VERDICTS = { ok: ['good', 'allowed'], warning: ['warning', 'warning'], error: ['error', 'blocks'] } as const;
const FEW_COMPONENTS = 6;
const REASONS_SHOWN = 3;

/** A component is the pack's root, or a folder or file that has licence terms of its own. */
export interface JudgedComponent extends Component {
  /** The findings that led to its verdict, with the most severe first. */
  reasons: ListedFinding[];
}

/** Pairs each component with its findings. Components with errors come first, then those with warnings. */
export function withReasons(components: readonly Component[], remarks: readonly ListedFinding[]): JudgedComponent[] {
  const componentsAt = groupBy(
    components.flatMap((component) =>
      [...new Set([component.path, ...component.licenseFiles])].map((path) => ({ path, component })),
    ),
    ({ path }) => (path === '.' ? '' : path),
  );
  const ownersOf = ownerLookup(componentsAt);
  const reasons = new Map(components.map((component) => [component, [] as ListedFinding[]]));
  for (const remark of remarks.filter(isAboutTerms))
    for (const { component } of ownersOf(remark.path) ?? []) reasons.get(component)?.push(remark);
  return ['error', 'warning', 'ok']
    .flatMap((wanted) => components.filter(({ verdict }) => verdict === wanted))
    .map((component) => ({ ...component, reasons: component.verdict === 'ok' ? [] : (reasons.get(component) ?? []) }));
}

function isAboutTerms({ code, severity }: ListedFinding): boolean {
  return severity !== 'note' && /^(license|provenance)\//.test(code);
}

/** A licence is shown as accepted once all of its findings are waived or approved. */
function verdictBadge({ verdict, reasons }: JudgedComponent): Html {
  const isAccepted = reasons.length > 0 && reasons.every(({ reason }) => reason !== undefined);
  const [tone, label] = isAccepted ? (['waived', 'accepted'] as const) : VERDICTS[verdict];
  return badge(tone, label);
}

function reasonList({ reasons }: JudgedComponent, link: FileLink): Html | false {
  const rows = reasons.map((remark) => findingRow(remark, link));
  return rows.length > 0 && shortList(rows, REASONS_SHOWN, 'bare');
}

/** A card that lists the components other than the pack's root, each with its licence and verdict. */
export function thirdPartyCard({ result }: Review, components: readonly JudgedComponent[], link: FileLink): Html {
  const [onTrust, notCompared] = [new Set(result.takenOnTrust), new Set(result.notCompared)];
  const separate = components.filter(({ kind }) => kind !== 'root');
  const rows = separate.map((component) => {
    const { path, source, reasons } = component;
    const notes = [
      source ?? holderLabel(component),
      onTrust.has(path) && "said to be upstream's, so not scrubbed for private details",
      notCompared.has(path) && NOT_COMPARED,
    ];
    return html`${verdictBadge(component)} <strong>${licenseLabel(component)}</strong> ${reasons[0] ? findingLink(reasons[0], link, path) : link(path)}
      <span class="block quiet">${notes.filter(Boolean).join('; ')}</span>${reasonList(component, link)}`;
  });
  const title = 'Third-party or separately licensed';
  return (
    listCard(title, rows) ||
    html`<div class="card"><h3>${title}</h3><p class="empty">No part has a source or a licence of its own.</p></div>`
  );
}

/** The section with a card for each separately licensed part of the pack. */
export function licensesSection({ result }: Review, components: readonly JudgedComponent[], link: FileLink): Html {
  const isOpen = ({ verdict }: Component): boolean => verdict === 'error' || components.length <= FEW_COMPONENTS;
  const cards = components.map((component) => componentCard(component, link, isOpen(component)));
  const isUnproven = components.some(({ pin }) => pin) && !result.basis.includes('upstream');
  return html`<section id="licences"><h2>Licences and provenance</h2>${shortList(cards, 20, 'bare')}
    ${isUnproven && html`<p class="quiet">Sources and pins are as the archive records them. <code>--upstream</code> compares the files with those sources.</p>`}
  </section>`;
}

function componentCard(component: JudgedComponent, link: FileLink, isOpen: boolean): Html {
  const { path, license, declared, licenseFiles, source, obligations } = component;
  const passages = (texts: readonly string[]): Html[] | false =>
    texts.length > 0 && texts.map((text) => html`<q class="block">${text}</q>`);
  const details = facts({
    Why: reasonList(component, link),
    Copyright: component.copyright,
    'Read from': licenseFiles.length > 0 && licenseFiles.map((file, index) => html`${index > 0 && ', '}${link(file)}`),
    Declared: declared !== license && declared,
    'Words added': passages(component.added),
    'Words removed': passages(component.removed),
    Source: source && html`<span class="path">${source}</span>`,
    Pin: pinLabel(component) && html`<code>${pinLabel(component)}</code>`,
    State: stateLabel(component),
    Obligations: obligations.join('; '),
  });
  return html`<details class="card group"${isOpen && html` open`}>
    <summary>${verdictBadge(component)} <strong>${licenseLabel(component)}</strong> <span class="path">${path === '.' ? 'the pack itself' : path}</span></summary>
    ${details}</details>`;
}
