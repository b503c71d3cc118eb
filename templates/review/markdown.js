// Formats a file's Markdown by building elements from the parser's tokens. No URL or markup from the text becomes an
// attribute, so nothing in the file can load, run or link to anything.
import markdownIt from 'markdown-it';
import { element } from './elements.js';

// Link definitions and entities such as "&#105;" are shown as written, because an author could hide words in either.
const parser = markdownIt({ html: false }).disable(['reference', 'entity', 'image', 'text_join']);
parser.validateLink = () => true;
parser.normalizeLink = parser.normalizeLinkText = (url) => url;

/** Keeps Markdown marks that are inside a word. Removing them could join two halves of a secret that no mask covers. */
function withMarksInsideWords(tokens) {
  let [before, marks] = ['', ''];
  return tokens.flatMap((token) => {
    const { type, content, markup } = token;
    const isBreak = type.endsWith('break');
    if (content === '' && !isBreak) {
      marks += type === 'link_open' ? '[' : markup;
      return token;
    }
    const opening = marks + (type === 'text_special' ? '\\' : markup);
    const isInside = /[\w-]/.test(before) && /^[\w-]/.test(content);
    [before, marks] = [content.slice(-1), type === 'code_inline' ? markup : ''];
    return isInside ? [{ type: 'text', nesting: 0, content: opening }, token] : token;
  });
}

/** Renders a token that has no closing token. The words after a code fence's backticks are shown too. */
function leaf({ type, content, info, children }) {
  if (children) return fragmentOf(withMarksInsideWords(children));
  if (type === 'fence' || type === 'code_block')
    return element('pre', '', info.trim() && element('small', 'block', info), content);
  if (type === 'code_inline') return element('code', '', content);
  if (type === 'hr' || type === 'hardbreak') return element(type === 'hr' ? 'hr' : 'br');
  return type === 'softbreak' ? '\n' : content;
}

function linkTarget(link) {
  const target = link.markup === 'autolink' ? '' : [link.attrGet('href'), link.attrGet('title')].join(' ').trim();
  return target && element('small', '', ` (${target})`);
}

function fragmentOf(tokens) {
  const open = [{ node: document.createDocumentFragment() }];
  for (const token of tokens.filter(({ hidden }) => !hidden)) {
    const parent = open.at(-1).node;
    if (token.nesting === 0) parent.append(leaf(token));
    else if (token.nesting === 1) {
      const node = parent.appendChild(element(token.type === 'link_open' ? 'u' : token.tag));
      if (token.attrGet('start')) node.start = Number(token.attrGet('start'));
      open.push({ token, node });
    } else {
      const closed = open.pop();
      if (token.type === 'link_close') closed.node.after(linkTarget(closed.token));
    }
  }
  return open[0].node;
}

/** The first `frontLines` lines are front matter, and are shown as they are. */
export function formatMarkdown(text, frontLines) {
  const lines = text.split('\n');
  const body = fragmentOf(parser.parse(lines.slice(frontLines).join('\n'), {}));
  if (frontLines > 0) body.prepend(element('pre', 'front', lines.slice(0, frontLines).join('\n')));
  return body;
}
