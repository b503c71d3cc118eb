import type { Severity } from '../core/finding.js';

/**
 * Limits how many matches the secret scan keeps for one file. Warnings are counted separately, so that they never crowd
 * out an error.
 */
export class Quota {
  /** The worst severity among the matches that were dropped. */
  dropped: Severity | undefined;
  readonly #limit: number;
  #errorsLeft: number;
  #warningsLeft: number;

  constructor(limit: number) {
    this.#limit = limit;
    this.#errorsLeft = limit;
    this.#warningsLeft = limit;
  }

  /** Counts one match, and returns whether there was still room for it. */
  admits(severity: Severity): boolean {
    if ((severity === 'error' ? this.#errorsLeft-- : this.#warningsLeft--) > 0) return true;
    this.drop(severity);
    return false;
  }

  drop(severity: Severity): void {
    if (this.dropped !== 'error') this.dropped = severity;
  }

  /**
   * A separate quota of the same size. The scan uses it to cap the candidates that it collects from one reading of a
   * text, so that those which it later rules out do not use up the file's quota.
   */
  fresh(): Quota {
    return new Quota(this.#limit);
  }
}
