import { rule, type Shape, textRule } from '../../core/shape.js';

// This file validates the formats of single values in an agent's report, such as times, URIs and names.

const INSTANT = /^(\d{4}-\d\d-\d\d)T([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(Z|[+-](?:[01]\d|2[0-3]):[0-5]\d)$/;

function isInstant(value: string): boolean {
  const [, day, hour, minute, second, zone] = INSTANT.exec(value) ?? [];
  if (day === undefined || !isCalendarDay(day)) return false;
  // A leap second is valid only in the last minute of a UTC day.
  return second !== '60' || new Date(`${day}T${hour}:${minute}:00${zone}`).toISOString().includes('T23:59');
}

function isCalendarDay(day: string): boolean {
  const midnight = new Date(`${day}T00:00:00Z`);
  return !Number.isNaN(midnight.getTime()) && midnight.toISOString().startsWith(day);
}

function isFingerprint(value: unknown): boolean {
  if (typeof value === 'string') return /^[0-9a-f]{64}$/.test(value);
  return Array.isArray(value) && value.length > 0 && value.every((part) => typeof part === 'string' && part !== '');
}

function isAddress(value: string): boolean {
  const plain = value.replace(/:\/\/\[[\da-f:.]+\]/i, '://host');
  return /^[a-z][a-z\d+.-]*:[\w.~:/?#@!$&'()*+,;=%-]+$/i.test(plain) && !/%(?![\da-f]{2})|#[^#]*#/i.test(plain);
}

export const instant: Shape = textRule('a real time in the form 2027-01-31T09:00:00Z', isInstant);
export const fingerprint: Shape = rule('64 lower-case hex digits, or a list of text segments', isFingerprint);
export const address: Shape = textRule('an absolute URI', isAddress);
export const version: Shape = textRule('a version such as 1.2.1', (value) => /^\d+\.\d+(\.\d+)?$/.test(value));

export const agentName: Shape = textRule('1 to 64 of a-z, 0-9, "_" and "-", starting with a letter', (value) =>
  /^[a-z][a-z0-9_-]{0,63}$/.test(value),
);

export function identifier(longest: number): Shape {
  return textRule(`1 to ${longest} characters`, (value) => value !== '' && [...value].length <= longest);
}
