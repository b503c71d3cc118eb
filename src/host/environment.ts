import { homedir, hostname, userInfo } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { PackError } from '../core/errors.js';
import { ARCHIVE_TIME } from '../core/release-names.js';

// This file reads what pack needs to know of the machine: its variables, user, clock and standard folders.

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

/** Every login name that the system or the environment gives for the current user. */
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

/**
 * The folder of Hermes's default profile, which has the other profiles under profiles/. See hermes_constants.py in
 * Hermes.
 */
export function hermesRoot(): string {
  const home = environmentVariable('HERMES_HOME');
  if (home !== undefined) return basename(dirname(home)) === 'profiles' ? dirname(dirname(home)) : home;
  // LOCALAPPDATA can be set under WSL too, but Hermes uses it only on Windows.
  if (process.platform !== 'win32') return join(homedir(), '.hermes');
  return join(environmentVariable('LOCALAPPDATA') ?? join(homedir(), 'AppData', 'Local'), 'hermes');
}

export function currentTime(): Date {
  return new Date();
}

/** An RFC 3339 time for formats that require one. It never comes from the clock, so that the output is reproducible. */
export function documentTime(released?: string): string {
  if (released !== undefined) return `${released}T00:00:00Z`;
  const epoch = environmentVariable('SOURCE_DATE_EPOCH');
  if (epoch !== undefined && !/^\d{1,11}$/.test(epoch))
    throw new PackError(
      'usage',
      'SOURCE_DATE_EPOCH is not a number of seconds',
      'Set it to the seconds since 1970, or unset it.',
    );
  const time = epoch === undefined ? ARCHIVE_TIME : new Date(Number(epoch) * 1000);
  return time.toISOString().replace('.000', '');
}

export function cacheFolder(): string {
  const base = environmentVariable('XDG_CACHE_HOME') ?? environmentVariable('LOCALAPPDATA');
  return resolve(environmentVariable('PACK_CACHE_DIR') ?? join(base ?? join(homedir(), '.cache'), 'packwright'));
}

/**
 * Where users' files are backed up before an edit. It is outside any repository, and not a cache, which the system may
 * empty.
 */
export function originalsFolder(): string {
  const base = environmentVariable('XDG_STATE_HOME') ?? environmentVariable('LOCALAPPDATA');
  const state = environmentVariable('PACK_STATE_DIR') ?? join(base ?? join(homedir(), '.local', 'state'), 'packwright');
  return resolve(state, 'originals');
}
