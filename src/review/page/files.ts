import markdownIt from 'markdown-it';
import { readFrontMatter } from '../../core/front-matter.js';
import { groupBy } from '../../core/groups.js';
import { baseName } from '../../core/paths.js';
import { byteSize, plural } from '../../core/text.js';
import type { NoPatch } from '../../scrub/masked-diff.js';
import { redactor } from '../../scrub/redactor.js';
import type { Review, ReviewedFile } from '../gather.js';
import type { Withheld } from '../previews.js';
import type { ShownChanges, ShownDiff } from '../since.js';
import { findingsInFile, type ListedFinding } from './findings.js';
import { badge, type FileLink, facts, Html, html, revealed, shortList } from './html.js';

const WITHHELD: Readonly<Record<Withheld, string>> = {
  private: 'Not shown: a file of this name holds credentials or private state.',
  unsure: 'Not shown: it may hold a secret that cannot be masked with certainty.',
  media:
    'Not shown: the scrub reads the metadata of media, not its pixels or sound, so look at it yourself after unpacking.',
  container: 'Not shown: it is a container of other files. A finding says so if the scrub could not read them all.',
  binary: 'Not shown: it is binary. The scrub searched it for strings.',
  'too large': 'Not shown: it is too large for this page. The scrub read all of it.',
  'page full': 'Not shown: this page holds no more previews. The scrub read all of it.',
};
/** A larger tree starts with its folders closed, but for those that lead to a finding. */
const SMALL_TREE = 60;

interface Entry extends ReviewedFile {
  index: number;
  remarks: ListedFinding[];
  change: string | undefined;
}

export function filesSection({ files, since }: Review, remarks: readonly ListedFinding[]): Html {
  const findingsByPath = groupBy(remarks, ({ path }) => path);
  const changes = new Map(since?.files.map(({ path, change }) => [path, change]));
  const entries = files.map((file, index) => ({
    ...file,
    index,
    remarks: findingsByPath.get(file.path) ?? [],
    change: changes.get(file.path),
  }));
  const format = markdownFormatter();
  return html`<section id="files"><h2>Files</h2>
    <div class="card browser">
      <nav class="side" aria-label="Files">
        <div class="tools">
          <input id="filter" type="search" placeholder="Filter by path   /" aria-label="Filter by path" autocomplete="off">
          <select id="kind" aria-label="Show only"><option value="">All</option><option value="flagged">Findings</option>
            ${since && html`<option value="changed">Changed</option>`}<option value="script">Scripts</option><option value="withheld">Not shown</option></select>
        </div>
        <div id="tree">${tree(entries, 0, entries.length <= SMALL_TREE)}</div>
        <p class="foot"><span id="count" role="status">${plural(files.length, 'file')}</span><span class="keys"><kbd>j</kbd> <kbd>k</kbd> next, previous</span></p>
      </nav>
      <div id="viewer" tabindex="0" role="region" aria-label="Preview">${entries.map((entry) => preview(entry, format))}</div>
    </div>
  </section>`;
}

/** The entries of one folder, whose names start at `offset` in their paths. */
function tree(entries: readonly Entry[], offset: number, isSmall: boolean): Html {
  const byFolder = groupBy(entries, ({ path }) => path.slice(offset, Math.max(offset, path.indexOf('/', offset) + 1)));
  const folders = [...byFolder].filter(([name]) => name !== '');
  const folder = ([name, inside]: [string, Entry[]]): Html => {
    const worst = ['error', 'warning'].find((level) => inside.some(({ remarks }) => remarks[0]?.level === level));
    const isOpen = isSmall || worst === 'error' || (folders.length <= 2 && offset === 0);
    return html`<li><details${isOpen && html` open`}><summary><span class="name">${name}</span>${worst && dot(worst)}<span class="size">${inside.length}</span></summary>${tree(inside, offset + name.length, isSmall)}</details></li>`;
  };
  return html`<ul>${byFolder.get('')?.map(treeRow)}${folders.map(folder)}</ul>`;
}

function dot(level: string): Html {
  return html`<span class="dot ${level}" role="img" aria-label="${level}"></span>`;
}

function treeRow({ index, path, size, executable, remarks, change, preview }: Entry): Html {
  const kinds = [
    remarks.length > 0 && 'flagged',
    change && 'changed',
    executable && 'script',
    'withheld' in preview && 'withheld',
  ];
  const changeMark =
    change &&
    html`<span class="mark ${change}" role="img" aria-label="${change}">${change === 'added' ? '+' : '±'}</span>`;
  return html`<li><a href="#f${index}" class="${kinds.filter(Boolean).join(' ')}"><span class="name">${baseName(path)}</span>${changeMark}${remarks[0] && dot(remarks[0].level)}<span class="size">${byteSize(size)}</span></a></li>`;
}

function preview(entry: Entry, format: (path: string, text: string) => Html | undefined): Html {
  const { index, path, size, sha256, executable, remarks, change, preview: shown } = entry;
  const formatted = 'text' in shown ? format(path, shown.text) : undefined;
  const content =
    'withheld' in shown
      ? html`<p class="empty">${WITHHELD[shown.withheld]}</p>`
      : html`<pre class="source">\n${shown.text}</pre>${formatted && html`<template>${formatted}</template>`}
          ${shown.isCut && html`<p class="empty">The preview ends here, but the file goes on. The scrub read all of it.</p>`}`;
  return html`<article id="f${index}"><header><div><h3>${path}</h3> ${executable && badge('warning', 'executable')} ${change && badge('note', change)}</div>
    ${facts({ Size: size < 1024 ? plural(size, 'byte') : `${byteSize(size)} (${plural(size, 'byte')})`, sha256: html`<code>${sha256}</code>` })}</header>
    ${findingsInFile(remarks)}${size === 0 ? html`<p class="empty">The file is empty.</p>` : content}</article>`;
}

const LONGEST_TEXT = 100_000;
const PAGE_BUDGET = 2_000_000;

function inertMarkdown(): ReturnType<typeof markdownIt> {
  // Link definitions stay visible, as they are a place to hide words; an entity stays as typed, as it can spell anything.
  const parser = markdownIt({ html: false }).disable(['reference', 'entity', 'image']);
  parser.validateLink = () => true;
  parser.normalizeLink = parser.normalizeLinkText = (url) => url;
  const { rules } = parser.renderer;
  rules.link_open = () => '<u>';
  rules.link_close = (tokens, index) => {
    let opening = index;
    while (opening > 0 && tokens[opening]?.type !== 'link_open') opening--;
    const link = tokens[opening];
    const target = link?.markup === 'autolink' ? '' : [link?.attrGet('href'), link?.attrGet('title')].join(' ').trim();
    return html`</u>${target && html` <small>(${target})</small>`}`.markup;
  };
  // No attribute is taken from the text, and the page's policy would refuse a table's inline styles.
  parser.renderer.renderAttrs = () => '';
  return parser;
}

/** Formats Markdown previews until the page's budget is used. Nothing in the result loads, runs or links. */
function markdownFormatter(): (path: string, text: string) => Html | undefined {
  const parser = inertMarkdown();
  let room = PAGE_BUDGET;
  return (path, text) => {
    if (!/\.(?:md|markdown)$/i.test(path) || text.length > Math.min(room, LONGEST_TEXT)) return undefined;
    room -= text.length;
    const { body, bodyOffset } = readFrontMatter(text);
    const markup = parser.render(revealed(body));
    // Taking out emphasis marks or backslashes can join the halves of a secret.
    const maskedCount = (shown: string): number =>
      redactor().mask(shown).split('***').length - shown.split('***').length;
    if (maskedCount(markup.replace(/<[^>]*>/g, '').replaceAll('&quot;', '"')) > maskedCount(body)) return undefined;
    return html`${bodyOffset > 0 && html`<pre class="front">${text.slice(0, bodyOffset)}</pre>`}${new Html(markup)}`;
  };
}

const NO_PATCH: Readonly<Record<NoPatch, string>> = {
  binary: 'Not compared: it is not UTF-8 text.',
  'too large': 'Not compared: it is too large for this page.',
  private: 'Not compared: it may hold a secret that cannot be masked with certainty.',
  'line endings only': 'Only its line endings changed.',
  'masked values only': 'Only masked values changed.',
};
const TONES = { added: 'good', removed: 'error', changed: 'note' } as const;
const FEW_FILES = 4;

export function changesSection(
  { versions, summary, suggestedBump, bumpReasons, files }: ShownChanges,
  link: FileLink,
): Html {
  const reasons = bumpReasons.length > 0 ? `, as ${bumpReasons.join(' and ')}` : '';
  const lines = summary.length > 0 ? summary : ['Nothing changed.'];
  return html`<section id="changes"><h2>Changes since ${versions.from ?? 'the previous version'}</h2>
    <div class="card">${shortList(
      lines.map((line) => html`${line}`),
      12,
    )}
      ${suggestedBump !== 'none' && html`<p class="hint">These suggest a <strong>${suggestedBump}</strong> release${reasons}.</p>`}</div>
    ${shortList(
      files.map((file) => fileDiff(file, link, files.length <= FEW_FILES)),
      30,
      'bare',
    )}
  </section>`;
}

function fileDiff({ path, change, mode, patch, noPatch, isCut }: ShownDiff, link: FileLink, isOpen: boolean): Html {
  const count = (mark: RegExp): number => patch?.match(mark)?.length ?? 0;
  const counts =
    patch &&
    !isCut &&
    html`<span class="size"><span class="added">+${count(/^\+/gm)}</span> <span class="removed">−${count(/^-/gm)}</span></span>`;
  const note = noPatch ? NO_PATCH[noPatch] : isCut && 'The diff goes on; pack diff prints all of it.';
  return html`<details class="card group diff"${isOpen && html` open`}>
    <summary>${badge(TONES[change], change)} <span class="path">${path}</span>${mode && badge('warning', `mode ${mode}`)}${counts}</summary>
    ${patch && html`<pre class="patch">${patch}</pre>`}
    ${(note || change !== 'removed') && html`<p class="hint">${note} ${change !== 'removed' && link(path, { label: 'Open the file' })}</p>`}
  </details>`;
}
