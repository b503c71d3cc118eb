import type { Check } from '../core/check.js';
import { finding, type RawFinding } from '../core/finding.js';
import type { SourceType, VendoredRecord } from '../core/record.js';
import type { Subject } from '../core/subject.js';
import { compareWithRecord, ownFiles } from './provenance-files.js';

export const check: Check = { area: 'license', run: checkProvenance };

const PINS: Readonly<Record<Exclude<SourceType, 'record'>, { shape: RegExp; name: string }>> = {
  git: { shape: /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/i, name: 'a full commit id' },
  npm: { shape: /^sha512-[A-Za-z0-9+/]{86}==$/, name: 'an npm integrity string' },
  https: { shape: /^[0-9a-f]{64}$/, name: 'a sha256' },
};

const NEEDED = {
  source: '`source` (where it came from)',
  license: '`license` (an SPDX id)',
  copyright: '`copyright` (who holds it)',
} as const;
const PLACEHOLDER = /^\s*(?:(?:todo|tbd|fixme)\b.*|unknown|\?+|\.\.\.|<[^<>]*>)?\s*$/i;

/**
 * Checks that each vendored folder has a complete record and a full pin, and that its files match the record. It works
 * the same on a source folder and on an archive.
 */
function checkProvenance({ tree, record: pack }: Subject): RawFinding[] {
  const records = pack?.vendored ?? [];
  const folders = new Set(records.map(({ path }) => path));
  const seen = new Set<string>();
  return records.flatMap((record) => {
    if (seen.has(record.path)) return [finding('provenance/duplicate-record', record.path)];
    seen.add(record.path);
    const files = ownFiles(tree, record.path, folders);
    return [...checkComplete(record), ...checkPin(record), ...compareWithRecord(record, files)];
  });
}

export function checkComplete(record: Pick<VendoredRecord, 'path' | keyof typeof NEEDED>): RawFinding[] {
  const lacking = (Object.keys(NEEDED) as (keyof typeof NEEDED)[]).filter((key) => PLACEHOLDER.test(record[key] ?? ''));
  if (lacking.length === 0) return [];
  return [
    finding('provenance/incomplete-record', record.path, {
      message: `its vendor entry does not fill in ${lacking.map((key) => `\`${key}\``).join(', ')}`,
      hint: `Run \`pack vendor record <pack>\`, or under \`vendor\` in pack.yaml fill in ${lacking.map((key) => NEEDED[key]).join(', ')}.`,
    }),
  ];
}

export function checkPin({ path, type, pin }: Pick<VendoredRecord, 'path' | 'type' | 'pin'>): RawFinding[] {
  if (type === 'record' || PINS[type].shape.test(pin ?? '')) return [];
  const fault = pin === undefined ? 'there is no pin; it must be' : `the pin "${pin}" is not`;
  return [finding('provenance/invalid-pin', path, { message: `${fault} ${PINS[type].name}` })];
}
