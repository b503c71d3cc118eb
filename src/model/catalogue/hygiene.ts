import type { Entries } from './entry.js';

const REVOKE =
  'Revoke it, then read it from the environment. If it is a harmless sample, record that with `pack waive`.';

export const hygieneEntries = {
  'secret/token': { severity: 'error', summary: "a token in a provider's format", hint: REVOKE },
  'secret/unknown-token': { severity: 'error', summary: 'a random string shaped like a token', hint: REVOKE },
  'secret/private-key': {
    severity: 'error',
    summary: 'a private key',
    hint: 'Replace the key pair, and have users supply their own.',
  },
  'secret/jwt': { severity: 'error', summary: 'a signed JSON Web Token', hint: REVOKE },
  'secret/webhook-url': {
    severity: 'error',
    summary: 'a webhook URL, which lets anyone post',
    hint: 'Delete the webhook, and read the new URL from the environment.',
  },
  'secret/url-password': { severity: 'error', summary: 'a URL holds a password or token', hint: REVOKE },
  'secret/literal': { severity: 'error', summary: 'a secret is given as a literal value', hint: REVOKE },
  'secret/weak-password': {
    severity: 'warning',
    summary: 'a password made of words, perhaps a sample',
    hint: 'If it is real, change it. Write a placeholder such as <password> in its place.',
  },
  'secret/known-credential': {
    severity: 'error',
    summary: "a value from the source's own credential stores",
    hint: 'Remove it, and revoke it if this file was ever shared.',
    local: true,
  },
  'secret/unopened-container': {
    severity: 'error',
    summary: 'a container could not be opened, so its content was not scanned',
    hint: 'Ship the files unpacked, leave the container out, or check it yourself and use `pack waive`.',
  },
  'secret/too-many-findings': {
    severity: 'error',
    summary: 'the file has more findings than are listed',
    hint: 'Remove those listed, or leave the file out. Waivers cannot clear this.',
  },
  'identity/home-path': {
    severity: 'error',
    summary: "a path names someone's home folder",
    hint: 'Write ~, a relative path or a placeholder such as /home/<user>.',
  },
  'identity/email': {
    severity: 'error',
    summary: 'an e-mail address',
    hint: 'Use an address at example.com, or list it under `authors` if it is meant to be published.',
  },
  'identity/phone': {
    severity: 'error',
    summary: 'a telephone number',
    hint: 'Write a placeholder, or a fictional number such as +1 202 555 0100.',
  },
  'identity/private-host': {
    severity: 'error',
    summary: 'a host on a private network',
    hint: 'Use a name under example.com, an address in 192.0.2.0/24 or a variable.',
  },
  'identity/shell-prompt': {
    severity: 'error',
    summary: 'a login and a machine are named, as in a shell prompt',
    hint: 'Cut a prompt down to "$", or write user@host.',
  },
  'identity/chat-id': {
    severity: 'error',
    summary: 'the id of a chat, channel or user',
    hint: 'Write a placeholder, and have users supply their own.',
  },
  'identity/private-link': {
    severity: 'error',
    summary: 'a link into a private tracker, wiki, drive or chat workspace',
    hint: 'Remove the link, and write down what readers need from it.',
  },
  'identity/task-reference': {
    severity: 'error',
    summary: 'a reference to a ticket that readers cannot open',
    hint: 'Say what the ticket says, or write PROJ-123 in a sample.',
  },
  'identity/private-term': {
    severity: 'error',
    summary: 'a term from the private list',
    hint: 'Reword it, or give it a replacement under `rewrite` and run `pack scrub --fix`.',
    local: true,
  },
  'identity/private-project': {
    severity: 'error',
    summary: 'a task of a project on the private list',
    hint: 'Say what the task says, without its number.',
    local: true,
  },
  'identity/builder': {
    severity: 'error',
    summary: 'your own login, host name or git identity',
    hint: 'Remove it, or list it under `authors` if it is meant to be published.',
    local: true,
  },
  'unicode/bidi-control': {
    severity: 'error',
    summary: 'a control character reorders the text that readers see',
    hint: 'Delete the character; `pack scrub --fix` does.',
  },
  'unicode/tag-characters': {
    severity: 'error',
    summary: 'invisible characters carry text that a model reads and a person does not',
    hint: 'Delete them, and find out where they came from.',
  },
  'unicode/zero-width': {
    severity: 'error',
    summary: 'an invisible character inside a word',
    hint: 'Delete the character; `pack scrub --fix` does.',
  },
} as const satisfies Entries;
