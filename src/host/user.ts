import { homedir, hostname, userInfo } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { environmentVariable } from './environment.js';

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
  const windowsData = environmentVariable('LOCALAPPDATA');
  return windowsData === undefined ? join(homedir(), '.hermes') : join(windowsData, 'hermes');
}
