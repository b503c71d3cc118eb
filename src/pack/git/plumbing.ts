/**
 * Files for the code host and the editor, the distribution.yaml that the build regenerates, and what Hermes's installer
 * skips (hermes_cli/profile_distribution.py).
 */
const PLUMBING =
  /^(?:\.(?:git[\w.-]*|circleci|forgejo|travis\.yml|pre-commit-config\.yaml|husky|editorconfig|vscode|devcontainer|pack\.schema\.json|pack\.sig)|distribution\.yaml|bin|local)(?:\/|$)|^cron\/(?:output|ticker_\w+|\.[^/]+)(?:\/|$)/;

/**
 * Whether a path is needed only by the repository, and not by the pack. The path is relative to the repository's root.
 */
export function isPlumbing(path: string): boolean {
  return PLUMBING.test(path);
}
