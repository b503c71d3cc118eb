// Prints the rows of LETTER_PAIRS in src/scrub/randomness.ts from the Markdown files of a folder.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function countWords(root: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const path of readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.md'))) {
    for (const [word] of readFileSync(join(root, path), 'utf8').matchAll(/(?<![^\s_`(-])[A-Z]?[a-z]{2,}(?![A-Z\d])/g)) {
      counts.set(word.toLowerCase(), (counts.get(word.toLowerCase()) ?? 0) + 1);
    }
  }
  return counts;
}

const rows = Array.from({ length: 27 }, () => new Array<number>(27).fill(1));
for (const [word, count] of countWords(process.argv[2] ?? '.')) {
  if (count < 3) continue;
  const letters = [0, ...Array.from(word, (letter) => letter.charCodeAt(0) - 96), 0];
  for (let at = 1; at < letters.length; at++) {
    const row = rows[letters[at - 1] as number] as number[];
    // The square root keeps common words such as "the" and "and" from outweighing the rest of the language.
    row[letters[at] as number] = (row[letters[at] as number] as number) + Math.sqrt(count);
  }
}
for (const row of rows) {
  const total = row.reduce((sum, count) => sum + count);
  console.log(
    `  '${row.map((count) => Math.min(22, Math.round(-2 * Math.log2(count / total))).toString(36)).join('')}',`,
  );
}
