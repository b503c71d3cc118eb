import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { relative, resolve } from 'node:path';
import type { Plugin } from 'rolldown';

/**
 * The CLI's chunks, each with the modules that runs tend to need together, or not at all. The first match counts, and the
 * bundler places the rest by command. The table decides only what a run has to load, never what it does.
 */
const CHUNKS: Readonly<Record<string, RegExp>> = {
  '': /(?<!core)\/(?:command|view)\.ts$|^src\/\w+\/operations\/|^src\/core\/yaml-edit/,
  yaml: /^js-yaml\/|^src\/core\/(?:yaml|front-matter|schema)/,
  suggest: /^fastest-levenshtein\/|^src\/core\/suggest/,
  codes: /^src\/generated\/codes/,
  core: /^src\/core\/|^src\/host\/(?:environment|files|installation|run|pool|git-queries|dictionary)\.|^package\.json|runtime\.js$/,
  lock: /^src\/host\/lock/,
  writer: /^src\/host\/writer\//,
  programs: /^src\/host\/(?:programs|isolated)/,
  zip: /^src\/archive\/(?:zip-|read-zip)|^src\/scrub\/containers\/(?!member)/,
  archive: /^src\/archive\/(?!write-|deflate-|names)/,
  entities: /^entities\//,
  sqlite: /^src\/scrub\/documents\/sqlite/,
  documents: /^src\/scrub\/(?:documents\/|strings)/,
  'private-list': /^src\/scrub\/(?:local\/private-(?:entries|syntax)|keyed-values)/,
  scrub: /^src\/scrub\/(?!masked-diff)/,
  toml: /^smol-toml\//,
  diff: /^diff\//,
  picomatch: /^picomatch\//,
  semver: /^semver\//,
  'license-records': /^spdx-|^src\/license\/(?:expression|origins|provenance|spdx-list)/,
  fonts: /^src\/license\/fonts/,
  license: /^src\/license\/(?!sbom|inventory|component)/,
  checkout: /^src\/hermes\/files\/checkout/,
  oasf: /^src\/hermes\/oasf/,
  component: /^src\/contracts\/component\/record/,
  'contract-commands':
    /^src\/contracts\/.*\/(?:choose|detect|\w+-commands|regex|evaluate|predicate|registry|schema-facts|capability|entries|groups|primitives|route|resolve)\.ts|^src\/contracts\/component\/read/,
  checks: /^src\/(?:hermes\/(?!profile-skills)|contracts\/(?!report\/(?:json-schema|fingerprint))|generated\/default)/,
  fetch: /^src\/vendor\/(?:fetch\/(?!https|tarball)|terms|prove)/,
  'open-other':
    /^src\/pack\/(?:open\/(?:folder|scopes|staged)|recipe\/distribution|repository|typed-path|branch-files)/,
  approvals: /^src\/pack\/approvals\/(?!judge)/,
  'open-archive': /^src\/pack\/open\/(?:archive|release)|^schemas\/manifest/,
  'open-source':
    /^src\/pack\/(?:gather-content|layout|open\/source|outputs|recipe\/|select|shared-skills)|^src\/host\/read-folder|^src\/vendor\/(?:cache|lock|obtain|resolve|sources)/,
  pack: /^mustache\/|^src\/pack\/(?!compress)|^src\/archive\/names|^src\/generated\/checks|^schemas\/(?:pack|shared)/,
  'code-host': /^src\/cli\/code-host/,
};

export function chunkOf(id: string): string | null {
  const path = relative('.', id.replace('\0', ''))
    .replaceAll('\\', '/')
    .replace(/.*node_modules\//, '');
  return Object.entries(CHUNKS).find(([, pattern]) => pattern.test(path))?.[0] || null;
}

const IMPORT =
  /^(\t?)(?:const|let|var) ([\w$]+) = (require\("(?:\.\/|node:)[^"]+"\)|(?:\/\* @__PURE__ \*\/ )?[\w$.]*__toESM\([\w$.]+\(\)(?:, 1)?\));$/gm;
const BARE_IMPORT = /^require\("[^"]+"\);\n/gm;
/** The bundler reads an import only as `module.name`. A library that requires a module of Node's may do anything with it. */
function isOnlyRead(name: string, code: string): boolean {
  return code.split(new RegExp(String.raw`(?<![\w$."'/:])${name.replaceAll('$', '\\$')}(?![\w$.])`)).length === 2;
}

/** Each chunk, CommonJS library and module of Node's is loaded when a name in it is first read. None has side effects. */
export const LOAD_ON_FIRST_USE: Plugin = {
  name: 'load-on-first-use',
  renderChunk: (code) =>
    code
      .replace(BARE_IMPORT, '')
      .replace(IMPORT, (line, indent, name, load) =>
        isOnlyRead(name, code)
          ? `${indent}var ${name} = new Proxy({}, { get: (_, key) => (${name} = ${load})[key] });`
          : line,
      ),
};

const EXPORT_GETTER =
  /^Object\.defineProperty\(exports, ["']([\w$]+)["'], \{\s+enumerable: true,\s+get: function ?\(\) \{\s+return ([\w$]+);\s+\}\s+\}\);$/gm;
const CONSTANT = /^(?:const|(?:async )?function\*?) ([\w$]+)/gm;

/** The bundler exports each name through a getter, which is slow to define and to read. A constant needs none. */
export const PLAIN_EXPORTS: Plugin = {
  name: 'plain-exports',
  renderChunk(code) {
    const constants = new Set(Array.from(code.matchAll(CONSTANT), ([, name]) => name));
    return code.replace(EXPORT_GETTER, (getter, key, name) =>
      constants.has(name) ? `exports.${key} = ${name};` : getter,
    );
  },
};

/** Two chunks that read each other's names while they load would find them undefined. Whichever loads first, none may. */
export function refuseLoadCycles(folder: string, entries: readonly string[]): void {
  const require = createRequire(import.meta.url);
  for (const name of readdirSync(folder).filter((each) => !entries.includes(each))) {
    require(resolve(folder, name));
  }
  const leadsTo = (from: NodeJS.Module, goal: NodeJS.Module, seen: Set<NodeJS.Module>): boolean =>
    from.children.some((child) => child === goal || (!seen.has(child) && leadsTo(child, goal, seen.add(child))));
  for (const name of readdirSync(folder)) {
    const chunk = require.cache[resolve(folder, name)];
    if (chunk && leadsTo(chunk, chunk, new Set()))
      throw new Error(`${name} is needed by what it needs to load: change the table in scripts/chunks.ts`);
  }
}
