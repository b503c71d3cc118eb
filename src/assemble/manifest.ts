import { MANIFEST_FORMAT, MANIFEST_PATH, type Manifest, type ManifestFile, type PackRecord } from '../model/record.js';
import { TOOL } from '../model/tool.js';
import { type PackFile, textFile } from '../model/tree.js';
import type { Waiver } from '../model/waivers.js';

export function manifestFile(record: PackRecord, files: ManifestFile[], waivers: Waiver[]): PackFile {
  const head: Omit<Manifest, 'files'> = { formatVersion: MANIFEST_FORMAT, tool: TOOL, ...record, waivers };
  // One line a file keeps a large manifest readable and its diffs short.
  const rows = files.map((file) => `    ${JSON.stringify(file)}`).join(',\n');
  return textFile(MANIFEST_PATH, `${JSON.stringify(head, null, 2).slice(0, -2)},\n  "files": [\n${rows}\n  ]\n}\n`);
}
