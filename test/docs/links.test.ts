import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { REPOSITORY } from '../support/cli.js';

const manual = readdirSync(join(REPOSITORY, 'docs')).filter((name) => name.endsWith('.md'));
const pages = ['README.md', ...manual.map((name) => `docs/${name}`)];

function prose(path) {
  return readFileSync(path, 'utf8').replace(/^```.*?^```/gms, '');
}

/** The anchors that GitHub gives a page's headings. */
function anchors(path) {
  const headings = prose(path).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split('#');
  const target = file === '' ? page : join(dirname(page), file);
  return existsSync(target) && (anchor === undefined || anchors(target).includes(anchor));
}

// A merge can bring back a section that was rewritten.
test('no release in the changelog repeats a heading', () => {
  for (const release of readFileSync(join(REPOSITORY, 'CHANGELOG.md'), 'utf8').split(/^## /m)) {
    const headings = release.match(/^### .*/gm) ?? [];
    expect(headings).toEqual([...new Set(headings)]);
  }
});

test.each(pages)('%s has no dead link, and names no source file that is gone', (name) => {
  const page = join(REPOSITORY, name);
  const text = prose(page);
  const links = text.replace(/`[^`\n]*`/g, '').match(/(?<=\]\()(?!https?:)[^)]+/g) ?? [];
  const sources = text.match(/(?<=`)(?:src|scripts|test)\/[\w./-]+\.ts(?=`)/g) ?? [];
  expect(links.filter((link) => !leadsSomewhere(page, link))).toEqual([]);
  expect(sources.filter((path) => !existsSync(join(REPOSITORY, path)))).toEqual([]);
});
