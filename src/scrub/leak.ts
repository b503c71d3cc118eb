import { CATALOGUE, type Code, type Severity } from '../core/finding.js';
import type { Position } from '../core/text.js';
import type { Cause } from './containers/member.js';
import type { Match } from './rule.js';

/** Something in a file that must not be published, such as a token or an address, with its value and its position. */
export interface Leak extends Partial<Position>, Pick<Match, 'proven' | 'repeatOf' | 'plain' | 'inside'> {
  code: Code;
  severity: Severity;
  message: string;
  value: Buffer;
  /** The bytes whose digest a waiver records, if they differ from `value`. */
  waivedAs?: Buffer;
  /** Why content was not scanned. */
  cause?: Cause;
}

/** The start of the leak's value after decoding, with one character for each byte. */
export function plainOf({ plain, value }: Leak): string {
  return plain ?? value.toString('latin1', 0, 300);
}

/** Replaces the line and column of a leak inside a container with a description, such as "on page 3". */
export function withPlace({ line: _, column: __, ...leak }: Leak, place: string): Leak {
  return place === '' ? leak : { ...leak, message: `${leak.message}, ${place}` };
}

/** A key that is the same for two leaks of the same kind and value, wherever they are. */
export function keyOf({ code, value }: Leak): string {
  return `${code} ${value.toString('latin1')}`;
}

const FIXED_FORMAT_CODES: readonly Code[] = [
  'secret/token',
  'secret/private-key',
  'secret/jwt',
  'secret/webhook-url',
  'secret/url-password',
];

/**
 * Whether a match cannot be chance: it has a recognisable format, or equals a value that the builder's machine knows.
 */
export function isCertain({ code, marked }: Pick<Match, 'code' | 'marked'>): boolean {
  return marked === true || FIXED_FORMAT_CODES.includes(code) || CATALOGUE[code].local === true;
}

const SHORTEST_TOKEN = 16;

/**
 * Filters out leaks that are known already. A PDF stream may give the same value as a page, cut at different points.
 */
export function notAmong(known: readonly Leak[]): (leak: Leak) => boolean {
  const values = [...new Set(known.map(({ value }) => value.toString('latin1')))];
  return ({ value }) => {
    const text = value.toString('latin1');
    return !values.some((other) => other.includes(text) || (other.length >= SHORTEST_TOKEN && text.startsWith(other)));
  };
}
