import { PackError } from '../model/errors.js';
import { ARCHIVE_TIME } from '../model/time.js';
import { environmentVariable } from './environment.js';

/** The RFC 3339 time for a format that demands one. It never comes from the clock. */
export function documentTime(released?: string): string {
  if (released !== undefined) return `${released}T00:00:00Z`;
  const epoch = environmentVariable('SOURCE_DATE_EPOCH');
  if (epoch !== undefined && !/^\d{1,11}$/.test(epoch))
    throw new PackError('SOURCE_DATE_EPOCH is not a number of seconds');
  const time = epoch === undefined ? ARCHIVE_TIME : new Date(Number(epoch) * 1000);
  return time.toISOString().replace('.000', '');
}
