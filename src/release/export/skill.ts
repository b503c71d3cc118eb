import { posix } from 'node:path';
import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, foldPath, lineage } from '../../core/paths.js';
import type { Skill } from '../../core/skills.js';
import { locator } from '../../core/text.js';
import { FileTree, type PackFile } from '../../core/tree.js';
import type { Component } from '../../license/component.js';
import { termsLookup } from './terms.js';

/** One skill's files, taken out of the pack so that the skill can be used by itself. */
export interface SkillBundle {
  skill: Skill;
  /** The name of its zip and its folder. */
  name: string;
  tree: FileTree;
  /** The licence files that were added, by their path in the zip. */
  added: string[];
  findings: RawFinding[];
}

const PLAIN_NAME = /^[a-z0-9][\w.-]{0,63}$/i;

/** Returns a function that takes a skill out of its pack, together with the licence files that apply to it. */
export function skillBundler(pack: FileTree, components: readonly Component[]): (skill: Skill) => SkillBundle {
  const termsOf = termsLookup(pack, components);
  return (skill) => {
    const { folder } = skill;
    const own = pack.under(folder).map((file) => ({ ...file, path: posix.relative(`/${folder}`, `/${file.path}`) }));
    const added = placeTerms(termsOf(skill), own);
    return {
      skill,
      name: PLAIN_NAME.test(skill.name) ? skill.name : skill.folderName,
      tree: new FileTree([...own, ...added]),
      added: added.map(({ path }) => path),
      findings: outwardLinks(skill),
    };
  };
}

/** Puts each licence file beside SKILL.md. If the skill has a file of that name, "pack-" is put before the name. */
function placeTerms(terms: readonly PackFile[], own: readonly PackFile[]): PackFile[] {
  const taken = new Set(own.flatMap(({ path }) => lineage(foldPath(path))));
  return terms.map((file) => {
    let path = baseName(file.path);
    while (taken.has(foldPath(path))) path = `pack-${path}`;
    taken.add(foldPath(path));
    return { ...file, path };
  });
}

function outwardLinks({ path, text }: Skill): RawFinding[] {
  const locate = locator(text);
  const message = "this link leads out of the skill's folder, so its target is not exported";
  return Array.from(text.matchAll(/\]\(<?(?:\.\/)?\.\.\//g), ({ index }) =>
    finding('skill/not-portable', path, { ...locate(index), message }),
  );
}
