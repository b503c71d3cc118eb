import { answerKey, areaOf, CATALOGUE, type Code, finding, type RawFinding } from './finding.js';
import { groupBy } from './groups.js';
import { baseName, isUnder } from './paths.js';
import { ANSWERS_FILE } from './recipe.js';
import type { StoredWaiver } from './record.js';
import { plural } from './text.js';

export type { StoredWaiver };

/** Where a waiver is written down. */
export interface Origin {
  /** The file on disk. */
  location: string;
  /** The same file, as a finding names it. */
  path: string;
  entry: StoredWaiver;
}

/**
 * A waiver accepts one finding in one file. An answer has no path, and allows a value wherever it appears. Paths here
 * are relative to the pack or folder being checked, wherever the entry was saved.
 */
export interface Waiver extends StoredWaiver {
  /** An answer covers only this folder. Without one, it covers the whole target. */
  under?: string;
  origin?: Origin;
  /** It also covers files that this run does not read, so the run cannot tell whether it is stale. */
  reachesFurther?: boolean;
}

/** Drops the fields that exist only during a run, leaving what is saved in a file. */
export function stored({ under: _, origin: __, reachesFurther: ___, ...entry }: Waiver): StoredWaiver {
  return entry;
}

export function isAnswer({ path }: StoredWaiver): boolean {
  return path === undefined;
}

/** A waiver covers its one file, and an answer its folder. */
export function coversPath({ path, under = '' }: Waiver, file: string): boolean {
  return path === undefined ? file === under || isUnder(file, under) : file === path;
}

/** Returns a copy of the waiver with its path converted by `move`, for example to be relative to another folder. */
export function movedWaiver(waiver: Waiver, move: (path: string) => string): Waiver {
  return waiver.path === undefined ? waiver : { ...waiver, path: move(waiver.path) };
}

/** The rules that judge a licence text. Their findings carry the digest of the whole text. */
const LICENSE_TEXT_RULE = /^license\/(?:altered-text|extra-text|unknown|no-redistribution|non-commercial)$/;

/**
 * The key that matches a waiver to a finding. The rules for secrets share a key, and so do those for licence texts,
 * because a later version of pack may report the same value under another rule.
 */
function keyOf(rule: string, path: string | undefined, digest: string | undefined): string {
  if (path === undefined) return answerKey(rule, digest);
  if (LICENSE_TEXT_RULE.test(rule)) return `license text\0${path}\0${digest}`;
  return `${rule.startsWith('secret/') && !isLocal({ rule }) ? 'secret' : rule}\0${path}\0${digest}`;
}

/** Two entries of one file that have the same key cover the same findings. */
export function entryKey({ rule, path, digest }: StoredWaiver): string {
  return keyOf(rule, path, digest);
}

const IDENTITY_RULES = Object.keys(CATALOGUE).filter((rule) => rule.startsWith('identity/') && !isLocal({ rule }));

/**
 * The rules under which a finding may have been waived. Up to 0.2.0, a weak password that overlapped an identity
 * finding was reported under the identity's rule, and stored waivers and reviews still use that rule.
 */
export function rulesFor(code: string): string[] {
  return code === 'secret/weak-password' ? [...IDENTITY_RULES, code] : [code];
}

/** Every waiver that covers a finding. The last is the one that counts. */
function covering(waivers: readonly Waiver[]): (found: RawFinding) => Waiver[] {
  const byKey = groupBy(waivers, entryKey);
  return ({ code, path, digest, partDigest, topic }) => {
    const answers = (topic && byKey.get(keyOf(code, undefined, digest))) ?? [];
    return [
      ...answers.filter((answer) => coversPath(answer, path)),
      ...(byKey.get(keyOf(code, path, partDigest)) ?? []),
      ...rulesFor(code).flatMap((rule) => byKey.get(keyOf(rule, path, digest)) ?? []),
    ];
  };
}

/**
 * Returns a function that finds a finding's waiver. It matches the value and not the line, so a waiver survives edits
 * elsewhere in the file, and does not cover a new value.
 */
export function waiverLookup(waivers: readonly Waiver[]): (found: RawFinding) => Waiver | undefined {
  const waiversOf = covering(waivers);
  return (found) => waiversOf(found).at(-1);
}

/** Nobody but the author knows whether a value is private, so their answer counts even where their waivers do not. */
function onlyAuthorCanAnswer({ code, topic }: RawFinding): boolean {
  return topic !== undefined && areaOf(code) === 'scrub';
}

/**
 * Returns a test of whether a finding is still open, which means that nothing covers it. Unless `trustWaivers` is set,
 * only the scrub's questions can be covered.
 */
export function openTest(waivers: readonly Waiver[], trustWaivers: boolean): (found: RawFinding) => boolean {
  const waiverOf = waiverLookup(waivers);
  return (found) => !(waiverOf(found) && (trustWaivers || onlyAuthorCanAnswer(found)));
}

/**
 * Whether the rule depends on this machine, for example on its login name. Such a waiver may be needed on another
 * machine.
 */
export function isLocal({ rule }: Pick<Waiver, 'rule'>): boolean {
  return CATALOGUE[rule as Code]?.local === true;
}

/**
 * The waivers that go into the manifest: those that match a finding. Machine-dependent ones are left out, so that every
 * machine builds the same bytes.
 */
export function shippedWaivers(waivers: readonly Waiver[], findings: readonly RawFinding[]): Waiver[] {
  const used = new Set(findings.map(waiverLookup(waivers)));
  return waivers.filter((waiver) => used.has(waiver) && !isLocal(waiver));
}

/** The entries that cover at least one of the findings. */
export function usedOrigins(waivers: readonly Waiver[], findings: readonly RawFinding[]): Set<Origin> {
  return new Set(findings.flatMap(covering(waivers)).flatMap(({ origin }) => origin ?? []));
}

/** Warns of waivers that match no finding. Pass only those whose rules ran. An answers file gets one warning in all. */
export function staleWaivers(waivers: readonly Waiver[], findings: readonly RawFinding[]): RawFinding[] {
  const needed = usedOrigins(waivers, findings);
  for (const waiver of waivers)
    if (waiver.origin && (waiver.reachesFurther || isLocal(waiver))) needed.add(waiver.origin);
  const stale = new Set(waivers.flatMap(({ origin }) => (origin && !needed.has(origin) ? origin : [])));
  return [...groupBy([...stale], ({ path }) => path)].flatMap(([path, origins]) => {
    const messages =
      baseName(path) === ANSWERS_FILE
        ? [`${plural(origins.length, 'entry matches', 'entries match')} no finding`]
        : origins.map(({ entry }) => `the waiver of ${entry.rule} in ${entry.path} matches no finding`);
    return messages.map((message) => finding('source/stale-waiver', path, { message }));
  });
}
