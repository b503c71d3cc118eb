import { finding, type RawFinding } from '../../core/finding.js';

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
  /** Those that the prose does not give to an earlier release. */
  current: string[];
  /** Only our own notes label it. */
  contentDigest: string | undefined;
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
const EARLIER_RELEASE =
  /\b(?:replac(?:es|ing)|supersed(?:es|ing)|previous(?:ly)?|prior|earlier|former(?:ly)?|old(?:er)?|was)\b/i;
const CLAUSE_END = /[.;)]\s|\n|[0-9a-f]{64}|\b(?:new|now|this|current)\b/i;
const CLAUSE_LENGTH = 160;

function numbers(text: string, pattern: RegExp): number[] {
  return [...text.matchAll(pattern)].map(([, before, after]) => Number((before ?? after ?? '').replace(/\D/g, '')));
}

/** "Replaces 1.0.0 (sha256 ...)" quotes a hash without pinning it. */
function isOfEarlierRelease(text: string, offset: number): boolean {
  const clause =
    text
      .slice(Math.max(0, offset - CLAUSE_LENGTH), offset)
      .split(CLAUSE_END)
      .at(-1) ?? '';
  return EARLIER_RELEASE.test(clause);
}

function claimsOf(note: string): Claims {
  const own = OWN_PINS.exec(note)?.[0];
  const text = own?.includes('- Content digest') ? own : note;
  const quoted = [...text.matchAll(HASH)];
  const distinct = (some: typeof quoted): string[] => [...new Set(some.map(([hash]) => hash.toLowerCase()))];
  const hashes = distinct(quoted);
  // A lone hash is the note's pin, whatever words come before it.
  const isPlain = text === own || hashes.length === 1;
  return {
    hashes,
    current: isPlain ? hashes : distinct(quoted.filter(({ index }) => !isOfEarlierRelease(text, index))),
    contentDigest: text === own ? hashes[1] : undefined,
    sizes: numbers(text, SIZE),
    counts: numbers(text, COUNT),
  };
}

/** A note that the user gave must pin these very bytes. One that merely lies beside the archive must not contradict it. */
export function checkChangeNote(note: string, name: string, archive: ArchiveFacts, given: boolean): RawFinding[] {
  const claims = withoutFileHashes(claimsOf(note), archive);
  const mismatch = (message: string): RawFinding => finding('manifest/change-note', name, { message });
  if (claims.hashes.length > 0 && !claims.hashes.includes(archive.sha256)) {
    return claims.hashes.includes(archive.contentDigest())
      ? [finding('manifest/recompressed', name, { severity: given ? 'error' : 'warning' })]
      : [mismatch(`the changeNote states another sha256; the archive's is ${archive.sha256}`)];
  }
  return [...wrongFigures(claims, archive), ...(given ? pinFaults(claims, archive) : [])].map(mismatch);
}

function withoutFileHashes(claims: Claims, archive: ArchiveFacts): Claims {
  if (claims.current[0] === archive.sha256) return claims;
  const fileHashes = archive.fileHashes();
  const others = (hashes: string[]): string[] => hashes.filter((hash) => !fileHashes.has(hash));
  return { ...claims, hashes: others(claims.hashes), current: others(claims.current) };
}

function wrongFigures({ sizes, counts }: Claims, { bytes, files }: ArchiveFacts): string[] {
  const wrong = (stated: number[], actual: number, unit: string): string[] =>
    stated.length === 0 || stated.includes(actual)
      ? []
      : [`the changeNote states ${stated[0]} ${unit}; the archive has ${actual}`];
  return [...wrong(sizes, bytes, 'bytes'), ...wrong(counts, files, 'files')];
}

function pinFaults({ hashes, current, sizes, contentDigest }: Claims, archive: ArchiveFacts): string[] {
  if (hashes.length === 0) return ['the changeNote states no sha256, so it pins nothing'];
  if (contentDigest !== undefined && contentDigest !== archive.contentDigest())
    return ['the changeNote states another content digest'];
  const isPinned = current[0] === archive.sha256 || (current.includes(archive.sha256) && sizes[0] === archive.bytes);
  return isPinned ? [] : ["the changeNote states several hashes, and this archive's may be that of another release"];
}
