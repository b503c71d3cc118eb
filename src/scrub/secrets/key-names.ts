import { memoized } from '../../core/memoized.js';
import { wordList, wordsOf } from '../rule.js';

/**
 * What a key's name says about its value. A "possible" secret, such as a bare `key`, counts only with a long random
 * value.
 */
export type KeyKind = 'password' | 'secret' | 'possible';

const PASSWORD =
  /(?:pass(?:word|wd|phrase|code|wort)s?|pwd|(?:bind|root|admin|user|db)pw)$|^(?:db|smtp|ssh|admin|root|user|require|store|key|src|dest)?pass$|^(?:pw|psk|masterauth|pword)$/;
const SECRET =
  /(?:secret|token|credential)s?$|^(?:api|app|access|secret|private|priv|auth|master|license|sign(?:ing)?|account)keys?$|^(?:creds?|auth|authorization|bearer|jwt|pat)$/;
const POSSIBLE =
  /keys?$|^(?:salt|pepper|cookies?|session|sessionid|sessid|phpsessid|jsessionid|sid|sig|hmac|seed|sas|dsn)$/;

/** Before "key", these words make it a secret. */
const isSecretQualifier =
  wordList(`api app application access secret private priv auth master license licence sign signing
  encryption encrypt decryption crypto aes hmac account shared preshared subscription service admin client consumer session
  deploy webhook recovery server write ingest integration routing bot developer root functions`);

/** Before "key" or "token", these words make it an identifier or something public. */
const isPublicQualifier =
  wordList(`public pub publishable idempotency idempotence page next prev continuation pagination cursor resume delta
  cancel cancellation design color style stop eos bos pad unk mask sep cls start end input output quote sell buy from to
  file folder doc document spreadsheet sheet node parent image max min num total recv xsec authenticity`);

/**
 * Before "key", these words make it an index. They do not apply to "token", since a project's or job's token is a
 * credential.
 */
const isIndexQualifier =
  wordList(`site cache partition sort range primary foreign unique row object bucket sync dedup dedupe lock translation
  message issue project lookup index hash host gpg pgp signer item field column react query shard entity record event job
  task group thread asset blob wiki component img media resource socket experiment interaction template font`);

/** As the last word of a name, these mean that the value only describes or refers to a secret. */
const isDescription =
  wordList(`id ids name names url uri endpoint path file filename dir hash hashed digest sha checksum
  fingerprint thumbprint type kind length len size count limit env var variable ref arn label prefix suffix pattern regex
  regexp format field param header policy expiry expires expiration ttl at time timeout version address addr mint contract
  account program hint prompt placeholder error message msg text description method mode scheme provider algorithm alg
  selector input class index alias user username email domain host server issuer audience scope scopes location command cmd
  uuid guid etag commit rev chars characters alphabet charset symbol title slug image icon md py js mjs ts sh txt json yaml yml toml html`);

function kindOfWord(words: readonly string[], index: number): KeyKind | undefined {
  const word = words[index] as string;
  const qualifier = words[index - 1] ?? '';
  if (qualifier === 'hashed') return undefined;
  if (PASSWORD.test(word)) return 'password';
  if (/^(?:key|token)s?$/.test(word) && isPublicQualifier(qualifier)) return undefined;
  if (/^keys?$/.test(word) && isIndexQualifier(qualifier)) return undefined;
  if (word === 'grant') return qualifier === 'access' ? 'secret' : undefined;
  if (SECRET.test(word) || (word.startsWith('key') && word.length < 5 && isSecretQualifier(qualifier))) return 'secret';
  return POSSIBLE.test(word) && !/^(?:pub|public|site|cache|host|hot|mon|tur)key/.test(word) ? 'possible' : undefined;
}

/** Classifies a name such as DB_PASSWORD or apiKey. Returns undefined if the name does not suggest a secret. */
export const kindOfKey: (name: string) => KeyKind | undefined = memoized(kindOfName);

function kindOfName(name: string): KeyKind | undefined {
  const words = wordsOf(name);
  const last = words.length - 1;
  if (last < 0) return undefined;
  if (words[last] === 'id' && /^(?:session|secret)$/.test(words[last - 1] ?? '')) {
    return words[last - 1] === 'secret' ? 'possible' : undefined;
  }
  // Git's user.signingkey and .NET's publicKeyToken name public keys, and an InChIKey names a molecule.
  if (name === 'signingkey' || /^publicKeyToken$|inchi_?key$/i.test(name) || isDescription(words[last] as string))
    return undefined;
  const kind = kindOfWord(words, last);
  if (kind) return kind;
  // The word for a secret may come earlier in the name, as in API_KEY_STAGING or password_for_admin.
  for (let index = last - 1; index >= 0; index--) {
    const inner = kindOfWord(words, index);
    if (inner === 'password' || inner === 'secret')
      return [isPublicQualifier, isIndexQualifier].some((isListed) => isListed(words[last] as string))
        ? undefined
        : 'possible';
  }
  return undefined;
}
