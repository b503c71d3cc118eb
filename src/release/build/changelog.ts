interface Heading {
  index: number;
  level: number;
  title: string;
}

/** The lines under the CHANGELOG heading that names this version. */
export function changelogEntry(changelog: string, version: string): string[] {
  const lines = changelog.split(/\r?\n/);
  const headings = headingsOf(lines);
  const own = headings.find(({ title }) => namesVersion(title, version));
  if (own === undefined) return [];
  const next = headings.find(({ index, level }) => index > own.index && level <= own.level);
  return lines.slice(own.index + 1, next?.index).filter((line) => line.trim() !== '' && !UNDERLINE.test(line));
}

const UNDERLINE = /^(?:={3,}|-{3,}) *$/;

/** Marked with "#" or underlined. In a code block, "#" starts a comment. */
function headingsOf(lines: readonly string[]): Heading[] {
  let inCode = false;
  return lines.flatMap((line, index) => {
    if (/^ {0,3}(?:```[^`]*$|~~~)/.test(line)) inCode = !inCode;
    if (inCode) return [];
    const level = /^(#{1,6})\s/.exec(line)?.[1]?.length ?? underlineLevel(line, lines[index + 1] ?? '');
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
