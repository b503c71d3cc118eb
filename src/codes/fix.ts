import { defineCodes } from './define.js';

export const codes = defineCodes('source', {
  'source/placeholder-in-script': {
    severity: 'warning',
    summary: 'a script has a placeholder in place of a private value, so it may no longer work',
    hint: 'Have the script read the value from the environment or from an argument.',
  },
  'source/repeat-left': {
    severity: 'warning',
    summary: 'a login was replaced in home paths but is left here, because it is also the name of a public account',
    hint: 'The scrub recognised the login from the home paths, so later scrubs will not report it here. If you do not want to publish the account name, remove it by hand.',
  },
});
