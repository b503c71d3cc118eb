import { type MarkdownLine, markdownLines } from '../../core/markdown.js';

interface Heading {
  index: number;
  level: number;
  title: string;
}

/** The lines under the CHANGELOG heading that names this version. */
export function changelogEntry(changelog: string, version: string): string[] {
  const lines = [...markdownLines(changelog)];
  const headings = headingsOf(lines);
  const own = headings.find(({ title }) => namesVersion(title, version));
  if (own === undefined) return [];
  const next = headings.find(({ index, level }) => index > own.index && level <= own.level);
  return lines
    .slice(own.index + 1, next?.index)
    .map(({ text }) => text)
    .filter((line) => line.trim() !== '' && !UNDERLINE.test(line));
}

const UNDERLINE = /^(?:={3,}|-{3,}) *$/;

/** Finds headings of both kinds: those that start with "#", and underlined ones. Code blocks are skipped. */
function headingsOf(lines: readonly MarkdownLine[]): Heading[] {
  return lines.flatMap(({ text: line, kind }, index) => {
    if (kind !== 'prose') return [];
    const level = /^(#{1,6})\s/.exec(line)?.[1]?.length ?? underlineLevel(line, lines[index + 1]?.text ?? '');
    return level === undefined ? [] : [{ index, level, title: line }];
  });
}

function underlineLevel(line: string, below: string): number | undefined {
  if (!/^[\w[]/.test(line) || !UNDERLINE.test(below)) return undefined;
  return below.startsWith('=') ? 1 : 2;
}

function namesVersion(heading: string, version: string): boolean {
  return (
    heading
      .split(/[^\w.+-]+/)
      .find((word) => /^v?\d+\./i.test(word) || word === version)
      ?.replace(/^v/i, '') === version
  );
}
