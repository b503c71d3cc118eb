import manifestSchema from '../../schemas/manifest.schema.json' with { type: 'json' };
import { attempt } from '../core/errors.js';
import { finding, type RawFinding } from '../core/finding.js';
import { LIMITS } from '../core/limits.js';
import { MANIFEST_FORMAT, MANIFEST_PATH, type Manifest, type ManifestFile, type PackRecord } from '../core/record.js';
import { schemaFaults } from '../core/schema.js';
import { TOOL } from '../core/tool.js';
import { type FileTree, type PackFile, textFile } from '../core/tree.js';
import { isAnswer, stored, type Waiver } from '../core/waivers.js';
import { compareEntries } from './answers/file.js';

/** Writes MANIFEST.json, which lists a release's declarations, its waivers and answers, and the hash of each file. */
export function manifestFile(record: PackRecord, files: ManifestFile[], shipped: readonly Waiver[]): PackFile {
  const { waivers, answers } = manifestWaivers(shipped);
  // A manifest with no answers keeps format 1, so that older versions of this tool can read it.
  const formatVersion = answers.length > 0 ? MANIFEST_FORMAT : 1;
  const head: Omit<Manifest, 'files'> = { formatVersion, tool: TOOL, ...record, waivers };
  const lists = [...(answers.length > 0 ? [longList('answers', answers)] : []), longList('files', files)];
  return textFile(MANIFEST_PATH, `${[JSON.stringify(head, null, 2).slice(0, -2), ...lists].join(',\n')}\n}\n`);
}

/**
 * The waivers and answers for the manifest. An answer's folder is dropped, because the build has already checked that
 * its value is answered wherever it appears.
 */
export function manifestWaivers(shipped: readonly Waiver[]): Required<Pick<Manifest, 'waivers' | 'answers'>> {
  const entries = shipped.map(stored);
  const answers = new Map(entries.filter(isAnswer).map((answer) => [JSON.stringify(answer), answer]));
  return { waivers: entries.filter((entry) => !isAnswer(entry)), answers: [...answers.values()].sort(compareEntries) };
}

/** Writes one item per line, which keeps a large manifest readable and its diffs short. */
function longList(key: keyof Manifest, items: readonly object[]): string {
  return `  "${key}": [\n${items.map((item) => `    ${JSON.stringify(item)}`).join(',\n')}\n  ]`;
}

// A file takes five JSON values, and four more if it is vendored. The rest is room for the declarations and the
// waivers.
const MOST_VALUES = LIMITS.files * 16;

/** Reads and validates the manifest. If the tree has none, the result has neither a manifest nor findings. */
export function readManifest(tree: FileTree): { manifest?: Manifest; findings: RawFinding[] } {
  const text = tree.text(MANIFEST_PATH);
  if (text === undefined) return { findings: [] };
  const invalid = (message: string): RawFinding => finding('manifest/invalid', MANIFEST_PATH, { message });
  if (hasTooManyValues(text)) return { findings: [invalid('the manifest holds more than any pack can need')] };
  const parsed = parseJson(text);
  if (parsed === undefined) return { findings: [invalid('the manifest is not valid JSON')] };
  if (Number(parsed?.formatVersion) > MANIFEST_FORMAT)
    return { findings: [finding('manifest/newer-format', MANIFEST_PATH)] };
  // Only the first fault is reported, because an untrusted manifest could have millions.
  const [fault] = schemaFaults(parsed, manifestSchema, 1);
  return fault ? { findings: [invalid(fault.message)] } : { manifest: parsed as Manifest, findings: [] };
}

/** Counts values before parsing, because JSON such as "[[],[],...]" takes many times its size in memory. */
function hasTooManyValues(text: string): boolean {
  const opening = /[,[{]/g;
  let count = 0;
  while (count <= MOST_VALUES && opening.test(text)) count++;
  return count > MOST_VALUES;
}

function parseJson(text: string): Partial<Manifest> | null | undefined {
  return attempt(() => JSON.parse(text));
}

export interface FileDifference {
  path: string;
  kind: 'missing' | 'extra' | 'content' | 'mode';
}

/** Lists the files that `actual` lacks, adds or has changed. */
export function fileDifferences(expected: readonly ManifestFile[], actual: readonly ManifestFile[]): FileDifference[] {
  const unseen = new Map(actual.map((file) => [file.path, file]));
  const differences: FileDifference[] = [];
  for (const { path, size, sha256, mode } of expected) {
    const file = unseen.get(path);
    unseen.delete(path);
    if (file === undefined) differences.push({ path, kind: 'missing' });
    else if (file.sha256 !== sha256 || file.size !== size) differences.push({ path, kind: 'content' });
    else if (file.mode !== mode) differences.push({ path, kind: 'mode' });
  }
  return differences.concat([...unseen.keys()].map((path) => ({ path, kind: 'extra' })));
}

const DIFFERENCE_CODES = {
  missing: 'manifest/missing-file',
  extra: 'manifest/unlisted-file',
  content: 'manifest/changed-file',
  mode: 'manifest/changed-mode',
} as const;

export function checkAgainstManifest(manifest: Manifest, top: string, files: readonly ManifestFile[]): RawFinding[] {
  const others = files.filter(({ path }) => path !== MANIFEST_PATH);
  const findings = fileDifferences(manifest.files, others).map(({ path, kind }) =>
    finding(DIFFERENCE_CODES[kind], path),
  );
  if (top !== manifest.name) {
    findings.push(
      finding('manifest/wrong-folder', '', {
        message: `the top folder is "${top}", but the manifest names "${manifest.name}"`,
      }),
    );
  }
  return findings;
}
