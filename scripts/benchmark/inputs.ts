import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isUnder } from '../../src/core/paths.js';
import { discoverSkills } from '../../src/core/skills.js';
import { FileTree } from '../../src/core/tree.js';
import { readFolder } from '../../src/host/read-folder.js';
import { library } from './measure.js';

export interface Input {
  label: string;
  /** The pack's source. */
  source: string;
  archive: string;
  /** What ships, unpacked, for the peers and for the commands that take a folder. */
  shipped: string;
  files: number;
  bytes: number;
  /** The skills that a site can serve. One that it cannot would stop `export --as well-known` before it writes. */
  servable: string[];
}

const RECIPE =
  'name: bench\nversion: 1.0.0\ndescription: Real skills, for timing.\nlicense: MIT\nauthors: [Their authors]\n';
const MCPB_MANIFEST = {
  manifest_version: '0.2',
  name: 'bench',
  version: '1.0.0',
  description: 'Timing',
  author: { name: 'Bench' },
  server: { type: 'node', entry_point: 'SOUL.md', mcp_config: { command: 'node' } },
};

/** Links are not followed, because a collection may have one that leads to its own folder. */
function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesUnder(path) : entry.isFile() ? [path] : [];
    })
    .sort();
}

export async function inputFrom(label: string, source: string, work: string): Promise<Input> {
  const { archive, name, findings } = await library.build(source, { out: join(work, label) });
  if (archive === null) {
    const error = findings.find(({ severity }) => severity === 'error');
    throw new Error(`${label} does not build: ${error?.code} in ${error?.path}`);
  }
  execFileSync('tar', ['-xzf', archive.path, '-C', join(work, label)]);
  const shipped = join(work, label, name);
  const bytes = filesUnder(shipped).reduce((sum, path) => sum + statSync(path).size, 0);
  writeFileSync(join(shipped, 'manifest.json'), JSON.stringify(MCPB_MANIFEST));
  const servable = await servableSkills(archive.path, shipped, join(work, label, 'site'));
  return { label, source, archive: archive.path, shipped, files: archive.files, bytes, servable };
}

async function servableSkills(archive: string, shipped: string, out: string): Promise<string[]> {
  const { findings } = await library.exportArchive(archive, { as: 'well-known', out });
  const refused = findings.filter(({ severity }) => severity === 'error');
  return discoverSkills({ kind: 'pack', name: '', tree: new FileTree(readFolder(shipped).files), leftOut: [] })
    .filter(({ folder }) => !refused.some(({ path }) => isUnder(path, folder)))
    .map(({ name }) => name);
}

function emptyPack(root: string): string {
  mkdirSync(join(root, 'skills'), { recursive: true });
  writeFileSync(join(root, 'pack.yaml'), RECIPE);
  writeFileSync(join(root, 'SOUL.md'), 'You help with whatever your skills cover.\n');
  return root;
}

/** A pack of a collection's skills, less each file or skill that has an error. */
export async function packOfSkills(collection: string, root: string): Promise<string> {
  // `publish` refuses a pack whose .gitattributes lets git change its files.
  const filter = (path: string): boolean => !['.git', '.gitattributes'].includes(basename(path));
  cpSync(collection, join(emptyPack(root), 'skills'), { recursive: true, verbatimSymlinks: true, filter });
  for (;;) {
    const { findings, included } = await library.build(root, { dryRun: true });
    const shown = new Set(included);
    const faulty = findings
      .filter(({ severity, path }) => severity === 'error' && path.startsWith('skills/'))
      .flatMap(({ code, path }) => unmasked(root, path, shown).map((each) => ({ code, path: each })))
      .map(({ code, path }) => {
        const file = join(root, path);
        return isLeakInSupportFile(code, path) && existsSync(file) ? file : skillHolding(root, path);
      })
      .filter((path) => lstatSync(path, { throwIfNoEntry: false }));
    if (faulty.length === 0) return root;
    for (const path of faulty) rmSync(path, { recursive: true, force: true });
  }
}

/** The files that a finding's path may stand for, if a private value in it is masked. None of them is `shown`. */
function unmasked(root: string, path: string, shown: ReadonlySet<string>): string[] {
  if (!path.includes('***')) return [path];
  const literals = path.split('***').map((part) => part.replace(/\W/g, '\\$&'));
  const pattern = new RegExp(`^${literals.join('[^/]*')}$`);
  return filesUnder(root)
    .map((file) => relative(root, file))
    .filter((file) => pattern.test(file) && !shown.has(file));
}

function isLeakInSupportFile(code: string, path: string): boolean {
  return /^(?:secret|identity|unicode)\//.test(code) && basename(path) !== 'SKILL.md';
}

function skillHolding(root: string, path: string): string {
  for (let folder = path; folder !== 'skills'; folder = dirname(folder)) {
    if (existsSync(join(root, folder, 'SKILL.md'))) return join(root, folder);
  }
  return join(root, path.replace(/!.*/, ''));
}

/** Ten copies of every skill, under names of their own. */
export function tenfoldAsSmallFiles(source: string, root: string): string {
  emptyPack(root);
  for (let copy = 0; copy < 10; copy++) {
    const folder = join(root, 'skills', `copy${copy}`);
    cpSync(join(source, 'skills'), folder, { recursive: true });
    for (const path of filesUnder(folder).filter((file) => basename(file) === 'SKILL.md')) {
      const text = readFileSync(path, 'utf8');
      const renamed = text.replace(/^name: *(["']?)/m, `name: $1c${copy}-`);
      // A skill with no name takes its folder's, which its copies would share.
      if (renamed === text) rmSync(path);
      else writeFileSync(path, renamed);
    }
  }
  return root;
}

/** The same skills, and nine times their size again as nine files of their prose. */
export function tenfoldAsLargeFiles({ source, bytes }: Input, root: string): string {
  cpSync(source, root, { recursive: true });
  const prose = filesUnder(join(source, 'skills')).filter((path) => basename(path) === 'SKILL.md');
  const bodies = Buffer.from(
    prose.map((path) => readFileSync(path, 'utf8').replace(/^---[\s\S]*?\n---/, '')).join('\n'),
  );
  const large = Buffer.alloc(bytes, bodies);
  for (let copy = 0; copy < 9; copy++)
    writeFileSync(join(root, 'skills', `large${copy}.txt`), large.subarray(0, large.lastIndexOf('\n')));
  return root;
}
