/** A command's own part of the text output. The renderer makes each line safe for a terminal. */
export interface View {
  /** Tables, diffs and lists; shown before the findings. */
  body?: readonly string[];
  /** One line, shown after the findings. */
  verdict: string;
  details?: readonly string[];
  /** What the user should do next. If a failed run sets none, a general suggestion is shown. */
  next?: string | undefined;
  /**
   * The arguments to suggest for `pack waive`, if the target that the user typed would not work there. Null for a
   * release, whose questions cannot be answered.
   */
  answerIn?: readonly string[] | null | undefined;
  /** Lines below the next step. Without them, a run with open questions says how to answer those. */
  advice?: readonly string[];
}

/** Pads the cells of each row into columns. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** The start of a long list and a count of the rest, or all of it. */
export function firstLines(lines: readonly string[], verbose: boolean, most = 10): string[] {
  if (verbose || lines.length <= most + 1) return [...lines];
  const indent = /^ */.exec(lines[most] as string)?.[0];
  return [...lines.slice(0, most), `${indent}and ${lines.length - most} more (--verbose shows all)`];
}
