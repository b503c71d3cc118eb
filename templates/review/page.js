// The page reads without this script. It adds filtering, keys and line numbers, and never turns text into markup.
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const [viewer, filter, kind] = ['viewer', 'filter', 'kind'].map(byId);
const rows = [...document.querySelectorAll('#tree a')];
const folders = [...document.querySelectorAll('#tree details')];
const rowById = new Map(rows.map((row) => [row.hash.slice(1), row]));
const MOST_NUMBERED_LINES = 20000;
let current;
let openBeforeFilter;
let prefersFormatted = false;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Splits a block into one element a line, with masks and hidden characters marked. Done once, when first shown. */
function splitLines(block, classOf = () => '') {
  if (!block || block.classList.contains('split')) return;
  const lines = block.textContent.replace(/\n$/, '').split('\n');
  if (lines.length > MOST_NUMBERED_LINES) return;
  const made = document.createDocumentFragment();
  for (const line of lines) {
    const parts = line.split(/(⟪[^⟪⟫]{1,60}⟫)/);
    const content = element('span', '');
    for (const [at, part] of parts.entries()) content.append(at % 2 ? element('mark', '', part) : part);
    made.append(element('div', `line ${classOf(line)}`, content));
  }
  block.replaceChildren(made);
  block.classList.add('split');
}

function prepare(article) {
  if (article.dataset.ready) return;
  article.dataset.ready = 'yes';
  splitLines(article.querySelector('.source'));
  const lines = article.querySelectorAll('.line');
  for (const remark of [...article.querySelectorAll('.remark')].reverse()) {
    const line = lines[remark.dataset.at - 1];
    const copy = element('div', remark.className, ...remark.cloneNode(true).childNodes);
    copy.querySelector('button')?.remove();
    line?.classList.add('flagged');
    line?.after(copy);
  }
  const template = article.querySelector('template');
  if (template) addFormatted(article, template);
}

function addFormatted(article, template) {
  template.replaceWith(element('div', 'formatted', template.content));
  const toggle = element('button', 'toggle', 'Formatted');
  toggle.addEventListener('click', () => {
    prefersFormatted = !article.classList.contains('as-formatted');
    setFormatted(article, prefersFormatted);
  });
  article.querySelector('header > div').append(toggle);
}

function setFormatted(article, wanted) {
  const toggle = article.querySelector('.toggle');
  toggle?.setAttribute('aria-pressed', wanted);
  article.classList.toggle('as-formatted', wanted && toggle !== null);
}

/** Scrolls one pane and leaves the page where it is. */
function scrollPane(pane, target, centre) {
  const [outer, inner] = [pane.getBoundingClientRect(), target.getBoundingClientRect()];
  if (centre || inner.top < outer.top || inner.bottom > outer.bottom)
    pane.scrollTop += inner.top - outer.top - outer.height / 3;
}

function show(id, lineNumber) {
  const [article, row] = [byId(id), rowById.get(id)];
  current?.classList.remove('shown');
  rowById.get(current?.id)?.removeAttribute('aria-current');
  current = article;
  prepare(article);
  setFormatted(article, prefersFormatted && !lineNumber);
  article.classList.add('shown');
  row.setAttribute('aria-current', 'true');
  for (let folder = row.closest('details'); folder; folder = folder.parentElement.closest('details'))
    folder.open = true;
  scrollPane(byId('tree'), row);
  viewer.scrollTop = 0;
  const line = article.querySelectorAll('.line')[lineNumber - 1];
  if (line) scrollPane(viewer, line, true);
}

function visit(id, lineNumber, fromOutside) {
  if (location.hash !== `#${id}`) history[fromOutside ? 'pushState' : 'replaceState'](null, '', `#${id}`);
  show(id, lineNumber);
  viewer.parentElement.scrollIntoView({ block: 'nearest' });
  if (fromOutside) viewer.focus({ preventScroll: true });
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isFiltered = words.length > 0 || kind.value !== '';
  for (const [id, row] of rowById) {
    const path = byId(id).querySelector('h3').textContent.toLowerCase();
    const isOfKind = kind.value === '' || row.classList.contains(kind.value);
    row.parentElement.toggleAttribute('hidden', !(isOfKind && words.every((word) => path.includes(word))));
  }
  if (isFiltered) openBeforeFilter ??= new Set(folders.filter((folder) => folder.open));
  for (const folder of folders) {
    folder.parentElement.toggleAttribute('hidden', !folder.querySelector('li:not([hidden]) > a'));
    if (openBeforeFilter)
      folder.open = isFiltered || openBeforeFilter.has(folder) || folder.contains(rowById.get(current.id));
  }
  if (!isFiltered) openBeforeFilter = undefined;
  byId('count').textContent = isFiltered ? `${listedRows().length} of ${rows.length} files` : `${rows.length} files`;
}

function listedRows() {
  return rows.filter((row) => !row.parentElement.hidden);
}

function step(by) {
  const listed = listedRows();
  const at = listed.indexOf(rowById.get(current.id));
  const row = listed[at === -1 ? 0 : at + by];
  if (!row) return;
  visit(row.hash.slice(1));
  row.focus({ preventScroll: true });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === kind) return;
  const open = () => listedRows()[0]?.click();
  const inTree = event.target.closest('#tree') ? { ArrowDown: () => step(1), ArrowUp: () => step(-1) } : {};
  const actions =
    event.target === filter
      ? { Enter: open }
      : { ...inTree, j: () => step(1), k: () => step(-1), '/': () => filter.focus() };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

function onClick(event) {
  const target = event.target.closest('a, [data-line]');
  const id = target?.hash?.slice(1) ?? (target && current.id);
  if (!rowById.has(id) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  visit(id, target.dataset.line, !target.closest('#files'));
  if (target.closest('#tree')) target.focus({ preventScroll: true });
}

function followAddress() {
  const id = location.hash.slice(1);
  if (rowById.has(id)) visit(id);
}

function startBrowser() {
  const soul = rows.find((row) => row.querySelector('.name').textContent === 'SOUL.md');
  const first = rows.find((row) => row.querySelector('.dot.error')) ?? soul ?? rows[0];
  show(first.hash.slice(1));
  followAddress();
  addEventListener('hashchange', followAddress);
  document.addEventListener('click', onClick);
  document.addEventListener('keydown', onKey);
  for (const control of [filter, kind]) control.addEventListener('input', applyFilter);
}

function colourPatch(details) {
  const classes = { '+': 'plus', '-': 'minus', '@': 'hunk' };
  if (details.matches('.diff[open]')) splitLines(details.querySelector('.patch'), (line) => classes[line[0]] ?? '');
}

root.classList.add('scripted');
if (viewer) startBrowser();
for (const details of document.querySelectorAll('.diff[open]')) colourPatch(details);
document.addEventListener('toggle', (event) => colourPatch(event.target), true);
byId('theme').addEventListener('click', () => {
  const isDark = root.dataset.theme
    ? root.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
});
