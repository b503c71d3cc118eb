import { spawnSync } from 'node:child_process';
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { decodeName } from '../../src/archive/entry.js';
import type { ArchiveContents } from '../../src/archive/read.js';
import { sha256 } from '../../src/core/bytes.js';

/** What a tool extracted, as text that can be compared: one sorted line for each file, or else the tool's error. */
export type Listing = string;

interface Listed {
  path: string;
  /** "-" for a regular file. */
  kind: string;
  executable: boolean;
  digest: string;
}

function listing(entries: readonly Listed[]): Listing {
  const lines = entries
    .filter(({ kind }) => kind !== 'd')
    .map(({ path, kind, executable, digest }) => JSON.stringify([plainPath(path), kind, executable, digest]));
  return lines.sort().join('\n');
}

/** Removes "." and repeated slashes. A leading or final slash stays, because it changes what an extractor does. */
function plainPath(path: string): string {
  return path.replace(/^(?:\.\/+)+/, '').replace(/\/(?:\.?\/)+/g, '/');
}

export function ourListing({ top, tree }: ArchiveContents): Listing {
  return listing(
    tree.files.map(({ path, executable, bytes }) => ({
      path: top === undefined ? path : `${top}/${path}`,
      kind: '-',
      executable,
      digest: sha256(bytes),
    })),
  );
}

const GNU_LINE = /^(\S)(\S{9})\S? \S+ +(\d+) [^"]+"(.*)"$/;

/** A single run of tar prints the list of entries on stderr, and the content of every file on stdout. */
export function gnuTarListing(file: string): Listing {
  const args = [
    '-xvvOzf',
    file,
    '--numeric-owner',
    '--quoting-style=c',
    '--warning=no-unknown-keyword',
    '--warning=no-timestamp',
  ];
  const { status, stdout, stderr } = spawnSync('tar', args, { env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  const rows = String(stderr)
    .trimEnd()
    .split('\n')
    .map((line) => GNU_LINE.exec(line));
  if (status !== 0 || rows.includes(null)) return `GNU tar complained: ${stderr}`;
  let at = 0;
  return listing(
    (rows as RegExpExecArray[]).map(([, kind = '', mode = '', size, quoted = '']) => {
      const content = stdout.subarray(at, at + Number(size));
      at += content.length;
      return { path: unquote(quoted), kind, executable: mode.includes('x'), digest: sha256(content) };
    }),
  );
}

function unquote(quoted: string): string {
  const bytes = quoted.replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : code,
  );
  return Buffer.from(bytes, 'latin1').toString();
}

/** Runs a shell command that extracts the zip "$1" in an empty folder, and lists the result. */
export function extractedListing(command: string, file: string): Listing {
  const cwd = `${file}.out`;
  mkdirSync(cwd);
  try {
    const env = { PATH: process.env.PATH, LC_ALL: 'C.UTF-8' };
    const { status, stdout, stderr } = spawnSync('sh', ['-c', command, 'sh', file], { cwd, env });
    if (status !== 0) return `complained: ${stdout}${stderr}`;
    return listing(onDisk(cwd, ''));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** Paths are handled as raw bytes (Latin-1), because a tool may write a name that is not valid UTF-8. */
function onDisk(root: string, path: string): Listed[] {
  const full = Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);
  const stats = lstatSync(full);
  if (stats.isDirectory()) return readdirSync(full, 'latin1').flatMap((name) => onDisk(root, join(path, name)));
  const [kind, digest] = stats.isFile() ? ['-', sha256(readFileSync(full))] : ['?', ''];
  return [{ path: decodeName(path), kind, executable: (stats.mode & 0o111) > 0, digest }];
}

const PYTHON_LISTER = `
import hashlib, json, sys, tarfile, zipfile

def describe_zipped(archive, member):
    # Undo Python's garbling of names without the UTF-8 flag, since our reader already warns about those.
    name = member.filename if member.flag_bits & 0x800 else member.filename.encode("cp437").decode()
    executable = member.create_system == 3 and bool(member.external_attr >> 16 & 0o111)
    digest = hashlib.sha256(archive.read(member)).hexdigest()
    return dict(path=name, kind="d" if member.is_dir() else "-", executable=executable, digest=digest)

def describe(archive, member):
    content = archive.extractfile(member).read() if member.isreg() else b""
    kind = "-" if member.isreg() else "d" if member.isdir() else "?"
    return dict(path=member.name, kind=kind, executable=bool(member.mode & 0o111), digest=hashlib.sha256(content).hexdigest())

for path in sys.argv[1:]:
    try:
        if path.endswith(".zip"):
            with zipfile.ZipFile(path) as archive:
                print(json.dumps([describe_zipped(archive, member) for member in archive.infolist()]))
        else:
            with tarfile.open(path, "r:gz", encoding="utf-8") as archive:
                print(json.dumps([describe(archive, member) for member in archive]))
    except Exception as error:
        print(json.dumps("Python complained: %r" % error))
`;

export function pythonListings(files: readonly string[]): Listing[] {
  const { status, stdout, stderr } = spawnSync('python3', ['-c', PYTHON_LISTER, ...files], { maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(`python3 failed: ${stderr}`);
  const answers = String(stdout).split('\n').slice(0, -1);
  return answers
    .map((line): Listed[] | string => JSON.parse(line))
    .map((answer) => (typeof answer === 'string' ? answer : listing(answer)));
}
