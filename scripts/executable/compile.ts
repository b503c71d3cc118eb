// The part of the executable's build that runs under Bun, in the folder that build.ts has staged.
import { readFileSync } from 'node:fs';
import { CLI_ENTRIES, type Patch, PDF_PATCH, replacing } from '../bundling.js';
import type { CompileOptions } from './build.js';

interface PluginBuilder {
  onLoad(files: { filter: RegExp }, load: (file: { path: string }) => { contents: string; loader: 'js' }): void;
  onResolve(names: { filter: RegExp }, resolve: (request: { path: string }) => object): void;
}

declare const Bun: { build(options: object): Promise<unknown> };

const PATCHES: Patch[] = [
  PDF_PATCH,
  // Bun compiles WebAssembly beforehand only when it sees these two ways of loading it, and else interprets it.
  replacing(/libdeflate\.wasm\.mjs$/, [
    /"data:application\/octet-stream;base64,([^"]+)";/,
    '"libdeflate.wasm";wasmBinary=Uint8Array.fromBase64("$1");',
  ]),
  // `__filename` and `__dirname` would be paths on the machine that builds.
  replacing(/node-sqlite3-wasm\.js$/, [
    /if\(typeof __filename!=="undefined"\)__filename;(.*)__dirname(.*)locateFile\("(node-sqlite3-wasm\.wasm)"\)/s,
    '$1""$2require("./$3")',
  ]),
];

/** Packages that our libraries load if they are installed. An executable would look for them in the working folder. */
const OPTIONAL = /^(?:supports-color|kerberos|node-readable-to-web-readable-stream|@napi-rs\/canvas)$/;

function setup(builder: PluginBuilder): void {
  for (const { file, apply } of PATCHES)
    builder.onLoad({ filter: file }, ({ path }) => ({ contents: apply(readFileSync(path, 'utf8')), loader: 'js' }));
  builder.onResolve({ filter: OPTIONAL }, () => ({ path: 'absent.cjs', namespace: 'absent' }));
  builder.onLoad({ filter: /absent/, namespace: 'absent' } as { filter: RegExp }, () => ({
    contents: 'module.exports = {}; throw new Error("this optional package is not part of the executable");',
    loader: 'js',
  }));
}

const { outfile, bytecode, assets, target, runtime, ...order }: CompileOptions = JSON.parse(process.argv[2] as string);

await Bun.build({
  entrypoints: CLI_ENTRIES,
  root: '.',
  format: 'esm',
  splitting: true,
  bytecode,
  define: { COMPILED: 'true' },
  plugins: [{ name: 'libraries', setup }],
  compile: {
    outfile,
    assets,
    aot: !bytecode,
    ...order,
    trim: runtime === undefined,
    ...(runtime && { target: `bun-${target}`, executablePath: runtime }),
    // The working folder may be a stranger's pack, and a bunfig.toml there could run code.
    autoloadBunfig: false,
    autoloadDotenv: false,
    autoloadPackageJson: false,
    autoloadTsconfig: false,
  },
});
