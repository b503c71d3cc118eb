import { byId } from './elements.js';

export const [filterBox, kindBox] = ['filter', 'kind'].map(byId);
export const rows = [...document.querySelectorAll('#tree a')];
export const rowById = new Map(rows.map((row) => [row.hash.slice(1), row]));
const folders = [...document.querySelectorAll('#tree details')];
let openBeforeFilter;

export function listedRows() {
  return rows.filter((row) => !row.parentElement.hidden);
}

function matches(row, words) {
  if (kindBox.value !== '' && !row.classList.contains(kindBox.value)) return false;
  const names = `${byId(row.hash.slice(1)).querySelector('h3').textContent} ${row.dataset.skill}`.toLowerCase();
  return words.every((word) => names.includes(word));
}

/** Filtering opens every folder. Clearing the filter restores them, but keeps the folders of the shown file open. */
function updateFolders(isFiltered) {
  const shown = document.querySelector('#tree [aria-current]');
  if (isFiltered) openBeforeFilter ??= new Set(folders.filter((folder) => folder.open));
  for (const folder of folders) {
    folder.parentElement.toggleAttribute('hidden', !folder.querySelector('li:not([hidden]) > a'));
    if (openBeforeFilter) folder.open = isFiltered || openBeforeFilter.has(folder) || folder.contains(shown);
  }
  if (!isFiltered) openBeforeFilter = undefined;
}

function whyEmpty() {
  const [text, kind] = [filterBox.value.trim(), kindBox.selectedOptions[0].textContent];
  if (text === '') return `No file is listed under “${kind}”.`;
  return `No file ${kindBox.value && `under “${kind}” `}has “${text}” in its path or skill name. The text of files is not searched.`;
}

function applyFilter() {
  const words = filterBox.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isFiltered = words.length > 0 || kindBox.value !== '';
  for (const row of rows) row.parentElement.toggleAttribute('hidden', !matches(row, words));
  updateFolders(isFiltered);
  const count = listedRows().length;
  byId('count').textContent = `${isFiltered ? `${count} of ` : ''}${rows.length} file${rows.length === 1 ? '' : 's'}`;
  byId('no-match').hidden = count > 0;
  byId('no-match').firstChild.textContent = count > 0 ? '' : whyEmpty();
}

export function setFilter(text, kind) {
  if (filterBox.value === text && kindBox.value === kind) return;
  [filterBox.value, kindBox.value] = [text, kind];
  applyFilter();
}

export function clearFilter() {
  setFilter('', '');
}

export function startFilter() {
  filterBox.addEventListener('input', applyFilter);
  kindBox.addEventListener('change', applyFilter);
  byId('clear').addEventListener('click', () => {
    clearFilter();
    filterBox.focus();
  });
}
