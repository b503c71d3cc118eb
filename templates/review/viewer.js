import { byId, element, scrollPane, unfold } from './elements.js';
import { rowById } from './filter.js';
import { annotate, piecesOf } from './lines.js';
import { formatMarkdown } from './markdown.js';

export const viewer = byId('viewer');
/** The text of each file that has been opened, as it was before its lines were split. */
const texts = new Map();
let current;
let targetLine;
let prefersFormatted = false;

export function shownFile() {
  return { id: current.id, line: targetLine, isFormatted: current.classList.contains('as-formatted') };
}

function prepare(article) {
  if (texts.has(article)) return;
  texts.set(article, article.querySelector('.source')?.textContent);
  annotate(article);
  if (!article.querySelector('.formatted')) return;
  const toggle = element('button', 'toggle', 'Formatted');
  toggle.id = `${article.id}-toggle`;
  toggle.addEventListener('click', () => {
    prefersFormatted = !shownFile().isFormatted;
    setFormatted(article, prefersFormatted);
  });
  article.querySelector('header > div').append(toggle);
}

function setFormatted(article, wanted) {
  const formatted = article.querySelector('.formatted');
  if (!formatted) return;
  if (wanted && !formatted.hasChildNodes())
    formatted.append(formatMarkdown(texts.get(article), Number(formatted.dataset.frontLines)));
  article.querySelector('.toggle').setAttribute('aria-pressed', wanted);
  article.classList.toggle('as-formatted', wanted);
}

function select(row) {
  document.querySelector('#tree [aria-current]')?.removeAttribute('aria-current');
  row.setAttribute('aria-current', 'true');
  unfold(row);
  scrollPane(byId('tree'), row);
}

function scrollToLine(article, lineNumber) {
  const pieces = piecesOf(article, lineNumber);
  const line = pieces.find((piece) => piece.classList.contains('flagged')) ?? pieces[0];
  if (!line) return;
  line.classList.add('sought');
  // If the line is very tall, scroll to the highlighted words in it instead of to its start.
  const marks = line.offsetHeight > viewer.offsetHeight / 2 ? line.querySelectorAll('mark') : [];
  scrollPane(viewer, marks[marks.length - 1] ?? line, true);
}

/**
 * Shows a file in the viewer. A link to a line always shows the source, because the formatted view has no line numbers.
 */
export function show(id, lineNumber, isFormatted = prefersFormatted && !lineNumber) {
  current?.classList.remove('shown');
  current?.querySelector('.sought')?.classList.remove('sought');
  [current, targetLine] = [byId(id), lineNumber];
  prepare(current);
  prefersFormatted ||= isFormatted;
  setFormatted(current, isFormatted);
  current.classList.add('shown');
  select(rowById.get(id));
  viewer.scrollTop = 0;
  scrollToLine(current, lineNumber);
}
