import { CATALOGUE, type Code } from '../codes/catalogue.js';
import type { Area, Severity } from '../codes/define.js';
import { sha256 } from './bytes.js';

export { CATALOGUE, type Code, type Severity };

export interface Occurrence {
  /** Relative to the pack or folder, with "/"; "." is the whole of it. */
  path: string;
  line: number | null;
  column: number | null;
}

export interface Finding extends Occurrence {
  code: Code;
  severity: Severity;
  message: string;
  hint: string;
  /** The id of the question that it belongs to. */
  question?: string;
  /** The other places that hold its value, although no rule would find it there. */
  repeats?: Occurrence[];
  /** The pack's folder or the archive, where one run covers several. */
  within?: string;
}

/** A file or folder on disk. It is not `exact` where it only stands for a path, as an archive does for its members. */
export interface Place {
  location: string;
  exact: boolean;
}

/** The places of a finding's path that exist, best first. */
export type Locator = (path: string) => Place[];

/** A judged finding holds its target's `Locator` under this key, which no JSON or redacted copy has. */
export const LOCATOR: unique symbol = Symbol('locator');

export type Located = Finding & { [LOCATOR]?: Locator };

/** What a finding asks. Findings with the same key have one answer, and so make one question. */
export interface Topic {
  /** It may hold a private value, so it is never shown. */
  key: string;
  /** The question about one value. */
  one: string;
  /** The question about several. Its first "#" is replaced by their number. */
  many?: string;
  /** The same question for the author's own terminal, where it may name what its values share. */
  unmasked?: Topic;
  /** The question that it joins when at least `from` topics would, such as one about everything in tests. */
  wider?: Topic & { from: number };
}

/** A finding before waivers apply. It can be waived only if it has a digest, which never leaves the library. */
export interface RawFinding extends Finding {
  digest?: string;
  /** Of the part of the value that shows without decoding, for a waiver that was written for that part. */
  partDigest?: string;
  /** It makes the finding a question, which must be an error and have a digest. */
  topic?: Topic;
  /** The digest of the finding whose value this one repeats. */
  repeatOf?: string;
}

export interface FindingDetail {
  line?: number | null;
  column?: number | null;
  message?: string;
  hint?: string;
  severity?: Severity;
  /** What was matched. Giving it makes the finding waivable; only its digest is kept. */
  value?: string | Uint8Array;
  topic?: Topic | undefined;
  repeatOf?: string | undefined;
}

const DIGEST_LENGTH = 32;

export function finding(code: Code, path: string, detail: FindingDetail = {}): RawFinding {
  const entry = CATALOGUE[code];
  return {
    code,
    severity: detail.severity ?? entry.severity,
    path: path === '' ? '.' : path,
    line: detail.line ?? null,
    column: detail.column ?? null,
    message: detail.message ?? entry.summary,
    hint: detail.hint ?? entry.hint,
    ...(detail.value !== undefined && { digest: digestOf(detail.value) }),
    ...(detail.topic && { topic: detail.topic }),
    ...(detail.repeatOf && { repeatOf: detail.repeatOf }),
  };
}

/** What a waiver holds in place of the value. */
export function digestOf(value: string | Uint8Array): string {
  return sha256(value).slice(0, DIGEST_LENGTH);
}

/** `path:line:column`, as editors and terminals read it, without the parts that are not known. */
export function placeText(path: string, line?: number | null, column?: number | null): string {
  return [path, line, line && column].filter(Boolean).join(':');
}

export function hasErrors(findings: readonly Finding[]): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

/** Undefined for a rule that this version does not know, as a waiver may name. */
export function areaOf(rule: string): Area | undefined {
  return CATALOGUE[rule as Code]?.area;
}

/** What one answer covers. A login that may be published is still no password that may be, so the kinds are kept apart. */
export function answerKey(rule: string, digest: string | undefined): string {
  return `${CATALOGUE[rule as Code]?.leak ?? areaOf(rule)}\0${digest}`;
}
