import { isPatterned, randomness } from '../randomness.js';
import { lineAfter, lineBefore, type Scan, wordList, wordsOf } from '../rule.js';
import { kindOfKey } from './key-names.js';
import { isDocumentedSample, isPublished } from './values.js';

/** Words that introduce a random string as an identifier, a digest or something else that is published. */
const isIdWord =
  wordList(`id ids uuid guid ulid cuid nanoid cid sid sha md blake hash hashes digest checksum integrity sum
  commit rev revision ref etag nonce fingerprint thumbprint signature sig pin pinned address addr wallet mint program contract
  tx txid transaction public pubkey publishable cert certificate cursor version build trace span request slug name file
  filename path folder document doc sheet spreadsheet video playlist track image src href class alphabet chars charset
  encoded base data payload challenge state verification page next cache idempotency rsa ed ecdsa nistp ssh h seed snapshot`);

/** Prefixes that APIs give to the ids of their objects. */
const isIdPrefix =
  wordList(`acct app asst batch bpc call card ch chatcmpl cmpl conv cs cus dpl dep env event evt fc file fp
  ftjob gen id ii img in inv item job msg node obj order org pi plan pm po price prj prod proj promo re req res resp rs run
  seti sess session si src srvtoolu step store sub task team thread toolu tr trace txn user usr vs we wf workspace ws agent
  container skill vol voice msgbatch chunk index main bundle vendor sha pk phc pub public test build v`);

const isSecretPrefix = wordList('sk rk ak key api apikey pat tok token secret sec live auth access priv');

type Label = 'secret' | 'id' | undefined;

/** What the nearest telling word says the string is. */
function labelOf(words: readonly string[]): Label {
  for (let index = words.length - 1; index >= 0; index--) {
    const word = words[index] as string;
    if (isIdWord(word)) return 'id';
    if (kindOfKey(word) === undefined || /^(?:session|salt|sas|auth|pass|pat)/.test(word.replace(/^pass\w+/, '')))
      continue;
    return kindOfKey(`${words[index - 1] ?? ''}_${word}`) ? 'secret' : 'id';
  }
  return undefined;
}

/** The heading of the column that a cell of a Markdown or CSV table is in, when it is within reach. */
function columnHeading(text: string, start: number): string {
  const row = lineBefore(text, start, 400);
  const mark = row.startsWith('|') ? '|' : ',';
  if (!/[|,][ `"]*$/.test(row)) return '';
  const lines = text.slice(Math.max(0, start - 2000), start).split('\n');
  const heading = lines[lines.findLastIndex((line) => !line.includes(mark)) + 1] ?? '';
  return heading === row ? '' : (heading.split(mark)[row.split(mark).length - 1] ?? '');
}

function labelAround(text: string, start: number, end: number): Label {
  const line = lineBefore(text, start, 80);
  const before = /[A-Za-z]/.test(line) ? line : text.slice(Math.max(0, start - 80), start);
  const after = /^\W{0,3} (?:is|as|for|into|in) (?:the|your|our|my|an?) ([\w -]{3,30})/.exec(
    lineAfter(text, end, 50),
  )?.[1];
  return (
    labelOf(wordsOf(columnHeading(text, start))) ??
    labelOf(wordsOf(before).slice(-7)) ??
    labelOf(wordsOf(after ?? '').slice(0, 3))
  );
}

const PREFIXED = /^((?:[A-Za-z][A-Za-z\d]{0,15}[_-]){1,3}?)([A-Za-z\d]{12}[\w-]{4,})$/;
const HEX = /^(?:0x)?[\da-f-]+$/i;
/** Base58 of the length of an address or a content id, bech32, and the ids of Google's files, channels and playlists. */
const WELL_KNOWN_ID =
  /^(?:Qm\w{44}|baf[a-z\d]{50,}|(?:bc|tb|cosmos|npub|addr)1[a-z\d]+|[13T][1-9A-HJ-NP-Za-km-z]{25,33}|[1-9A-HJ-NP-Za-km-z]{43,44}|1[\w-]{32}|1[\w-]{43}|PL[\w-]{32}|AKfycb[\w-]+)$/;

function isPrefixedToken(word: string, label: Label): boolean | undefined {
  const [, prefix, body] = PREFIXED.exec(word) ?? [];
  if (!prefix || !body || !/^(?:[a-z\d_-]+|[A-Z\d_-]+)$/.test(prefix)) return undefined;
  const parts = prefix.toLowerCase().split(/[_-]/).slice(0, -1);
  if (isIdPrefix((parts[0] as string).replace(/\d+$/, '')) || parts.some(isIdWord))
    return label === 'secret' && body.length >= 32;
  if (randomness(body) < 12) return false;
  if (parts.some(isSecretPrefix) || label === 'secret') return body.length >= 20;
  if (label === 'id') return false;
  return HEX.test(body)
    ? body.length >= 32 && prefix.endsWith('_') && prefix.length <= 10
    : body.length >= (/[a-z].*[A-Z]|[A-Z].*[a-z]/.test(body) ? 24 : 32);
}

function isBareToken(word: string, label: Label): boolean {
  if (label === 'secret')
    return word.length >= 20 && randomness(word) > 12 && !/\/[a-z]{4,}[/_-]|^[a-z]{3,}\//.test(word);
  if (label === 'id' || word.length < 32 || word.length > 100 || WELL_KNOWN_ID.test(word)) return false;
  return (
    /^[A-Za-z\d]+$/.test(word) && /[a-z]/.test(word) && /[A-Z]/.test(word) && !HEX.test(word) && randomness(word) > 35
  );
}

/** Part of a URL, a path, a file name or a longer encoded string. */
function isEmbedded(text: string, start: number, end: number): boolean {
  if (/^(?:\.[A-Za-z\d]|\.\.\.|\xe2\x80\xa6|[%\\][\dA-F/]|@)/.test(text.slice(end, end + 3))) return true;
  return /(?::\/\/|www\.|\.\w{2,4}\/)[^\s"'`<>()]*$|(?:base64,|[\w/][/\\$@]|%|[?&;]\w+=)$/.test(
    lineBefore(text, start, 300),
  );
}

/** Judges a long run that no table knows, by its form and by the words around it. */
export function checkUnknownToken({ text, report, binary }: Scan, start: number, end: number): void {
  const word = text.slice(start, end);
  if (word.length < 20 || word.length > 200 || isEmbedded(text, start, end) || randomness(word) < 12) return;
  if (isPatterned(word) || isDocumentedSample(word) || isPublished(word)) return;
  const label = labelAround(text, start, end);
  const isToken = isPrefixedToken(word, label) ?? ((!binary || label === 'secret') && isBareToken(word, label));
  if (isToken) report('secret/unknown-token', start, end);
}
