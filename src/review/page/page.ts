import { createHash } from 'node:crypto';
import { TOOL } from '../../core/tool.js';
import { readText } from '../../host/files.js';
import { installedPath } from '../../host/installation.js';
import type { Review } from '../gather.js';
import { changesSection } from './changes.js';
import { decisionsSection } from './decisions.js';
import { filesSection } from './files.js';
import { findingsSection, listFindings } from './findings.js';
import { Html, html } from './html.js';
import { licensesSection, withReasons } from './licenses.js';
import { fileLinks } from './places.js';
import { overviewSection, titleOf, verdictHeader, verdictOf } from './summary.js';

interface Section {
  id: string;
  label: string;
  count?: number;
  content: Html;
}

/** Renders the review as one self-contained HTML page, with its style and script inline. It is in pieces of UTF-8. */
export function renderPage(review: Review): Uint8Array[] {
  const remarks = listFindings(review.result);
  const sections = sectionsOf(review, remarks);
  const [style, script] = [asset('templates/review/page.css'), pageScript()];
  const tab = ({ id, label, count }: Section): Html =>
    html`<a href="#${id}">${label}${count !== undefined && html` <span class="quiet">${count}</span>`}</a>`;
  const page = html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy(style, script)}">
    <meta name="viewport" content="width=device-width, initial-scale=1"><meta name="referrer" content="no-referrer">
    <title>${verdictOf(review)}: ${titleOf(review)}</title>
    <style>${new Html([style])}</style></head><body>
    ${verdictHeader(review, remarks)}
    <nav class="tabs" aria-label="Sections"><div class="page">${sections.map(tab)}<button id="theme" type="button" aria-label="Switch between light and dark">◐</button></div></nav>
    <main class="page">${sections.map(({ content }) => content)}</main>
    <footer class="page quiet">Made by ${TOOL.name} ${TOOL.version}. Nothing in the pack was run, and this page loads nothing.
      The checks do not judge what the pack tells an agent to do: read SOUL.md, the skills and the scripts for that.</footer>
    <script>${new Html([script])}</script></body></html>\n`;
  return page.pieces.map((piece) => (typeof piece === 'string' ? Buffer.from(piece) : piece));
}

function sectionsOf(review: Review, remarks: ReturnType<typeof listFindings>): Section[] {
  const { files, since, readable } = review;
  const components = withReasons(review.components, remarks);
  const link = fileLinks(files);
  return [
    readable && {
      id: 'decide',
      label: 'Decide',
      count: review.result.reviews?.pending.length,
      content: decisionsSection(review, remarks, components, link),
    },
    { id: 'findings', label: 'Findings', count: remarks.length, content: findingsSection(remarks, link) },
    since && {
      id: 'changes',
      label: 'Changes',
      count: since.files.length,
      content: changesSection(since, files, link),
    },
    files.length > 0 && { id: 'files', label: 'Files', count: files.length, content: filesSection(review, remarks) },
    components.length > 0 && {
      id: 'licences',
      label: 'Licences',
      count: components.length,
      content: licensesSection(review, components, link),
    },
    { id: 'overview', label: 'Overview', content: overviewSection(review, link) },
  ].filter((section) => typeof section === 'object');
}

/** Line endings are made LF, because a browser does the same before it checks the hash in the security policy. */
function asset(path: string): string {
  return readText(installedPath(path)).replaceAll('\r\n', '\n');
}

/**
 * The page's script, which the build bundles from templates/review/page.js. The Markdown parser in it contains "<!--"
 * and "</script", which must be escaped inside a script element:
 * https://html.spec.whatwg.org/multipage/scripting.html#restrictions-for-contents-of-script-elements
 */
function pageScript(): string {
  const code = asset('dist/lib/data/review-page.js').replace(/<(?=!--|\/script)/gi, '\\x3c');
  return `// Includes markdown-it (MIT licence): https://github.com/markdown-it/markdown-it\n${code}`;
}

/**
 * The Content Security Policy. It allows only our own style and script, and forbids fetching or submitting anything.
 */
function policy(style: string, script: string): string {
  const hash = (markup: string): string => `'sha256-${createHash('sha256').update(markup).digest('base64')}'`;
  return `default-src 'none'; style-src ${hash(style)}; script-src ${hash(script)}; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
}
