import { type Code, finding, type RawFinding } from '../core/finding.js';

/** A fault past which the stream cannot be followed. */
export class Refusal extends Error {
  readonly code: Code;
  readonly detail: string | undefined;
  /** The entry's name as the archive spells it. */
  readonly entry: string;

  constructor(code: Code, detail?: string, entry = '') {
    super(detail ?? code);
    this.code = code;
    this.detail = detail;
    this.entry = entry;
  }

  get finding(): RawFinding {
    return finding(this.code, this.entry.replace(/^(?:\.\/)*[^/]+\/(?=.)/s, ''), { message: this.detail });
  }
}
