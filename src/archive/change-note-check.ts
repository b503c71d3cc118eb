import { finding, type RawFinding } from '../model/finding.js';

export interface ArchiveFacts {
  sha256: string;
  bytes: number;
  files: number;
  contentDigest: () => string;
  /** Prose may quote these too; they are not claims about the archive. */
  fileHashes: () => ReadonlySet<string>;
}

interface Claims {
  hashes: string[];
  sizes: number[];
  counts: number[];
}

const HASH = /(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])/gi;
const NUMBER = String.raw`(?<![\w.,])(\d{1,3}(?:[,_ \u00a0\u202f]\d{3}){1,4}|\d{1,15})(?![.,]?\d)`;
const LABEL_END = String.raw`[\s:=|*\x60"]{1,12}`;
const SIZE = new RegExp(
  String.raw`${NUMBER}[*\x60]{0,2}[ -]?(?:bytes?|B)\b|\b(?:size|bytes)(?: \(bytes\)| in bytes)?${LABEL_END}${NUMBER}(?! ?[kmg]i?b| files)`,
  'gi',
);
const COUNT = new RegExp(
  String.raw`${NUMBER}[*\x60]{0,2} files?\b(?! (?:were |was )?(?:changed|added|removed|edited|updated))|\b(?:file[ _]?count${LABEL_END}|files(?=[*" ]{0,3}[:=|])${LABEL_END})${NUMBER}`,
  'gi',
);
// Our own notes open with their pins, so nothing in their prose is taken for one.
const OWN_PINS = /^- Archive: .*\r?\n(?:- .*\r?\n?){4}/m;

function numbers(text: string, pattern: RegExp): number[] {
  return [...text.matchAll(pattern)].map(([, before, after]) => Number((before ?? after ?? '').replace(/\D/g, '')));
}

function claimsOf(note: string): Claims {
  const own = OWN_PINS.exec(note)?.[0];
  const text = own?.includes('- Content digest') ? own : note;
  const hashes = [...new Set((text.match(HASH) ?? []).map((hash) => hash.toLowerCase()))];
  return { hashes, sizes: numbers(text, SIZE), counts: numbers(text, COUNT) };
}

/** A note that the user gave must pin these very bytes. One that merely lies beside the archive must not contradict it. */
export function checkChangeNote(note: string, name: string, archive: ArchiveFacts, given: boolean): RawFinding[] {
  const { sizes, counts, hashes: quoted } = claimsOf(note);
  const fileHashes = quoted[0] === archive.sha256 ? undefined : archive.fileHashes();
  const hashes = quoted.filter((hash) => !fileHashes?.has(hash));
  const mismatch = (message: string): RawFinding => finding('manifest/change-note', name, { message });
  if (hashes.length === 0 && given) return [mismatch('the changeNote states no sha256, so it pins nothing')];

  if (hashes.length > 0 && !hashes.includes(archive.sha256)) {
    if (!hashes.includes(archive.contentDigest()))
      return [mismatch(`the changeNote states another sha256; the archive's is ${archive.sha256}`)];
    return [finding('manifest/recompressed', name, { severity: given ? 'error' : 'warning' })];
  }
  const findings: RawFinding[] = [];
  if (sizes.length > 0 && !sizes.includes(archive.bytes))
    findings.push(mismatch(`the changeNote states ${sizes[0]} bytes; the archive has ${archive.bytes}`));
  if (counts.length > 0 && !counts.includes(archive.files))
    findings.push(mismatch(`the changeNote states ${counts[0]} files; the archive has ${archive.files}`));
  // Prose that names several hashes may name this one as the version that it replaces.
  if (given && hashes[0] !== archive.sha256 && (sizes.length === 0 || sizes[0] !== archive.bytes)) {
    findings.push(
      mismatch("the changeNote states several hashes, and this archive's is not the first; pin it with --sha256"),
    );
  }
  return findings;
}
