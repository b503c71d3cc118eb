// The review page can be read without this script. The script adds filtering, keyboard shortcuts, history and line
// numbers. It never parses a pack's text as HTML.
import { byId, unfold } from './elements.js';
import { clearFilter, filterBox, kindBox, listedRows, rowById, rows, startFilter } from './filter.js';
import { addEntry, startHistory } from './history.js';
import { colourPatch } from './lines.js';
import { startTheme } from './theme.js';
import { show, shownFile, viewer } from './viewer.js';

/**
 * Whether a key press made the last history entry. Consecutive presses share one entry, so that Back skips them all.
 */
let isStepping = false;

function openFile(id, lineNumber) {
  if (!listedRows().includes(rowById.get(id))) clearFilter();
  show(id, lineNumber);
  viewer.parentElement.scrollIntoView({ block: 'nearest' });
}

/** Goes to a file's line, such as `#f12:40`, or to the element with that id. */
function goTo(address) {
  const [id, lineNumber] = address.slice(1).split(':');
  const target = rowById.has(id) ? viewer : byId(id);
  if (!target) return;
  if (target === viewer) openFile(id, lineNumber);
  else {
    unfold(target);
    target.tabIndex = -1;
    target.scrollIntoView();
  }
  target.focus({ preventScroll: true });
}

function step(by) {
  const listed = listedRows();
  const at = listed.indexOf(rowById.get(shownFile().id));
  const row = listed[at === -1 ? 0 : at + by];
  if (!row) return;
  addEntry(row.hash, { replace: isStepping });
  isStepping = true;
  openFile(row.hash.slice(1));
  row.focus({ preventScroll: true });
}

function openBestMatch() {
  const isNamed = (row) => row.dataset.skill === filterBox.value.trim() && row.textContent.startsWith('SKILL.md');
  (listedRows().find(isNamed) ?? listedRows()[0])?.click();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === kindBox) return;
  const inTree = event.target.closest('#tree') ? { ArrowDown: () => step(1), ArrowUp: () => step(-1) } : {};
  const actions =
    event.target === filterBox
      ? { Enter: openBestMatch }
      : { ...inTree, j: () => step(1), k: () => step(-1), '/': () => filterBox.focus() };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

function follow(link) {
  const { line } = link.dataset;
  const address = `${link.hash ?? `#${shownFile().id}`}${line ? `:${line}` : ''}`;
  // Safari does not focus what is clicked, and Back returns to what had the focus.
  link.focus({ preventScroll: true });
  addEntry(address, { replace: address === location.hash && link.closest('#tree') !== null });
  isStepping = false;
  goTo(address);
  if (link.closest('#tree')) link.focus({ preventScroll: true });
}

/** Where the browser refuses the clipboard, the line is left selected. */
async function copyCommand(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = 'Copied';
  } catch {
    button.textContent = 'Selected';
  }
}

function onClick(event) {
  if (event.target.matches('.copy')) copyCommand(event.target);
  const link = event.target.closest('a, [data-line]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link);
}

function startFileBrowser() {
  const soul = rows.find((row) => row.querySelector('.name').textContent === 'SOUL.md');
  const first = rows.find((row) => row.querySelector('.dot.error')) ?? soul ?? rows[0];
  show(first.hash.slice(1));
  startFilter();
  document.addEventListener('keydown', onKey);
}

document.documentElement.classList.add('scripted');
startTheme();
if (viewer) startFileBrowser();
for (const details of document.querySelectorAll('.diff[open]')) colourPatch(details);
startHistory(goTo);
addEventListener('popstate', () => {
  isStepping = false;
});
document.addEventListener('click', onClick);
document.addEventListener('toggle', (event) => colourPatch(event.target), true);
