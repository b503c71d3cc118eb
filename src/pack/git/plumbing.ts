/** For the code host and the editor; Hermes's own file, which the build writes anew; what Hermes's installer skips. */
const PLUMBING =
  /^(?:\.(?:git[\w.-]*|circleci|forgejo|travis\.yml|pre-commit-config\.yaml|husky|editorconfig|vscode|devcontainer|pack\.schema\.json|pack\.sig)|distribution\.yaml|bin|local)(?:\/|$)|^cron\/(?:output|ticker_\w+|\.[^/]+)(?:\/|$)/;

/** Whether only the repository needs this path, which is given from the repository's root. */
export function isPlumbing(path: string): boolean {
  return PLUMBING.test(path);
}
