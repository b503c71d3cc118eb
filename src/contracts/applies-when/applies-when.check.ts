import type { Check, CheckContext } from '../../core/check.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { discoverSkills, type Skill } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { hasUtf8Bom } from '../../core/text.js';
import { readPredicates } from './read.js';

export const check: Check = { area: 'contracts', run: checkAppliesWhen };

/**
 * Checks each skill's `applies_when`. A skill that has one, or is in a pack with a fact registry, is meant to be loaded
 * by a router: a program that picks skills by their conditions. So this also checks that the skill's file meets the
 * rules of the format's own loader (https://github.com/nevenincs/cadrumo), which is stricter than Hermes.
 */
function checkAppliesWhen(subject: Subject, context: CheckContext): RawFinding[] {
  const { findings, vocabulary, skills } = readPredicates(subject, { ...context, skills: discoverSkills(subject) });
  const routed = skills.filter(({ predicate }) => vocabulary.registry || predicate !== 'absent');
  return findings.concat(
    routed.flatMap(({ skill }) => checkLoadable(skill)),
    // Folder names are checked only in a pack. Elsewhere, a user may have copied the skill to a folder with any name.
    subject.record ? routed.flatMap(({ skill }) => checkFolderName(skill)) : [],
  );
}

function checkLoadable({ path, bytes, head, parsed, frontMatter }: Skill): RawFinding[] {
  const lacking = ['name', 'description'].filter((key) => typeof frontMatter?.[key] !== 'string');
  const messages = [
    ...(hasUtf8Bom(bytes) ? ['the file has a byte order mark before its front matter'] : []),
    ...(parsed.yaml && !head.endsWith('\n') ? ['no line break follows the front matter'] : []),
    ...(lacking.length > 0 ? [`the front matter gives no ${lacking.join(' and no ')}`] : []),
  ];
  return messages.map((message) => finding('applies-when/unloadable', path, { line: 1, message }));
}

function checkFolderName({ path, name, folderName, frontMatter, lineOf }: Skill): RawFinding[] {
  if (name === folderName || frontMatter?.applies_when == null) return [];
  const message =
    "the skill's name differs from its folder's name, so a router that reads applies_when would refuse it";
  const detail = { line: lineOf(['name']), message, hint: 'Rename the folder, or change `name`.', value: name };
  return [finding('applies-when/unloadable', path, detail)];
}
