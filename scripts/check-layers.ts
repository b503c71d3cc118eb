import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** A folder may import its own files and those of any earlier row. */
const LAYERS = [
  ['generated'],
  ['model'],
  ['host'],
  ['archive', 'scrub', 'license'],
  ['hermes', 'contracts'],
  ['workers'],
  ['source', 'vendor', 'catalog'],
  ['assemble'],
  ['operations'],
  ['output'],
  ['index.ts', 'cli'],
];
const PURE_MODULES = /^node:(?:buffer|crypto|path|querystring|url|util|vm|zlib|events|stream)(?:\/|$)/;
const MAY_DO_IO = new Set(['host', 'workers', 'catalog', 'cli']);
const IMPORT = /^(?:import|export|\}) ?(type )?[^'\n]*?(?:from )?'([^']+)'(?: with .*)?;$|\bimport\('([^']+)'\)/gm;

function layerOf(folder: string): number {
  return LAYERS.findIndex((folders) => folders.includes(folder));
}

function faultsIn(file: string, text: string): string[] {
  const [folder = ''] = file.split('/');
  if (layerOf(folder) === -1) return [`${folder} is in no layer`];
  return [...text.matchAll(IMPORT)].flatMap(([, typeOnly, fixed, lazy]) => {
    const specifier = fixed ?? lazy ?? '';
    if (specifier.startsWith('node:')) {
      return typeOnly || MAY_DO_IO.has(folder) || PURE_MODULES.test(specifier) ? [] : [`${specifier} belongs in host/`];
    }
    const [target = ''] = posix.join(posix.dirname(file), specifier).split('/');
    const inward = !specifier.startsWith('.') || target === folder || layerOf(target) < layerOf(folder);
    return inward ? [] : [`${folder} may not import ${target}`];
  });
}

const root = process.argv[2] ?? 'src';
for (const file of readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => name.replaceAll('\\', '/'))) {
  if (!file.endsWith('.ts') || file.startsWith('generated/')) continue;
  for (const fault of faultsIn(file, readFileSync(`${root}/${file}`, 'utf8'))) {
    console.error(`${root}/${file}: ${fault}`);
    process.exitCode = 1;
  }
}
