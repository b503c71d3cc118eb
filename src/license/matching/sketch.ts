/** How many runs of words stand for each licence in the index. */
export const SKETCH_SIZE = 32;
const RUN = 4;

function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** A small integer for each run of four words. */
export function runHashes(words: readonly string[]): Set<number> {
  const hashes = words.map(hashOf);
  const runs = new Set<number>();
  for (let at = 0; at + RUN <= hashes.length; at++) {
    let hash = 0;
    for (let next = at; next < at + RUN; next++)
      hash = Math.imul(hash ^ (hashes[next] as number), 0x9e3779b1) ^ (hash >>> 15);
    runs.add(hash >>> 2);
  }
  return runs;
}

/** The smallest hashes are a fair sample of the text; a very short text repeats its own. */
export function sketchOf(words: readonly string[]): number[] {
  const sorted = [...runHashes(words)].sort((a, b) => a - b);
  return Array.from({ length: SKETCH_SIZE }, (_, at) => sorted[at % sorted.length] ?? 0);
}
