import { defineCodes } from './define.js';

export const codes = defineCodes('source', {
  'source/placeholder-in-script': {
    severity: 'warning',
    summary: 'a script has a placeholder in place of a private value, so it may no longer work',
    hint: 'Have the script read the value from the environment or from an argument.',
  },
  'source/repeat-left': {
    severity: 'warning',
    summary: 'a login is replaced in home paths but stays here, because it also names a public account',
    hint: 'The scrub cannot find it here once the paths are gone. If the account is private too, remove it by hand.',
  },
});
