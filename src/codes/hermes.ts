import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'run/default-home': {
    severity: 'warning',
    summary: 'a path leads into ~/.hermes, but an installed profile has a folder of its own',
    hint: 'Start the path from $HERMES_HOME, which Hermes sets to the folder of the profile in use.',
  },
  'run/other-host': {
    severity: 'warning',
    summary: "a path starts from another agent's variable or folder, which Hermes does not provide",
    hint: 'In a SKILL.md, start from ${HERMES_SKILL_DIR}. Elsewhere, start from $HERMES_HOME.',
  },
  'run/skill-dir-not-set': {
    severity: 'warning',
    summary: 'Hermes replaces only the exact text ${HERMES_SKILL_DIR}, and only in a SKILL.md',
    hint: "In a skill's other pages, write the path relative to the skill's folder. Elsewhere, start it from $HERMES_HOME.",
  },
  'run/withheld-variable': {
    severity: 'warning',
    summary: 'a script reads a variable that Hermes removes from the environment of every command and script',
    hint: 'Declaring it does not help. Read a variable with a name of your own, such as MEALS_API_KEY, and declare that.',
  },
  'classification/incomplete-record': {
    severity: 'error',
    summary: 'an OASF record needs at least one skill class',
    hint: 'Add `classification: {skills: [...]}` to pack.yaml, and build again.',
  },
  'classification/unknown': {
    severity: 'error',
    summary: 'the name is not a class of OASF 1.1.0',
    hint: 'Give the full name of a class that has no narrower classes below it, with "/" between its levels.',
  },
  'classification/not-a-leaf': {
    severity: 'error',
    summary: 'the class has narrower classes below it',
    hint: 'Choose one of the narrowest classes below it.',
  },
});
