import { element } from './elements.js';

/**
 * Splits a block into one element for each line, and highlights masks and hidden characters. It runs once for each
 * block.
 */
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

/** The elements of one line. There may be several, because only excerpts of a very long line are shown. */
export function piecesOf(article, number) {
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

/** Numbers the lines of a file, and puts its findings under the lines that they are about. */
export function annotate(article) {
  for (const block of article.querySelectorAll('.source')) splitLines(block);
  for (const quote of article.querySelectorAll('data')) markWords(article, quote);
  for (const remark of [...article.querySelectorAll('.remark')].reverse()) placeRemark(article, remark);
}

export function colourPatch(details) {
  const classes = { '+': 'plus', '-': 'minus', '@': 'hunk' };
  if (details.matches('.diff[open]')) splitLines(details.querySelector('.patch'), (line) => classes[line[0]] ?? '');
}
