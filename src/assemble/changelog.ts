const HEADING = /^(#{1,6})\s(.*)/;

/** The lines under the CHANGELOG heading that names this version. */
export function changelogEntry(changelog: string, version: string): string[] {
  const lines = changelog.split(/\r?\n/);
  const start = lines.findIndex((line) => namesVersion(HEADING.exec(line)?.[2] ?? '', version));
  if (start === -1) return [];
  const levelOf = (line: string): number => HEADING.exec(line)?.[1]?.length ?? Number.POSITIVE_INFINITY;
  const level = levelOf(lines[start] as string);
  const end = lines.findIndex((line, index) => index > start && levelOf(line) <= level);
  return lines.slice(start + 1, end === -1 ? undefined : end).filter((line) => line.trim() !== '');
}

function namesVersion(heading: string, version: string): boolean {
  return (
    heading
      .split(/[^\w.+-]+/)
      .find((word) => /^v?\d+\./i.test(word) || word === version)
      ?.replace(/^v/i, '') === version
  );
}
