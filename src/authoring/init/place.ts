import { basename, join, resolve, sep } from 'node:path';
import { PackError } from '../../core/errors.js';
import { isProfileName } from '../../hermes/identity.check.js';
import { workingFolder } from '../../host/environment.js';
import { realLocation } from '../../host/files.js';
import { entryAt } from '../../host/writer/disk.js';
import { isPack } from '../../pack/locate.js';

const WORKSPACE = 'packs';

/** A folder that does not exist yet, and that other commands will find by what was typed. */
export function placeFor(typed: string): { name: string; folder: string } {
  const isPath = /[\\/]|^\.\.?$/.test(typed);
  const name = isPath ? basename(resolve(typed)) : typed;
  const folder = isPath || basename(workingFolder()) === WORKSPACE ? typed : join(WORKSPACE, name);
  // A pack in ./<name> would be found first, and built instead of the new one.
  const taken = entryAt(folder) ? folder : isPack(typed) ? typed : undefined;
  if (taken)
    throw new PackError(
      'conflict',
      `${taken} already exists`,
      'Choose another name, or update a copy of a profile with `pack sync`.',
    );
  if (!isProfileName(name) || name !== name.trim().toLowerCase()) throw badName(name);
  return { name, folder };
}

function badName(name: string): PackError {
  const plain = name
    .toLowerCase()
    .replace(/[^a-z\d_]+/g, '-')
    .replace(/^[-_]+|-$/g, '')
    .slice(0, 58);
  return new PackError(
    'usage',
    plain === name && name !== ''
      ? `Hermes reserves the name "${name}"`
      : 'a name is 1 to 64 of a-z, 0-9, "_" and "-", starting with a letter or digit',
    `Try ${isProfileName(plain) ? plain : `${plain || 'my'}-agent`}.`,
  );
}

export function refuseInside(folder: string, profile: string): void {
  if (!realLocation(folder).startsWith(realLocation(profile) + sep)) return;
  throw new PackError('conflict', 'the pack would be written inside the profile', 'Run this from a folder outside it.');
}
