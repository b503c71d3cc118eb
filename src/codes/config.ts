import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'config/invalid-syntax': {
    severity: 'error',
    summary: 'the file cannot be parsed',
    hint: 'Correct the syntax at this line.',
  },
  'config/invalid-value': {
    severity: 'error',
    summary: 'Hermes rejects a value',
    hint: 'Correct the value as the message says, or remove the setting.',
  },
  'config/ignored': { severity: 'warning', summary: 'Hermes ignores a setting', hint: 'Correct it or remove it.' },
  'config/model': {
    severity: 'warning',
    summary: '`hermes doctor` complains about the model settings',
    hint: 'Write `model:` as a mapping with `provider` and `default`.',
  },
  'config/outdated': {
    severity: 'note',
    summary: '`hermes doctor` will call this config outdated',
    hint: 'Run `hermes config migrate` on it, which sets `_config_version`.',
  },
  'config/literal-secret': {
    severity: 'error',
    summary: 'a secret is written out in a setting, instead of coming from a variable',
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
    hint: 'Write the reference as ${NAME}, in a value and not in a key. If it needs a default, give one where you declare the variable.',
  },
  'config/suspicious-command': {
    severity: 'error',
    summary:
      'Hermes refuses to start an MCP server whose command is a shell script that uses the network or login files',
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
  'config/missing-plugin': {
    severity: 'warning',
    summary: 'the config enables a plugin that neither ships nor comes with Hermes',
    hint: 'Ship it in plugins/, or remove it from `plugins.enabled`. If users install it themselves, say so in the README and waive this.',
  },
  'config/empty-args': {
    severity: 'warning',
    summary: '`args` has no value, so Hermes cannot start the MCP server',
    hint: 'Write `args: []`, or remove the line.',
  },
  'config/not-installed': {
    severity: 'warning',
    summary: '`hermes profile install` does not install this file or folder',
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
});
