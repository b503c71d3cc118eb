import { defineCodes } from '../core/codes.js';

const REVOKE =
  'Revoke it, then read it from the environment. If it is a harmless sample, record that with `pack waive`.';

export const codes = defineCodes('scrub', {
  'secret/token': { severity: 'error', summary: "a token in a provider's format", hint: REVOKE, leak: 'secret' },
  'secret/unknown-token': {
    severity: 'error',
    summary: 'a random string shaped like a token',
    hint: REVOKE,
    leak: 'secret',
  },
  'secret/private-key': {
    severity: 'error',
    summary: 'a private key',
    hint: 'Replace the key pair, and have users supply their own.',
    leak: 'secret',
  },
  'secret/jwt': { severity: 'error', summary: 'a signed JSON Web Token', hint: REVOKE, leak: 'secret' },
  'secret/webhook-url': {
    severity: 'error',
    summary: 'a webhook URL, which lets anyone post',
    hint: 'Delete the webhook, and read the new URL from the environment.',
    leak: 'secret',
  },
  'secret/url-password': {
    severity: 'error',
    summary: 'a URL holds a password or token',
    hint: REVOKE,
    leak: 'secret',
  },
  'secret/literal': {
    severity: 'error',
    summary: 'a secret is given as a literal value',
    hint: REVOKE,
    leak: 'secret',
  },
  'secret/weak-password': {
    severity: 'warning',
    summary: 'a password made of words, perhaps a sample',
    hint: 'If it is real, change it. Write a placeholder such as <password> in its place.',
    leak: 'secret',
  },
  'secret/known-credential': {
    severity: 'error',
    summary: "a value from the source's own credential stores",
    hint: 'Remove it, and revoke it if this file was ever shared.',
    local: true,
    leak: 'secret',
  },
  'secret/unopened-container': {
    severity: 'error',
    summary: 'a container could not be opened, so its content was not scanned',
    hint: 'Ship the files unpacked, leave the container out, or check it yourself and use `pack waive`.',
    leak: 'unknown',
  },
  'secret/too-many-findings': {
    severity: 'error',
    summary: 'the file has more findings than are listed',
    hint: 'Remove those listed, or leave the file out. Waivers cannot clear this.',
    leak: 'unknown',
  },
  'identity/home-path': {
    severity: 'error',
    summary: "a path names someone's home folder",
    hint: 'Write ~, a relative path or a placeholder such as /home/<user>.',
    leak: 'identity',
  },
  'identity/email': {
    severity: 'error',
    summary: 'an e-mail address',
    hint: 'Use an address at example.com, or list it under `authors` if it is meant to be published.',
    leak: 'identity',
  },
  'identity/phone': {
    severity: 'error',
    summary: 'a telephone number',
    hint: 'Write a placeholder, or a fictional number such as +1 202 555 0100.',
    leak: 'identity',
  },
  'identity/private-host': {
    severity: 'error',
    summary: 'a host on a private network',
    hint: 'Use a name under example.com, an address in 192.0.2.0/24 or a variable.',
    leak: 'identity',
  },
  'identity/shell-prompt': {
    severity: 'error',
    summary: 'a login and a machine are named, as in a shell prompt',
    hint: 'Cut a prompt down to "$", or write user@host.',
    leak: 'identity',
  },
  'identity/chat-id': {
    severity: 'error',
    summary: 'the id of a chat, channel or user',
    hint: 'Write a placeholder, and have users supply their own.',
    leak: 'identity',
  },
  'identity/private-link': {
    severity: 'error',
    summary: 'a link into a private tracker, wiki, drive or chat workspace',
    hint: 'Remove the link, and write down what readers need from it.',
    leak: 'identity',
  },
  'identity/task-reference': {
    severity: 'error',
    summary: 'a reference to a ticket that readers cannot open',
    hint: 'Say what the ticket says, or write PROJ-123 in a sample.',
    leak: 'identity',
  },
  'identity/private-term': {
    severity: 'error',
    summary: 'a term from the private list',
    hint: 'Reword it, or give it a replacement under `rewrite` and run `pack scrub --fix`.',
    local: true,
    listed: true,
    leak: 'identity',
  },
  'identity/private-project': {
    severity: 'error',
    summary: 'a task of a project on the private list',
    hint: 'Say what the task says, without its number.',
    local: true,
    listed: true,
    leak: 'identity',
  },
  'identity/builder': {
    severity: 'error',
    summary: 'your own login, host name or git identity',
    hint: 'Remove it, or list it under `authors` if it is meant to be published.',
    local: true,
    leak: 'identity',
  },
  'unicode/bidi-control': {
    severity: 'error',
    summary: 'a control character reorders the text that readers see',
    hint: 'Delete the character; `pack scrub --fix` does.',
    invisible: true,
  },
  'unicode/tag-characters': {
    severity: 'error',
    summary: 'invisible characters carry text that a model reads and a person does not',
    hint: 'Delete them, and find out where they came from.',
    invisible: true,
  },
  'unicode/zero-width': {
    severity: 'error',
    summary: 'an invisible character inside a word',
    hint: 'Delete the character; `pack scrub --fix` does.',
    invisible: true,
  },
});
