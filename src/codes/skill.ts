import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'skill/not-portable': {
    severity: 'warning',
    summary: 'the skill may not work outside its pack',
    hint: 'Keep what a skill needs inside its own folder.',
  },
  'skill/nothing-to-export': {
    severity: 'error',
    summary: 'the archive holds no skill',
    hint: 'A skill is a folder below skills/ with a SKILL.md.',
  },
  'skill/none-found': {
    severity: 'error',
    summary: 'there is no SKILL.md here, and nothing else to check',
    hint: 'Give the path of a pack, an archive, a skill or a folder of skills.',
  },
  'skill/misnamed-file': {
    severity: 'error',
    summary: 'Hermes finds a skill only by a file named exactly SKILL.md',
    hint: 'Rename it to SKILL.md.',
  },
  'skill/not-discovered': {
    severity: 'warning',
    summary: 'Hermes will not find a skill here',
    hint: 'Give each skill a folder of its own: skills/<name>/SKILL.md or skills/<category>/<name>/SKILL.md.',
  },
  'skill/not-utf8': {
    severity: 'error',
    summary: 'the file is not UTF-8, so Hermes skips the skill',
    hint: 'Save it as UTF-8 without a byte order mark.',
  },
  'skill/byte-order-mark': {
    severity: 'warning',
    summary: 'a byte order mark hides the front matter from Hermes 0.18.2 and some other loaders',
    hint: 'Save it as UTF-8 without a byte order mark.',
  },
  'skill/no-front-matter': {
    severity: 'warning',
    summary: 'there is no front matter, so the model is shown no description',
    hint: 'Start the file with a `---` line, then `name:` and `description:` lines, then another `---` line.',
  },
  'skill/unread-front-matter': {
    severity: 'error',
    summary: 'Hermes does not read this front matter',
    hint: 'Make `---` the very first line, and close the front matter with another `---` line.',
  },
  'skill/front-matter-too-long': {
    severity: 'error',
    summary: 'the front matter does not close within the 4,000 characters that Hermes reads to list a skill',
    hint: 'Move long values into the body.',
  },
  'skill/invalid-yaml': {
    severity: 'error',
    summary: 'the front matter is not valid YAML',
    hint: 'Correct the YAML at this line. Hermes would show no error: it would guess the fields, and might hide the skill.',
  },
  'skill/wrong-type': {
    severity: 'error',
    summary: 'a field that Hermes needs is not of the type that it expects',
    hint: 'Write it as text, in quotes.',
  },
  'skill/cut-by-comment': {
    severity: 'warning',
    summary: 'YAML reads " #" as the start of a comment, so the description ends here',
    hint: 'Put the whole description in quotes, or move the comment to a line of its own.',
  },
  'skill/ambiguous-value': {
    severity: 'note',
    summary: 'an unquoted value is not read as it is written',
    hint: 'Put it in quotes.',
  },
  'skill/missing-field': {
    severity: 'warning',
    summary: 'a field that the Agent Skills specification requires is missing or empty',
    hint: 'Give both `name` and `description`.',
  },
  'skill/field-too-long': {
    severity: 'warning',
    summary: 'a field is longer than the Agent Skills specification allows',
    hint: 'Shorten it, and move the detail into the body.',
  },
  'skill/name-format': {
    severity: 'warning',
    summary: 'the name does not follow the Agent Skills specification, so other agents may refuse it',
    hint: 'Use lower-case letters and digits, joined by single hyphens.',
  },
  'skill/name-mismatch': {
    severity: 'warning',
    summary: 'the name of the skill differs from the name of its folder',
    hint: 'Make the two the same, because some tools list a skill by one name and open it by the other.',
  },
  'skill/duplicate-name': {
    severity: 'error',
    summary: 'two skills have the same name, so Hermes cannot load either by that name',
    hint: 'Rename one of the skills. Change both its folder and its `name`.',
  },
  'skill/shadowed-name': {
    severity: 'warning',
    summary: 'a Markdown file has the same name as a skill, so Hermes cannot tell which one to open',
    hint: 'Rename the file, or move it into references/.',
  },
  'skill/bundled-name': {
    severity: 'warning',
    summary: 'a skill that Hermes bundles has the same name',
    hint: 'Rename your skill. In a profile that has both, Hermes may be unable to load either by that name.',
  },
  'skill/description-cut': {
    severity: 'note',
    summary: 'the model sees only the start of the description',
    hint: 'Say when to use the skill within the first 57 characters, or shorten the description to 60 characters.',
  },
  'skill/unknown-platform': {
    severity: 'error',
    summary: '`platforms` names no operating system, so Hermes hides the skill everywhere',
    hint: 'Give a list such as [linux, macos, windows], or leave the key out.',
  },
  'skill/ignored-value': {
    severity: 'warning',
    summary: 'Hermes ignores a value in the front matter',
    hint: 'Correct it or remove it.',
  },
  'skill/unknown-key': {
    severity: 'note',
    summary: 'a key is known neither to Hermes nor to the Agent Skills specification',
    hint: 'Move the key under `metadata`. Some other agents refuse unknown keys anywhere else.',
  },
  'skill/empty-body': {
    severity: 'warning',
    summary: 'the skill has no instructions',
    hint: 'Write them below the front matter.',
  },
  'skill/too-large': {
    severity: 'note',
    summary: 'SKILL.md is over 100,000 characters, so the agent cannot edit it',
    hint: 'Move detail into files under references/.',
  },
  'skill/link-not-shipped': {
    severity: 'error',
    summary: 'a link leads to a file that does not ship',
    hint: 'Ship the file (see `include` and `exclude` in pack.yaml), or remove the link.',
  },
  'skill/broken-link': {
    severity: 'warning',
    summary: 'a link leads to a file that does not exist',
    hint: 'Correct the path, or add the file.',
  },
  'skill/folder-link': {
    severity: 'note',
    summary: 'a link leads to a folder, which can abort an install from a hub',
    hint: 'Link to a file in it instead.',
  },
  'skill/hub-guard': {
    severity: 'note',
    summary: 'the security scan that Hermes runs on skills from a hub would refuse this skill',
    hint: 'This matters only for `hermes skills install` from a hub; importing or installing a profile is not affected.',
  },
});
