import coerce from 'semver/functions/coerce.js';

/**
 * Compares by semantic versioning where possible. Otherwise it compares the text, treating runs of digits as numbers.
 */
export function compareVersions(a: string, b: string): number {
  const [left, right] = [a, b].map((version) => coerce(version, { includePrerelease: true, loose: true }));
  const numeric = (version: string): string =>
    version.replace(/\+.*/, '').replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return (left && right && left.compare(right)) || Number(numeric(a) > numeric(b)) - Number(numeric(a) < numeric(b));
}

/**
 * A prerelease is written 2.0.0-beta.1 (https://semver.org/#spec-item-9), or 2.0.0rc1 as in Python. A date such as
 * 2027-01-31 is not one.
 */
export function isPrerelease(version: string): boolean {
  return /^\d+(?:(?:\.\d+)+-|(?:\.\d+)*[.-]?(?:alpha|beta|rc|dev|pre|[ab]\d))/i.test(version);
}

export function newestFirst<Item extends { version: string }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => compareVersions(b.version, a.version));
}
