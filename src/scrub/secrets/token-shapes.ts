/**
 * One row of a table of token formats. tokens.ts makes a rule from each row.
 * - `prefixes` and `forms` are lists separated by spaces. A form is what the provider issues after the prefix, in the
 *   notation of an `Example`, where «a20+» means 20 characters or more. The rule's test examples are generated from the
 *   forms, and its near misses have a dummy in place of each random part.
 * - `source` is where the form was read: a provider's site or repository, Hermes (agent/redact.py), or the rules of
 *   gitleaks, Kingfisher, Betterleaks, TruffleHog or CredSweeper.
 * - `body` is a looser pattern for what follows the prefix. A value that matches it but no form becomes a question. It
 *   decides where a finding ends, so changing it can break stored waivers. Before a count in braces, A is a letter or
 *   digit, H a hex digit, U a base64url character and B a base64 character. By default it is made from the forms.
 * - `lead` is the part that comes first, for a token whose "prefix" is in the middle or at the end.
 */
export type TokenShape = readonly [
  name: string,
  prefixes: string,
  forms: string,
  source: string,
  body?: string,
  lead?: readonly [pattern: string, example: string],
];

/**
 * Private keys without BEGIN and END lines, recognised by how their encoding starts. Each form is long enough to
 * include the secret part.
 */
export const PRIVATE_KEYS: readonly TokenShape[] = [
  ['an age identity', 'AGE-SECRET-KEY-1 AGE-SECRET-KEY-PQ-1', '«L58»', 'Kingfisher', 'A{50,}'],
  [
    'an RSA private key',
    'IBADANBgkqhkiG9 IBAAKCAQEA IBAAKCAgEA',
    '«b400+»',
    'OpenSSL',
    'B{32,}',
    ['MIIA{3}', 'MIIEvQ'],
  ],
  ['an elliptic-curve private key', 'MHcCAQEEI MC4CAQAwBQYDK2V', '«b49+»', 'OpenSSL', 'B{42,}'],
  ['a private key in PKCS 8', 'MIGHAgEAMBMGByq', '«b76+»', 'OpenSSL', 'B{42,}'],
  ['an extended wallet key', 'xprv', '«a107»', 'BIP 32', 'A{100,}'],
];

export const CHAT_IDS: readonly TokenShape[] = [
  ['the id of a Feishu chat or user', 'ou_ oc_', '«h32»', 'Hermes, Feishu gateway', 'H{32}'],
  ['the id of a WeChat user', 'wxid_', '«l14»', 'Hermes, Weixin gateway', '[a-z\\d]{12,16}'],
  ['the id of a Google Chat space', '/AA', '«a9»', 'Hermes, Google Chat plugin', 'U{9}', ['spaces', 'spaces']],
];

/** Tokens with no prefix, which are looked for at the start of each long run. Each match becomes a question. */
export const UNMARKED_SHAPES: readonly (readonly [name: string, form: string, source: string, pattern: RegExp])[] = [
  ['a Discord bot token', 'M«a25».«u6».«u38»', 'CredSweeper', /[MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,40}/y],
  ['a Bitwarden token', '0.«uuid».«a30»:«a22»==', 'unconfirmed', /(?<=0\.)[\da-f-]{36}\.[A-Za-z\d]{30}:[\w+/]{22}==/y],
  ['a fal key', '«uuid»:«h32»', 'Kingfisher', /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}:[\da-f]{32}\b/y],
  ['a Z.AI or Ollama key', '«h32».«a16»', 'Kingfisher', /[\da-f]{32}\.[\w-]{16,24}(?![\w.-]*\w)/y],
];
