import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** A folder may import its own files and those of any earlier row. */
const LAYERS = [
  ['codes'],
  ['core'],
  ['host'],
  ['archive'],
  ['scrub'],
  ['license'],
  ['hermes', 'contracts'],
  ['vendor'],
  ['pack'],
  // The `operations/` of the features above, which need the opener.
  ['operations'],
  ['release'],
  ['review', 'authoring', 'catalog'],
  // Each feature's `command.ts` and `view.ts`.
  ['commands'],
  ['index.ts', 'cli'],
];
const PURE_MODULES = /^node:(?:async_hooks|buffer|crypto|path|querystring|url|util|zlib|events|stream)(?:\/|$)/;
const MAY_DO_IO = new Set(['host', 'catalog', 'cli']);
/** Libraries and files that only the files named may import. */
const IMPORTERS = new Map([
  ['js-yaml', ['core/yaml.ts', 'core/yaml-syntax.ts']],
  ['yaml-syntax.js', ['core/yaml.ts']],
  ['yaml', ['core/yaml-edit.ts']],
]);
const IMPORT = /^(?:import|export|\}) ?(type )?[^'\n]*?(?:from )?'([^']+)'(?: with .*)?;$|\bimport\('([^']+)'\)/gm;

function layerOf(folder: string): number {
  return LAYERS.findIndex((folders) => folders.includes(folder));
}

function groupOf(file: string): string {
  const [folder = '', below] = file.split('/');
  if (folder !== 'core' && /\/(?:command|view)\.[jt]s$/.test(file)) return 'commands';
  return below === 'operations' && layerOf(folder) < layerOf('pack') ? below : folder;
}

function faultsIn(file: string, text: string): string[] {
  const group = groupOf(file);
  if (layerOf(group) === -1) return [`${group} is in no layer`];
  return [...text.matchAll(IMPORT)].flatMap(([, typeOnly, fixed, lazy]) => {
    const specifier = fixed ?? lazy ?? '';
    const importers = IMPORTERS.get(posix.basename(specifier));
    if (importers && !importers.includes(file)) return [`${specifier} belongs in ${importers[0]}`];
    if (specifier.startsWith('node:')) {
      return typeOnly || MAY_DO_IO.has(group) || PURE_MODULES.test(specifier) ? [] : [`${specifier} belongs in host/`];
    }
    const target = groupOf(posix.join(posix.dirname(file), specifier));
    const isUpward = target === group || layerOf(target) < layerOf(group);
    return isUpward || !specifier.startsWith('.') ? [] : [`${group} may not import ${specifier}`];
  });
}

const root = process.argv[2] ?? 'src';
for (const file of readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => name.replaceAll('\\', '/'))) {
  if (!file.endsWith('.ts')) continue;
  for (const fault of faultsIn(file, readFileSync(`${root}/${file}`, 'utf8'))) {
    console.error(`${root}/${file}: ${fault}`);
    process.exitCode = 1;
  }
}
