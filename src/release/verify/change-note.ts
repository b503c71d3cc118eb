import { finding, type RawFinding } from '../../core/finding.js';

export interface ArchiveFacts {
  sha256: string;
  bytes: number;
  files: number;
  contentDigest: () => string;
  /** The hashes of the files inside. A note may quote one of these without claiming that it is the archive's hash. */
  fileHashes: () => ReadonlySet<string>;
}

/** What a changeNote says about its archive. A note may be free prose, so these are found by patterns. */
interface Claims {
  hashes: string[];
  /** The hashes that the note does not attribute to an earlier release. */
  current: string[];
  /** Set only for a note that this tool wrote, because only those label the content digest. */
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
// A note that this tool wrote opens with a list of the archive's details. Only that list is read, so that a hash or a
// number in the prose below is not mistaken for one of them.
const OWN_PINS = /^- Archive: .*\r?\n(?:- .*\r?\n?){4}/m;
const EARLIER_RELEASE =
  /\b(?:replac(?:es|ing)|supersed(?:es|ing)|previous(?:ly)?|prior|earlier|former(?:ly)?|old(?:er)?|was)\b/i;
const CLAUSE_END = /[.;)]\s|\n|[0-9a-f]{64}|\b(?:new|now|this|current)\b/i;
const CLAUSE_LENGTH = 160;

function numbers(text: string, pattern: RegExp): number[] {
  return [...text.matchAll(pattern)].map(([, before, after]) => Number((before ?? after ?? '').replace(/\D/g, '')));
}

/** Whether the hash at `offset` is said to be another release's, as in "Replaces 1.0.0 (sha256 ...)". */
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
  // If the note has only one hash, that is the archive's, whatever words come before it.
  const isPlain = text === own || hashes.length === 1;
  return {
    hashes,
    current: isPlain ? hashes : distinct(quoted.filter(({ index }) => !isOfEarlierRelease(text, index))),
    contentDigest: text === own ? hashes[1] : undefined,
    sizes: numbers(text, SIZE),
    counts: numbers(text, COUNT),
  };
}

/**
 * Compares a changeNote with the archive. A note that was `given` with `--change-note` must state this archive's
 * sha256. A note that was only found beside the archive need not, but it must not contradict the archive.
 */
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
  if (hashes.length === 0) return ['the changeNote states no sha256, so it cannot identify the archive'];
  if (contentDigest !== undefined && contentDigest !== archive.contentDigest())
    return ['the changeNote states another content digest'];
  // Among several hashes, the archive's must come first, or else the first size in the note must confirm it.
  const isPinned = current[0] === archive.sha256 || (current.includes(archive.sha256) && sizes[0] === archive.bytes);
  return isPinned
    ? []
    : ['the changeNote states several hashes, and the one that matches may be meant for another release'];
}
