import { isUtf8 } from 'node:buffer';
import { finding, type RawFinding } from '../../core/finding.js';
import { readFrontMatter } from '../../core/front-matter.js';
import { MIB } from '../../core/limits.js';
import { joinPath } from '../../core/paths.js';
import { isSpecifiedName, LONGEST } from './portable.js';
import type { SkillBundle } from './skill.js';

// The limits of the two programs that install skills from a site. The sources are `WellKnownSkillSource` in Hermes's
// tools/skills_hub.py, and `WellKnownProvider` in version 1.7.4 of the `skills` CLI
// (https://github.com/vercel-labs/skills).
const MOST_FILES = 1000;
const MOST_MEBIBYTES = 50;
const BARE_FENCES = /^\ufeff?---\n[\s\S]*\n---/;
const DROPS_INDEX = 'the `skills` CLI would ignore the whole index because of';
const SKIPS = 'the `skills` CLI skips a skill';

/** Why a skill could not be installed from a site, or would stop the site's other skills from being found. */
export function siteFaults(bundle: SkillBundle): RawFinding[] {
  return [...frontMatterFaults(bundle), ...sizeFaults(bundle), ...fileFaults(bundle)];
}

function frontMatterFaults({ skill, name }: SkillBundle): RawFinding[] {
  const refusal = (key: string, message: string): RawFinding[] => [
    finding('skill/not-exportable', skill.path, { message, line: skill.lineOf([key]) }),
  ];
  // Hermes allows a repeated key and the `skills` CLI does not, so read the front matter again, strictly.
  const { data } = readFrontMatter(skill.head);
  if (data === undefined || !BARE_FENCES.test(skill.head))
    return refusal('name', `${SKIPS} unless it starts with valid YAML, with no repeated key, between two "---" lines`);
  if (typeof data.name !== 'string') return refusal('name', `${SKIPS} whose \`name\` is missing or is not text`);
  if (!isSpecifiedName(name))
    return refusal(
      'name',
      `${DROPS_INDEX} the name "${name}"; use up to 64 lower-case letters, digits and single hyphens`,
    );
  if (skill.description === '') return refusal('description', `${DROPS_INDEX} a skill with no \`description\``);
  return skill.description.length > LONGEST.description
    ? refusal('description', `${SKIPS} whose \`description\` has more than ${LONGEST.description} characters`)
    : [];
}

function sizeFaults({ skill, tree }: SkillBundle): RawFinding[] {
  if (tree.files.length <= MOST_FILES && tree.totalBytes <= MOST_MEBIBYTES * MIB) return [];
  const message = `${SKIPS} of more than ${MOST_FILES} files or ${MOST_MEBIBYTES} MiB, its licence files included`;
  return [finding('skill/not-exportable', skill.path, { message })];
}

/** Hermes fetches each file as text, and builds its URL by appending the file's path without escaping it. */
function fileFaults({ skill, tree }: SkillBundle): RawFinding[] {
  return tree.files.flatMap(({ path, bytes }) => {
    const refusal = (message: string): RawFinding[] => [
      finding('skill/not-exportable', joinPath(skill.folder, path), { message }),
    ];
    if (!isUtf8(bytes) || bytes.includes(0))
      return refusal('this file is not UTF-8 text, so Hermes would damage it on download');
    if (path.includes('..')) return refusal(`${DROPS_INDEX} a path with two dots in a row`);
    return /[#?]|%[\da-f]{2}/i.test(path)
      ? refusal('the path has "#", "?" or a "%" escape, so Hermes would request the wrong URL')
      : [];
  });
}
