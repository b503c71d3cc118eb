import { CATALOGUE, type Code } from '../codes/catalogue.js';
import type { Area, Severity } from '../codes/define.js';
import { sha256 } from './bytes.js';

export { CATALOGUE, type Code, type Severity };

export interface Occurrence {
  /** Relative to the pack or folder, with "/" as the separator. "." means the whole pack or folder. */
  path: string;
  line: number | null;
  column: number | null;
}

/** One thing that a check reports. It never contains a secret that was matched. */
export interface Finding extends Occurrence {
  code: Code;
  severity: Severity;
  message: string;
  hint: string;
  /** The id of the question that it belongs to. */
  question?: string;
  /** Other places where the same value appears, in a context where no rule would have found it. */
  repeats?: Occurrence[];
  /** The pack's folder or the archive, where one run covers several. */
  within?: string;
}

/**
 * A file or folder on disk. `exact` is false if it only contains the finding's file, as an archive contains its
 * members.
 */
export interface Place {
  location: string;
  exact: boolean;
}

/** Returns the places on disk that correspond to a finding's path, best match first. */
export type Locator = (path: string) => Place[];

/**
 * The key under which a finding carries its `Locator`. It is a symbol, so that JSON and redacted copies leave it out.
 */
export const LOCATOR: unique symbol = Symbol('locator');

/**
 * Marks an entry of `waived` that the reviewer approved, and that no waiver of the author's covers. It is a symbol, so
 * that it changes the wording for people and stays out of JSON. Redacted copies keep it.
 */
export const APPROVED: unique symbol = Symbol('approved');

export type Located = Finding & { [LOCATOR]?: Locator };

/** The question that a finding raises. Findings whose topics have the same key are asked about together. */
export interface Topic {
  /** The key may contain a private value, so it is never shown. */
  key: string;
  /** The question about one value. */
  one: string;
  /** The question about several values. Its first "#" is replaced by their number. */
  many?: string;
  /** The wording for the author's own terminal, which may name what the values have in common. */
  unmasked?: Topic;
  /**
   * A broader question, such as one about all values in tests. It replaces its narrow topics once there are `from` of
   * them.
   */
  wider?: Topic & { from: number };
}

/** A finding before waivers are applied. It can be waived only if it has a digest, which results never include. */
export interface RawFinding extends Finding {
  digest?: string;
  /**
   * The digest of the part of the value that is readable without decoding. A stored waiver may have this digest
   * instead.
   */
  partDigest?: string;
  /** A topic makes the finding a question. Such a finding must be an error and must have a digest. */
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
  /** What was matched. A finding can be waived only if this is given. Only its digest is kept. */
  value?: string | Uint8Array;
  topic?: Topic | undefined;
  repeatOf?: string | undefined;
}

const DIGEST_LENGTH = 32;

/** Makes a finding. The catalogue entry of its code supplies whatever `detail` leaves out. */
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

/** The digest that a waiver stores, so that it does not have to store the value. */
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

/** Returns undefined for a rule that this version does not know. A stored waiver can name such a rule. */
export function areaOf(rule: string): Area | undefined {
  return CATALOGUE[rule as Code]?.area;
}

/**
 * The key that matches an answer to findings. It includes the kind of leak, because an answer that allows a value as a
 * login must not also allow it as a password.
 */
export function answerKey(rule: string, digest: string | undefined): string {
  return `${CATALOGUE[rule as Code]?.leak ?? areaOf(rule)}\0${digest}`;
}
