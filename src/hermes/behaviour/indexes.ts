import { matchesOf } from '../../core/text.js';
import { type Code, isMessage, lineBefore, originalOf } from './code.js';
import type { Mention } from './fact.js';

/** Group 1 is the scheme, and group 2 is the rest of the URL without any user name and password. */
const URL = String.raw`(https?:\/\/)(?:[^\s/@"']{1,200}@)?([^\s"'\x60,;)\]?]{1,300})`;
/** The flags and variables of pip, uv, npm, yarn and cargo, and `npm config set registry`. */
const IN_COMMAND = new RegExp(
  String.raw`(?:--(?:(?:extra-|default-)?index(?:-url)?|find-links|registry)|(?:PIP|UV|NPM_CONFIG|npm_config|YARN)_\w{0,12}(?:INDEX|INDEX_URL|LINKS|REGISTRY|registry)|config set \S{0,40}(?:registry|index-url)|install [^\n|;&]{0,200}?(?<=[\s"'])-[if])[\s"',=\]]{1,9}${URL}`,
  'g',
);
/** The end of every match of `IN_COMMAND` up to its "://", which is far quicker to search for. */
const MAY_BE_IN_COMMAND = /:\/\/(?<=(?:index|url|links|registry|-[if])[\s"',=\]]{1,9}https?:\/\/)/i;
/** An option at the start of a line, or the `url` of an index's table in TOML. */
const IN_SETTINGS = new RegExp(
  String.raw`(?:^[ \t]{0,20}(?:-[if]|(?:--)?(?:(?:extra-)?index-url|find-links)|(?:@[\w-]{1,99}:)?registry|npmRegistryServer)[ \t"'=:[]{0,9}|^\[{1,2}[\w.-]{0,40}(?:source|index)[\w.-]{0,40}\]{1,2}[^[]{0,300}?\burl ?= ?["'])${URL}`,
  'gm',
);
const INSTALLER_SETTINGS =
  /(?:^|\/)(?:(?:requirements|constraints)[\w-]*\.(?:txt|in)|pip\.(?:conf|ini)|Pipfile|(?:pyproject|uv|bunfig)\.toml|\.cargo\/config\.toml|\.npmrc|\.yarnrc(?:\.yml)?)$/;

/** The package indexes and registries that commands name, as in `pip install --index-url URL`. */
export function indexesIn(code: Code): Mention[] {
  if (!originalOf(code).includes('://') || !MAY_BE_IN_COMMAND.test(code.text)) return [];
  const { text } = code;
  return matchesOf(IN_COMMAND, text)
    .filter(({ index }) => !isMessage(lineBefore(text, index)))
    .map(indexAt);
}

export function isInstallerSettings(path: string): boolean {
  return INSTALLER_SETTINGS.test(path);
}

/** The package indexes and registries that an installer's settings file names, such as pip.conf or .npmrc. */
export function configuredIndexes(text: string): Mention[] {
  return matchesOf(IN_SETTINGS, text).map(indexAt);
}

function indexAt({ 0: whole, 1: scheme = '', 2: rest = '', index }: RegExpExecArray): Mention {
  return { kind: 'package-index', name: scheme + rest, offset: index + whole.lastIndexOf(scheme) };
}
