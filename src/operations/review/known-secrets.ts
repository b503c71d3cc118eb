import type { ScrubContext } from '../../model/hygiene.js';
import { MIB } from '../../model/limits.js';
import { textOf } from '../../model/text.js';
import type { FileTree, PackFile } from '../../model/tree.js';
import { unwantedPart } from '../../model/unwanted.js';
import { ContentScan, type Leak } from '../../scrub/content.js';
import { createEngine } from '../../scrub/engine.js';
import { Quota } from '../../scrub/quota.js';
import { credentialValues } from '../../source/credential-values.js';
import type { ScannedFile } from '../scan-tree.js';

export interface ScannedTree {
  tree: FileTree;
  /** One for each file, in order. */
  scans: readonly ScannedFile[];
}

export interface KnownSecrets {
  /** The context, with every secret found as a known credential. */
  context: ScrubContext;
  /** False when there were too many to look for. */
  complete: boolean;
}

type Reader = (bytes: Buffer) => Leak[];

const MOST_SECRETS = 5000;
const MOST_MATCHES = 50_000;
const SHORTEST = 6;
const LONGEST = 4096;

/**
 * A secret is often known by its key or its file alone. Every value found anywhere, inside containers and encodings too,
 * is therefore hidden wherever else it stands.
 */
export function learnSecrets(trees: readonly ScannedTree[], context: ScrubContext): KnownSecrets {
  const engine = createEngine(context);
  const values = new Set(context.local.credentials);
  for (const { tree, scans } of trees) {
    for (const [index, file] of tree.files.entries()) {
      const hasLeak = scans[index]?.findings.some(({ code }) => code.startsWith('secret/'));
      const quota = new Quota(MOST_MATCHES);
      const read: Reader = (bytes) => new ContentScan(engine, bytes.length, quota).read(bytes, file.path).leaks;
      const found = [...(hasLeak ? leakedValues(file.bytes, read) : []), ...storedValues(file)];
      for (const value of found) if (value.length >= SHORTEST && value.length <= LONGEST) values.add(value);
      if (values.size > MOST_SECRETS || quota.dropped) return { context, complete: false };
    }
  }
  return { context: { ...context, local: { ...context.local, credentials: [...values] } }, complete: true };
}

function storedValues({ path, bytes }: PackFile): string[] {
  const isStore = unwantedPart(path)?.kind === 'credential-store' && bytes.length <= MIB;
  return isStore ? credentialValues(textOf(bytes)) : [];
}

function leakedValues(bytes: Buffer, read: Reader, depth = 0): string[] {
  return read(bytes).flatMap(({ code, severity, value }) => {
    if (!code.startsWith('secret/') || code === 'secret/unopened-container') return [];
    const text = value.toString();
    // A weak password that is a plain word would blot out ordinary prose.
    if (severity !== 'error' && /^[A-Za-z][a-z]*$/.test(text)) return [];
    const decoded = depth < 3 ? decodedRun(text) : undefined;
    const inner = decoded ? leakedValues(decoded, read, depth + 1) : [];
    // Any line of a key gives part of it away; its BEGIN and END lines do not.
    const lines = text.split(/\s*\n\s*/).filter((line) => line === text || /^\S{16,}$/.test(line));
    return [...lines, ...inner];
  });
}

/** The scrub reports an encoded secret as the whole encoded run. */
function decodedRun(text: string): Buffer | undefined {
  const run = text.replace(/\s|\\n/g, '');
  if (/[^\w+/=-]/.test(run)) return undefined;
  return Buffer.from(run, /[^\da-f]/i.test(run) ? 'base64' : 'hex');
}
