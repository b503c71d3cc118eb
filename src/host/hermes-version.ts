import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { attempt } from '../core/errors.js';
import { environmentVariable, hermesRoot } from './environment.js';
import { existsIn, listFolder, readPart, readText, realPath } from './files.js';

export interface InstalledHermes {
  version: string;
  /** The folder that holds its code. */
  path: string;
}

/**
 * Finds the Hermes on PATH, or else the one in its installer's default folder. The version is read from Hermes's
 * source, because `hermes --version` checks for updates over the network.
 */
export function installedHermes(): InstalledHermes | undefined {
  for (const path of attempt(codeOnPath) ?? [join(hermesRoot(), 'hermes-agent')]) {
    const version = versionIn(path);
    if (version) return { version, path };
  }
  return undefined;
}

/** Releases after 0.21.5 have no version in their code. Their hermes_cli/__init__.py reads it from a stamp file. */
function versionIn(path: string): string | undefined {
  const literal = /^__version__ = ["'](\d+(?:\.\d+)*)/m.exec(textAt(path, 'hermes_cli', '__init__.py'))?.[1];
  const stamp = attempt(() => JSON.parse(textAt(path, 'install-stamp.json')).baseVersion);
  // Hermes writes 0.0.0 when it does not know its own version.
  return [literal, /^\d+(?:\.\d+)+/.exec(String(stamp))?.[0]].find((version) => version && version !== '0.0.0');
}

/** The `_config_version` that this Hermes migrates a config to. Later releases keep their defaults in the first file. */
export function configVersionOf({ path }: InstalledHermes): number | undefined {
  const source = textAt(path, 'hermes_cli', 'config_defaults.py') || textAt(path, 'hermes_cli', 'config.py');
  return Number(/^ +"_config_version": (\d+)/m.exec(source)?.[1]) || undefined;
}

function textAt(...path: string[]): string {
  return attempt(() => readText(join(...path))) ?? '';
}

/**
 * The folders that may hold the code of the `hermes` command: a checkout that contains its Python environment, or that
 * environment's site-packages.
 */
function codeOnPath(): string[] | undefined {
  const name = process.platform === 'win32' ? 'hermes.exe' : 'hermes';
  const folders = (environmentVariable('PATH') ?? '').split(delimiter).filter(isAbsolute);
  const folder = folders.find((each) => existsIn(each, name));
  if (folder === undefined) return undefined;
  const launcher = realPath(join(folder, name));
  // Hermes's installer writes a shell script that starts the real one.
  const started = /^exec "(\/[^"\n]+)"/m.exec(readPart(launcher, 1024).toString())?.[1] ?? launcher;
  const prefix = dirname(dirname(started));
  const libraries = ['Lib', ...listFolder(join(prefix, 'lib')).map((python) => join('lib', python))];
  return [dirname(started), dirname(prefix), ...libraries.map((library) => join(prefix, library, 'site-packages'))];
}
