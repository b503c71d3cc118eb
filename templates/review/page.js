// The page reads without this script. It adds filtering, keys and line numbers, and never turns text into markup.
const root = document.documentElement;
const byId = (id) => document.getElementById(id);
const [viewer, filter, kind] = ['viewer', 'filter', 'kind'].map(byId);
const rows = [...document.querySelectorAll('#tree a')];
const folders = [...document.querySelectorAll('#tree details')];
const rowById = new Map(rows.map((row) => [row.hash.slice(1), row]));
const links = [...document.querySelectorAll('a')];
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
  const made = document.createDocumentFragment();
  for (const [index, line] of lines.entries()) {
    const parts = line.split(/(⟪[^⟪⟫]{1,60}⟫)/);
    const content = element('span', '');
    for (const [at, part] of parts.entries()) content.append(at % 2 ? element('mark', '', part) : part);
    const row = made.appendChild(element('div', `line ${classOf(line)}`, content));
    if (block.dataset.from) row.dataset.number = Number(block.dataset.from) + index;
  }
  block.replaceChildren(made);
  block.classList.add('split');
}

/** A very long line may be shown in several pieces. */
function piecesOf(article, number) {
  return [...article.querySelectorAll(`.line[data-number="${Number(number)}"]`)];
}

function placeRemark(article, remark) {
  const { at, column } = remark.dataset;
  const pieces = piecesOf(article, at);
  const startOf = (piece) => (piece.previousSibling ? 1 : Number(piece.parentElement.dataset.column));
  const line = pieces.findLast((piece) => startOf(piece) <= Number(column)) ?? pieces[0];
  const copy = element('div', remark.className, ...remark.cloneNode(true).childNodes);
  copy.querySelector('button')?.remove();
  line?.classList.add('flagged');
  line?.after(copy);
}

/** Marks the words that a finding points at, which may run over several lines. */
function markWords(article, quote) {
  for (const [index, words] of quote.textContent.split('\n').entries()) {
    const nodes = piecesOf(article, Number(quote.value) + index).flatMap((line) => [...line.firstChild.childNodes]);
    for (const wanted of words.split(/⟪[^⟪⟫]{1,60}⟫/).filter((part) => part.trim())) {
      const node = nodes.find(({ data }) => data?.includes(wanted));
      const found = node?.splitText(node.data.indexOf(wanted));
      found?.splitText(wanted.length);
      found?.replaceWith(element('mark', 'words', wanted));
    }
  }
}

function prepare(article) {
  if (article.dataset.ready) return;
  article.dataset.ready = 'yes';
  for (const block of article.querySelectorAll('.source')) splitLines(block);
  for (const quote of article.querySelectorAll('data')) markWords(article, quote);
  for (const remark of [...article.querySelectorAll('.remark')].reverse()) placeRemark(article, remark);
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

function unfold(target) {
  for (let folder = target.closest('details'); folder; folder = folder.parentElement.closest('details'))
    folder.open = true;
}

function show(id, lineNumber) {
  const [article, row] = [byId(id), rowById.get(id)];
  current?.classList.remove('shown');
  current?.querySelector('.sought')?.classList.remove('sought');
  rowById.get(current?.id)?.removeAttribute('aria-current');
  current = article;
  prepare(article);
  setFormatted(article, prefersFormatted && !lineNumber);
  article.classList.add('shown');
  row.setAttribute('aria-current', 'true');
  unfold(row);
  scrollPane(byId('tree'), row);
  viewer.scrollTop = 0;
  const pieces = piecesOf(article, lineNumber);
  const line = pieces.find((piece) => piece.classList.contains('flagged')) ?? pieces[0];
  if (!line) return;
  line.classList.add('sought');
  // In a line that is taller than the pane, the finding's own words come into view.
  const marks = line.offsetHeight > viewer.offsetHeight / 2 ? line.querySelectorAll('mark') : [];
  scrollPane(viewer, marks[marks.length - 1] ?? line, true);
}

function visit(id, lineNumber, fromOutside) {
  history[fromOutside ? 'pushState' : 'replaceState'](null, '', lineNumber ? `#${id}:${lineNumber}` : `#${id}`);
  history.scrollRestoration = 'manual';
  show(id, lineNumber);
  viewer.parentElement.scrollIntoView({ block: 'nearest' });
  if (fromOutside) viewer.focus({ preventScroll: true });
}

/** Keeps, in the entry that is being left, the link that was followed and where it stood on the screen. */
function remember(link) {
  history.scrollRestoration = 'manual';
  history.replaceState({ link: links.indexOf(link), top: link.getBoundingClientRect().top, scroll: scrollY }, '');
}

/** After Back, Forward or Reload: returns to the link that was followed from here, or else goes to the address. */
function restore() {
  const [id, lineNumber] = location.hash.slice(1).split(':');
  if (rowById.has(id)) show(id, lineNumber);
  const link = links[history.state?.link];
  const target = link ?? (rowById.has(id) ? viewer : byId(id));
  if (!target) return;
  unfold(target);
  if (link) {
    scrollTo(0, history.state.scroll);
    scrollBy(0, link.getBoundingClientRect().top - history.state.top);
  } else if (target === viewer) viewer.parentElement.scrollIntoView({ block: 'nearest' });
  else {
    target.tabIndex = -1;
    target.scrollIntoView();
  }
  target.focus({ preventScroll: true });
}

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isFiltered = words.length > 0 || kind.value !== '';
  for (const [id, row] of rowById) {
    const names = `${byId(id).querySelector('h3').textContent} ${row.dataset.skill}`.toLowerCase();
    const isOfKind = kind.value === '' || row.classList.contains(kind.value);
    row.parentElement.toggleAttribute('hidden', !(isOfKind && words.every((word) => names.includes(word))));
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
  const isNamed = (row) => row.dataset.skill === filter.value.trim() && row.textContent.startsWith('SKILL.md');
  const open = () => (listedRows().find(isNamed) ?? listedRows()[0])?.click();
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
  if (!target || event.ctrlKey || event.metaKey) return;
  const fromOutside = !target.closest('#files');
  const id = target.hash?.slice(1) ?? current.id;
  event.preventDefault();
  if (fromOutside) remember(target);
  if (rowById.has(id)) visit(id, target.dataset.line, fromOutside);
  else {
    history.pushState(null, '', target.hash);
    restore();
  }
  if (target.closest('#tree')) target.focus({ preventScroll: true });
}

function startBrowser() {
  const soul = rows.find((row) => row.querySelector('.name').textContent === 'SOUL.md');
  const first = rows.find((row) => row.querySelector('.dot.error')) ?? soul ?? rows[0];
  show(first.hash.slice(1));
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
restore();
addEventListener('popstate', restore);
document.addEventListener('click', onClick);
document.addEventListener('toggle', (event) => colourPatch(event.target), true);
byId('theme').addEventListener('click', () => {
  const isDark = root.dataset.theme
    ? root.dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  root.dataset.theme = isDark ? 'light' : 'dark';
});
