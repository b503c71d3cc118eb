import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { Script } from 'node:vm';

// Compiling is a third of a small run, so the tool's own build saves V8's bytecode for each chunk of the CLI bundle.
// Bytecode is only good for the Node binary that made it; any other compiles as usual. This file runs as CommonJS.
const RUNTIME = [process.version, process.platform, process.arch, statSync(process.execPath).size].join('-');
const CACHE_FOLDER = join(__dirname, 'bytecode', RUNTIME);

const loaded = new Map<string, { module: { exports: unknown }; script: Script }>();

/** `require` for the chunks that lie beside this file. */
export function loadChunk<Exports>(name: string): Exports {
  const known = loaded.get(name);
  if (known) return known.module.exports as Exports;
  const filename = __dirname + sep + name;
  const cache = CACHE_FOLDER + sep + name;
  const source = `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData: existsSync(cache) ? readFileSync(cache) : undefined });
  const chunk = { exports: {} };
  loaded.set(name, { module: chunk, script });
  script.runInThisContext()(chunk.exports, requireFromChunk, chunk, filename, __dirname);
  return chunk.exports as Exports;
}

// Each costs a millisecond or more to load, and a small run seldom uses one.
const SELDOM_USED = new Set(['node:child_process', 'node:os', 'node:worker_threads']);

function requireFromChunk(id: string): unknown {
  if (id.startsWith('./')) return loadChunk(id.slice(2));
  return SELDOM_USED.has(id) ? new Proxy({}, { get: (_, name) => require(id)[name] }) : require(id);
}

/** Saves the bytecode of every function that has run so far. */
export function saveCodeCache(): void {
  mkdirSync(CACHE_FOLDER, { recursive: true });
  for (const [name, { script }] of loaded) writeFileSync(join(CACHE_FOLDER, name), script.createCachedData());
}
