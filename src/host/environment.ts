import { homedir, hostname, userInfo } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { PackError } from '../core/errors.js';
import { ARCHIVE_TIME } from '../core/release-names.js';

/** An empty variable counts as unset. */
export function environmentVariable(name: string): string | undefined {
  return process.env[name] || undefined;
}

export function workingFolder(): string {
  return process.cwd();
}

function accountName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a user id that has no account.
    return undefined;
  }
}

export function variables(...names: string[]): string[] {
  return names.flatMap((name) => environmentVariable(name) ?? []);
}

/** Every name that this user is logged in under. */
export function loginNames(): string[] {
  const homes = variables('HOME', 'USERPROFILE').map(
    (home) => /[\\/](?:home|Users)[\\/]([^\\/]+)[\\/]?$/.exec(home)?.[1],
  );
  const names = [accountName(), ...homes, ...variables('USER', 'LOGNAME', 'USERNAME', 'SUDO_USER')];
  return names.filter((name) => name !== undefined);
}

export function hostNames(): string[] {
  return [hostname(), ...variables('HOSTNAME', 'COMPUTERNAME')];
}

/** Where Hermes keeps its default profile, and the others under profiles/. */
export function hermesRoot(): string {
  const home = environmentVariable('HERMES_HOME');
  if (home !== undefined) return basename(dirname(home)) === 'profiles' ? dirname(dirname(home)) : home;
  // WSL may pass LOCALAPPDATA on, and Hermes ignores it there.
  if (process.platform !== 'win32') return join(homedir(), '.hermes');
  return join(environmentVariable('LOCALAPPDATA') ?? join(homedir(), 'AppData', 'Local'), 'hermes');
}

export function currentTime(): Date {
  return new Date();
}

/** The RFC 3339 time for a format that demands one. It never comes from the clock. */
export function documentTime(released?: string): string {
  if (released !== undefined) return `${released}T00:00:00Z`;
  const epoch = environmentVariable('SOURCE_DATE_EPOCH');
  if (epoch !== undefined && !/^\d{1,11}$/.test(epoch))
    throw new PackError('usage', 'SOURCE_DATE_EPOCH is not a number of seconds');
  const time = epoch === undefined ? ARCHIVE_TIME : new Date(Number(epoch) * 1000);
  return time.toISOString().replace('.000', '');
}

export function cacheFolder(): string {
  const base = environmentVariable('XDG_CACHE_HOME') ?? environmentVariable('LOCALAPPDATA');
  return resolve(environmentVariable('PACK_CACHE_DIR') ?? join(base ?? join(homedir(), '.cache'), 'packwright'));
}

/** Outside every repository and pack, and not in a cache, which the system may empty. */
export function originalsFolder(): string {
  const base = environmentVariable('XDG_STATE_HOME') ?? environmentVariable('LOCALAPPDATA');
  const state = environmentVariable('PACK_STATE_DIR') ?? join(base ?? join(homedir(), '.local', 'state'), 'packwright');
  return resolve(state, 'originals');
}
