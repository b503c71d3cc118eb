import type { Component } from '../../license/component.js';
import { licenseLabel, pinLabel, stateLabel } from '../../license/documents/wording.js';
import type { Review } from '../gather.js';
import { badge, facts, type Html, html, shortList } from './html.js';
import type { FileLink } from './links.js';

const VERDICTS = { ok: ['good', 'allowed'], warning: ['warning', 'warning'], error: ['error', 'blocks'] } as const;
const FEW_COMPONENTS = 6;

export function licensesSection({ components, result }: Review, link: FileLink): Html {
  const ordered = ['error', 'warning', 'ok'].flatMap((wanted) =>
    components.filter(({ verdict }) => verdict === wanted),
  );
  const isOpen = ({ verdict }: Component): boolean => verdict === 'error' || components.length <= FEW_COMPONENTS;
  const isUnproven = components.some(({ pin }) => pin) && !result.basis.includes('upstream');
  return html`<section id="licences"><h2>Licences and provenance</h2>
    ${shortList(
      ordered.map((component) => componentCard(component, link, isOpen(component))),
      20,
      'bare',
    )}
    ${isUnproven && html`<p class="quiet">Sources and pins are as the archive records them. <code>--upstream</code> compares the files with those sources.</p>`}
  </section>`;
}

function componentCard(component: Component, link: FileLink, isOpen: boolean): Html {
  const { path, license, declared, licenseFiles, source, obligations } = component;
  const [tone, verdict] = VERDICTS[component.verdict];
  const passages = (texts: readonly string[]): Html[] | false =>
    texts.length > 0 && texts.map((text) => html`<q class="block">${text}</q>`);
  const details = facts({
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
    <summary>${badge(tone, verdict)} <strong>${licenseLabel(component)}</strong> <span class="path">${path === '.' ? 'the pack itself' : path}</span></summary>
    ${details}</details>`;
}
