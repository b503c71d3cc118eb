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
 * The Hermes on PATH, else the one where its installer puts it. The version is read from its source, since
 * `hermes --version` looks for updates on the network.
 */
export function installedHermes(): InstalledHermes | undefined {
  for (const path of attempt(codeOnPath) ?? [join(hermesRoot(), 'hermes-agent')]) {
    const source = attempt(() => readText(join(path, 'hermes_cli', '__init__.py'))) ?? '';
    const version = /^__version__ = ["'](\d+(?:\.\d+)*)/m.exec(source)?.[1];
    if (version) return { version, path };
  }
  return undefined;
}

/** Where the code of the `hermes` command may lie: in a checkout that holds its environment, or in that environment. */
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
