import type { NoPatch } from '../../scrub/masked-diff.js';
import type { ReviewedFile } from '../gather.js';
import type { ShownChanges, ShownDiff } from '../since.js';
import { programBadge } from './files.js';
import { badge, CHANGE_TONES, type Html, html, listCard, shortList } from './html.js';
import type { FileLink } from './places.js';

const NO_PATCH: Readonly<Record<NoPatch, string>> = {
  binary: 'Not compared: it is not UTF-8 text.',
  'too large': 'Not compared: it is too large for this page.',
  private: 'Not compared: it may hold a secret that cannot be masked with certainty.',
  'line endings only': 'Only its line endings changed.',
  'masked values only': 'Only masked values changed.',
};
const FEW_FILES = 4;

/** The section that shows what changed since the previous version: a summary, then a diff of each file. */
export function changesSection(
  { versions, summary, suggestedBump, bumpReasons, skills, files }: ShownChanges,
  current: readonly ReviewedFile[],
  link: FileLink,
): Html {
  const reasons = bumpReasons.length > 0 ? `, as ${bumpReasons.join(' and ')}` : '';
  const lines = summary.length > 0 ? summary : ['Nothing changed.'];
  const byPath = new Map(current.map((file) => [file.path, file]));
  const skillRows = skills.map(
    ({ name, change }) => html`${badge(CHANGE_TONES[change], change)} ${link(`skills/${name}`, { label: name })}`,
  );
  return html`<section id="changes"><h2>Changes since ${versions.from ?? 'the previous version'}</h2>
    <div class="card">${shortList(
      lines.map((line) => html`${line}`),
      12,
    )}
      ${suggestedBump !== 'none' && html`<p class="hint">These suggest a <strong>${suggestedBump}</strong> release${reasons}.</p>`}</div>
    ${listCard('Skills', skillRows, 12)}
    ${shortList(
      files.map((file) => fileDiff(file, byPath.get(file.path), link, files.length <= FEW_FILES)),
      30,
      'bare',
    )}
  </section>`;
}

export function fileDiff(diff: ShownDiff, file: ReviewedFile | undefined, link: FileLink, isOpen: boolean): Html {
  const { path, change, mode, patch, noPatch, isCut } = diff;
  const count = (mark: RegExp): number => patch?.match(mark)?.length ?? 0;
  const counts =
    patch &&
    !isCut &&
    html`<span class="size"><span class="added">+${count(/^\+/gm)}</span> <span class="removed">−${count(/^-/gm)}</span></span>`;
  const note = noPatch ? NO_PATCH[noPatch] : isCut && 'This diff is shortened. Run pack diff to see all of it.';
  return html`<details class="card group diff"${isOpen && html` open`}>
    <summary>${badge(CHANGE_TONES[change], change)} <span class="path">${path}</span>${file && programBadge(file)}${mode && badge('warning', `mode ${mode}`)}${counts}</summary>
    ${patch && html`<pre class="patch">${patch}</pre>`}
    ${(note || change !== 'removed') && html`<p class="hint">${note} ${change !== 'removed' && link(path, { label: 'Open the file' })}</p>`}
  </details>`;
}
