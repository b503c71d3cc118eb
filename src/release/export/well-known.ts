import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { attempt, PackError } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { joinPath } from '../../core/paths.js';
import { textOf } from '../../core/text.js';
import { type PackFile, textFile } from '../../core/tree.js';
import { isMapping } from '../../core/yaml.js';
import { readIfPresent } from '../../host/files.js';
import { makeFolder } from '../../host/writer/disk.js';
import { applyChanges, editing } from '../../host/writer/writer.js';
import type { SkillBundle } from './skill.js';

const WELL_KNOWN = '.well-known/skills';
const INDEX = `${WELL_KNOWN}/index.json`;
const INDEX_FORMAT = 1;

interface IndexEntry {
  name: string;
  description: string;
  files: string[];
  /** Ours, so that a later export knows what it may replace. Hermes ignores it. */
  pack?: string;
}

/** Hermes fetches each file as text, from an address that it makes by appending the file's path unescaped. */
export function textFaults({ skill, tree, name }: SkillBundle): RawFinding[] {
  return tree.files.flatMap(({ path, bytes }) => {
    const refusal = (message: string): RawFinding[] => [
      finding('skill/not-exportable', joinPath(skill.folder, path), { message }),
    ];
    if (!isUtf8(bytes) || bytes.includes(0)) return refusal('Hermes fetches these files as text, and this one is not');
    return /[#?]|%[\da-f]{2}/i.test(`${name}/${path}`) ? refusal('this name means something else in an address') : [];
  });
}

/** Replaces this pack's skills in a site's index, keeps everyone else's, and returns the files written. */
export function writeWellKnown(site: string, pack: string, bundles: readonly SkillBundle[]): Promise<PackFile[]> {
  makeFolder(site);
  return editing(site, async () => {
    const before = readIfPresent(join(site, INDEX));
    const index = before ? readIndex(before, join(site, INDEX)) : { formatVersion: INDEX_FORMAT, skills: [] };
    const others = index.skills.filter((entry) => entry.pack !== pack);
    const taken = others.find((entry) => bundles.some(({ name }) => name === entry.name));
    if (taken) throw new PackError('conflict', `${join(site, INDEX)} lists another skill named ${taken.name}`);

    const entries = bundles.map(({ name, skill, tree }) => ({
      name,
      description: skill.description,
      files: tree.files.map(({ path }) => path),
      pack,
    }));
    const files = [
      ...bundles.flatMap(({ name, tree }) => tree.files.map((file) => ({ ...file, path: placeOf(name, file.path) }))),
      textFile(INDEX, `${JSON.stringify({ ...index, skills: [...others, ...entries] }, null, 2)}\n`),
    ];
    const earlier = new Set(index.skills.filter((entry) => entry.pack === pack).flatMap(placesOf)).add(INDEX);
    const written = new Set(files.map(({ path }) => path));
    const withdrawn = [...earlier].filter((path) => !written.has(path));
    await applyChanges(site, [
      ...withdrawn.map((path) => ({ path, overwrite: true })),
      ...files.map(({ path, bytes }) => ({ path, after: bytes, overwrite: earlier.has(path) })),
    ]);
    return files;
  });
}

function placeOf(name: string, path: string): string {
  return `${WELL_KNOWN}/${name}/${path}`;
}

/** An index may have been edited, so a path that leads out of its skill's folder is not followed. */
function placesOf({ name, files }: IndexEntry): string[] {
  const places = Array.isArray(files) ? files.map((path) => placeOf(name, path)) : [];
  return places.filter((path) => !/\\|\/\.{0,2}(?:\/|$)/.test(path));
}

function readIndex(bytes: Buffer, path: string): { skills: IndexEntry[] } {
  const index = attempt(() => JSON.parse(textOf(bytes)));
  if (Array.isArray(index?.skills) && index.skills.every(isMapping)) return index;
  throw new PackError('conflict', `${path} is not an index of skills, and would be overwritten`);
}
