import { folderOf } from './paths.js';

/** A path and each folder above it, nearest first, without the root. */
export function lineage(path: string): string[] {
  const paths: string[] = [];
  for (let rest = path; rest !== ''; rest = folderOf(rest)) paths.push(rest);
  return paths;
}
