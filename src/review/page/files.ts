import { isMarkdown } from '../../core/file-roles.js';
import { groupBy } from '../../core/groups.js';
import { baseName, lineage } from '../../core/paths.js';
import { byteSize, plural } from '../../core/text.js';
import type { Review, ReviewedFile } from '../gather.js';
import { needsNarrowMasks } from '../masks.js';
import type { Excerpt, ShownText } from '../preview-text.js';
import { type Preview, type Withheld, withRepeats } from '../previews.js';
import { findingsInFile, type ListedFinding, toneOf } from './findings.js';
import { badge, facts, Html, html } from './html.js';
import { previewIndexes, skillLookup } from './places.js';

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
const WIDE_MASKS =
  'A mask here may hide a whole phrase or address. Once the blocking findings are fixed or approved, make this page again and read what was hidden.';
/** In a tree with more files than this, folders start closed unless they contain an error or a question. */
const SMALL_TREE = 60;

type Level = ListedFinding['level'];

interface Entry extends ReviewedFile {
  index: number;
  /** The file's findings, and those of any folder whose links open this file (see `previewIndexes`). */
  remarks: ListedFinding[];
  skill: string | undefined;
  change: string | undefined;
}

/** The file browser: a tree of all files beside the preview of each. */
export function filesSection({ files, since, skills, result }: Review, listed: readonly ListedFinding[]): Html {
  const remarks = listed.flatMap(withRepeats);
  const indexes = previewIndexes(files);
  const findingsByFile = groupBy(remarks, ({ path }) => indexes.get(path));
  const skillOf = skillLookup(skills);
  const changes = new Map(since?.files.map(({ path, change }) => [path, change]));
  const entries = files.map((file, index) => ({
    ...file,
    index,
    remarks: findingsByFile.get(index) ?? [],
    skill: skillOf(file.path)?.name,
    change: changes.get(file.path),
  }));
  return html`<section id="files"><h2>Files</h2>
    ${!needsNarrowMasks(result) && html`<p class="quiet">${WIDE_MASKS}</p>`}
    <div class="card browser">
      <nav class="side" aria-label="Files">
        <div class="tools">
          <input id="filter" type="search" placeholder="Path or skill   /" aria-label="Filter by path or skill name" autocomplete="off">
          <select id="kind" aria-label="Show only" autocomplete="off"><option value="">All</option><option value="flagged">Findings</option>
            ${since && html`<option value="changed">Changed</option>`}<option value="script">Scripts</option><option value="withheld">Not shown</option></select>
        </div>
        <p id="no-match" class="empty" hidden><span></span> <button id="clear" type="button">Show all files</button></p>
        <div id="tree">${tree(entries, '', entries.length <= SMALL_TREE, worstLevels(remarks))}</div>
        <p class="foot"><span id="count" role="status">${plural(files.length, 'file')}</span><span class="keys"><kbd>j</kbd> <kbd>k</kbd> next, previous</span></p>
      </nav>
      <div id="viewer" tabindex="0" role="region" aria-label="Preview">${entries.map(preview)}</div>
    </div>
  </section>`;
}

/** The most severe level of finding at each path. A finding that needs attention also marks the folders above it. */
function worstLevels(remarks: readonly ListedFinding[]): Map<string, Level> {
  const marks = remarks.flatMap(({ path, level }) =>
    (['error', 'question', 'pending', 'warning'].includes(level) ? lineage(path) : [path]).map(
      (place) => [place, level] as const,
    ),
  );
  return new Map(marks.reverse());
}

/** The entries of the folder whose path, with its final slash, is `prefix`. */
function tree(entries: readonly Entry[], prefix: string, isSmall: boolean, levels: Map<string, Level>): Html {
  const offset = prefix.length;
  const byFolder = groupBy(entries, ({ path }) => path.slice(offset, Math.max(offset, path.indexOf('/', offset) + 1)));
  const folders = [...byFolder].filter(([name]) => name !== '');
  const folder = ([name, inside]: [string, Entry[]]): Html => {
    const worst = levels.get(prefix + name.slice(0, -1));
    const isOpen = isSmall || worst === 'error' || worst === 'question' || (folders.length <= 2 && offset === 0);
    return html`<li><details${isOpen && html` open`}><summary><span class="name">${name}</span>${worst && dot(worst)}<span class="size">${inside.length}</span></summary>${tree(inside, prefix + name, isSmall, levels)}</details></li>`;
  };
  return html`<ul>${byFolder.get('')?.map((entry) => treeRow(entry, levels.get(entry.path)))}${folders.map(folder)}</ul>`;
}

function dot(level: Level): Html {
  return html`<span class="dot ${toneOf(level)}" role="img" aria-label="${level}"></span>`;
}

function treeRow(
  { index, path, size, script, skill, remarks, change, preview }: Entry,
  worst: Level | undefined,
): Html {
  const kinds = [
    remarks.length > 0 && 'flagged',
    change && 'changed',
    script && 'script',
    'withheld' in preview && 'withheld',
  ];
  const changeMark =
    change &&
    html`<span class="mark ${change}" role="img" aria-label="${change}">${change === 'added' ? '+' : '±'}</span>`;
  return html`<li><a href="#f${index}" class="${kinds.filter(Boolean).join(' ')}" data-skill="${skill}"><span class="name">${baseName(path)}</span>${changeMark}${worst && dot(worst)}<span class="size">${byteSize(size)}</span></a></li>`;
}

export function programBadge({ executable, script }: ReviewedFile): Html | false {
  return executable ? badge('warning', 'executable') : script && badge('warning', 'script');
}

/** An empty element that the page's script fills with formatted Markdown. It carries the length of the front matter. */
function formatting(path: string, { parts: [first, ...rest], frontMatterLines }: ShownText): Html | false {
  if (!isMarkdown(path)) return false;
  if (first?.line !== 1 || rest.length > 0)
    return html`<p class="gap">There is no formatted view, because only parts of this file are shown.</p>`;
  return html`<div class="formatted" data-front-lines="${frontMatterLines}"></div>`;
}

function contentOf(path: string, shown: Preview): Html {
  if ('withheld' in shown) return html`<p class="empty">${WITHHELD[shown.withheld]}</p>`;
  const { parts, quotes, isCut } = shown;
  const part = ({ line, column, markup }: Excerpt): Html =>
    html`${(line > 1 || column > 1) && html`<p class="gap">Text is left out here. It goes on ${column > 1 ? 'within' : 'at'} line ${line}.</p>`}<pre class="source" data-from="${line}" data-column="${column}">\n${new Html([markup])}</pre>`;
  return html`${formatting(path, shown)}${parts.map(part)}${quotes.map(({ line, markup }) => html`<data hidden value="${line}">${new Html([markup])}</data>`)}
    ${isCut && html`<p class="empty">The preview ends here, but the file goes on. The scrub read all of it.</p>`}`;
}

function preview(entry: Entry): Html {
  const { index, path, size, sha256, remarks, change, preview: shown } = entry;
  return html`<article id="f${index}"><header><div><h3>${path}</h3> ${programBadge(entry)} ${change && badge('note', change)}</div>
    ${facts({ Size: size < 1024 ? plural(size, 'byte') : `${byteSize(size)} (${plural(size, 'byte')})`, sha256: html`<code>${sha256}</code>` })}</header>
    ${findingsInFile(path, remarks)}${size === 0 ? html`<p class="empty">The file is empty.</p>` : contentOf(path, shown)}</article>`;
}
