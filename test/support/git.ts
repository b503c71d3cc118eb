import { execFileSync } from 'node:child_process';
import { folder } from './trees.js';

export const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

/** An empty bare repository, whose default branch is `main` unless the flags name another. */
export function bareRepository(...flags) {
  const path = folder();
  git(path, 'init', '--bare', '--initial-branch=main', ...flags);
  return path;
}
