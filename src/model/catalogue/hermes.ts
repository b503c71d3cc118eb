import type { Entries } from './entry.js';

export const hermesEntries = {
  'soul/missing': {
    severity: 'warning',
    summary: 'there is no SOUL.md, so the agent keeps its default identity',
    hint: 'Add SOUL.md, or `soul` in pack.yaml.',
  },
  'soul/misnamed': {
    severity: 'error',
    summary: 'Hermes reads the SOUL only from a file named exactly SOUL.md',
    hint: 'Rename it to SOUL.md.',
  },
  'soul/empty': {
    severity: 'error',
    summary: 'the SOUL is empty, so Hermes uses its default identity',
    hint: 'Say who the agent is and what it is for.',
  },
  'soul/not-utf8': {
    severity: 'error',
    summary: 'the SOUL is not UTF-8, so Hermes uses its default identity',
    hint: 'Save it as UTF-8 without a byte order mark.',
  },
  'soul/too-long': {
    severity: 'error',
    summary: 'the SOUL is over the length at which Hermes cuts out its middle',
    hint: 'Move procedures into skills. If every user has a model with a large context, record that with `pack waive`.',
  },
  'soul/blocked-phrase': {
    severity: 'error',
    summary: 'a phrase makes Hermes drop the whole SOUL',
    hint: 'Reword it; negating it does not help.',
  },
  'soul/blocked-character': {
    severity: 'error',
    summary: 'an invisible character makes Hermes drop the whole SOUL',
    hint: 'Delete the character.',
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
    hint: 'Correct the line named. Hermes reports nothing: it guesses at the fields, and may hide the skill.',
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
    summary: 'the name is not portable',
    hint: 'Use lower-case letters and digits, joined by single hyphens.',
  },
  'skill/name-mismatch': {
    severity: 'warning',
    summary: 'the name differs from that of the folder',
    hint: 'Make the two the same: tools list a skill by one and open it by the other.',
  },
  'skill/duplicate-name': {
    severity: 'error',
    summary: 'two skills answer to one name, so Hermes loads neither by it',
    hint: 'Rename one of them: both its folder and its `name`.',
  },
  'skill/shadowed-name': {
    severity: 'warning',
    summary: 'a Markdown file has the name of a skill, which Hermes then finds ambiguous',
    hint: 'Rename the file, or move it into references/.',
  },
  'skill/bundled-name': {
    severity: 'warning',
    summary: 'a skill that Hermes bundles has the same name',
    hint: 'Rename yours: in a profile that has both, neither may load by that name.',
  },
  'skill/description-cut': {
    severity: 'note',
    summary: 'the model sees only the start of the description',
    hint: 'Say when to use the skill within the first 57 characters, or keep to 60 in all.',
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
    hint: 'Strict hosts refuse such keys; all accept them under `metadata`.',
  },
  'skill/empty-body': {
    severity: 'warning',
    summary: 'the skill has no instructions',
    hint: 'Write them below the front matter.',
  },
  'skill/too-large': {
    severity: 'warning',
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
    summary: 'a link leads nowhere',
    hint: 'Correct the path, or add the file.',
  },
  'skill/folder-link': {
    severity: 'warning',
    summary: 'a link leads to a folder, which can abort an install from a hub',
    hint: 'Link to a file in it instead.',
  },
  'skill/hub-guard': {
    severity: 'note',
    summary: "Hermes's hub guard would refuse this skill",
    hint: 'This matters only for `hermes skills install` from a hub; importing or installing a profile is not affected.',
  },
  'config/invalid-syntax': { severity: 'error', summary: 'the file cannot be parsed', hint: 'Correct the line named.' },
  'config/invalid-value': {
    severity: 'error',
    summary: 'Hermes rejects a value',
    hint: 'Correct the line named; docs/checks.md gives the shapes that Hermes expects.',
  },
  'config/ignored': { severity: 'warning', summary: 'Hermes ignores a setting', hint: 'Correct it or remove it.' },
  'config/model': {
    severity: 'warning',
    summary: '`hermes doctor` complains of the model settings',
    hint: 'Write `model:` as a mapping with `provider` and `default`.',
  },
  'config/outdated': {
    severity: 'note',
    summary: '`hermes doctor` will call this config outdated',
    hint: 'Run `hermes config migrate` on it, which sets `_config_version`.',
  },
  'config/literal-secret': {
    severity: 'error',
    summary: 'a secret setting holds a literal where a variable belongs',
    hint: 'Write "${SOME_NAME}" there, and declare SOME_NAME under `env` in pack.yaml.',
  },
  'config/undeclared-variable': {
    severity: 'warning',
    summary: 'a variable is used but not declared, so nobody is told to set it',
    hint: 'Declare it under `env` in pack.yaml (`env_requires` in a distribution.yaml of your own).',
  },
  'config/unexpanded-variable': {
    severity: 'warning',
    summary: 'Hermes does not expand this reference',
    hint: 'Write exactly ${NAME}, in a value. Give a default with the declaration of the variable.',
  },
  'config/suspicious-command': {
    severity: 'error',
    summary: 'Hermes refuses an MCP server that is a shell script reaching the network or login files',
    hint: "Name the server's own program as `command`.",
  },
  'config/job-enabled': {
    severity: 'warning',
    summary: 'a scheduled job starts to run as soon as the profile is imported',
    hint: 'Ship it with "enabled": false, and say in the README how to turn it on.',
  },
  'config/missing-target': {
    severity: 'warning',
    summary: 'a setting names something that does not ship',
    hint: 'Ship it, or remove the mention.',
  },
  'config/not-installed': {
    severity: 'warning',
    summary: '`hermes profile install` leaves this out',
    hint: 'Rename it, or move it into a skill.',
  },
  'config/profile-name': {
    severity: 'error',
    summary: 'Hermes refuses this as the name of a profile',
    hint: 'Use 1 to 64 of a-z, 0-9, "_" and "-", starting with a letter or digit, and not hermes, default, test, tmp, root or sudo.',
  },
  'config/hermes-requirement': {
    severity: 'error',
    summary: 'Hermes cannot read the version requirement, and refuses to install',
    hint: 'Give one comparison, such as ">=0.18.0". Ranges, "^", "~" and a single "=" do not work.',
  },
  'classification/unknown': {
    severity: 'error',
    summary: 'not a class of OASF 1.1.0',
    hint: 'Give the full name of a leaf, with "/" between its levels.',
  },
  'classification/not-a-leaf': {
    severity: 'error',
    summary: 'the class has narrower classes below it',
    hint: 'Choose one of its leaves.',
  },
} as const satisfies Entries;
