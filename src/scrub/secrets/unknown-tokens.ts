import { isToolOutput } from '../../core/file-roles.js';
import { BITS, isPatterned, randomness } from '../randomness.js';
import { endOf, lineBefore, type Scan, wordList } from '../rule.js';
import { isDocumentedSample, isPublished } from './harmless-values.js';
import { isIdWord, type Label, labelAround } from './labels.js';

/** Prefixes that APIs give to the ids of their objects, and that bundlers give to their files. */
const isIdPrefix = wordList(`acct asst batch bpc call card ch chatcmpl cmpl conv cs cus dpl dep env event evt fc file fp
  ftjob gen id ii img in inv item job msg node obj oc ou order org pi plan pm po price prj prod proj promo re req request res
  resp rs run seti sess session si src srvtoolu step store sub task team thread toolu tr trace txn user usr vs we wf workspace
  ws agent container skill vol voice msgbatch ckpt chunk index main bundle vendor`);
const isPublicPrefix = wordList('pk phc pub public publishable cs id sha');
const isSecretPrefix = wordList('sk rk ak key api apikey pat tok token secret sec live auth access priv');
const isStage = wordList('test prod dev sandbox staging');

const PREFIXED = /^((?:[A-Za-z][A-Za-z\d]{0,15}[_-]){1,3}?)([A-Za-z\d]{12}[\w-]{4,})$/;
/** A prefix that means "secret", such as sk_, counts even inside a URL or a file's name. */
const MARKED = /(?<![^/])(?!p(?:k|ub)_|cs_)(?:[a-z]{2,10}_)?(?:sk|live|pat|secret)_([A-Za-z\d]{24,})(?![^/])/;
const HEX = /^(?:0x)?[\da-f-]+$/i;
/** A shortcut for digests. A manifest or a lockfile has thousands, and the slower steps would find each to be an id. */
const NAMED_DIGEST = /(?<="sha256": ?"|["=@ ]sha256:)[\da-f]{64}|(?<=^|\n)[\da-f]{64}(?= [ *][\w./-]+\.\w+\r?\n)/y;
const DIGEST_LENGTHS = [32, 40, 56, 64, 96, 128];
/**
 * Public ids: IPFS content ids, addresses in bech32 and base58, and the ids of Google's files, playlists and scripts.
 */
const WELL_KNOWN_ID =
  /^(?:Qm\w{44}|baf[a-z\d]{50,}|(?:bc|tb|cosmos|npub|addr)1[a-z\d]+|[13T][1-9A-HJ-NP-Za-km-z]{33}|[1-9A-HJ-NP-Za-km-z]{43,44}|1[\w-]{32}|1[\w-]{43}|PL[\w-]{32}|AKfycb[\w-]+)$/;

/** Most tokens are shorter than this, and most encoded data is longer. */
const LONGEST_USUAL = 200;
/** Only this much of a run is examined. Base64 of this length almost always contains a "+" or a "/". */
const JUDGED_LENGTH = 400;
/** The commands of an SVG path: each letter is followed by a number. */
const DRAWING = /^[\d-]*(?:[zZ]?[MLHVCSQTAmlhvcsqta][\d-]+){8,}[zZ]?$/;

/** Three or more words followed by a UUID are the name of a build or a job. A token's prefix has one or two words. */
const NAME_WITH_UUID = /^(?:[A-Za-z]{2,14}\d?[_-]){3,}[\da-f]{8}-[\da-f]{4}-/;

function isMixedCase(word: string): boolean {
  return /[a-z]/.test(word) && /[A-Z]/.test(word);
}

function isPrefixedToken(prefix: string, body: string, label: Label): boolean {
  const parts = prefix
    .toLowerCase()
    .split(/\d*[_-]/)
    .slice(0, -1);
  if (parts.some(isPublicPrefix) || randomness(body) < BITS.probable) return false;
  if (parts.some(isSecretPrefix)) return body.length >= 20;
  // A prefix that ends in a stage, such as qv_test_, marks a token unless a hex digest follows.
  if (parts.length > 1 && isStage(parts.at(-1) as string) && !HEX.test(body)) return body.length >= 20;
  if (isIdPrefix(parts[0] as string) || parts.some(isIdWord)) return label === 'secret' && body.length >= 32;
  if (label === 'secret' || label === 'id') return label === 'secret';
  // Words, a dash and a hex digest are usually the name of a build or a cache entry, so hex needs more evidence.
  if (!HEX.test(body)) return body.length >= (isMixedCase(body) ? 22 : 28);
  if (body.length < 32) return false;
  if (prefix.endsWith('_')) return prefix.length <= 16;
  return prefix.length <= 6 ? body.length !== 40 : !body.includes('-') && !DIGEST_LENGTHS.includes(body.length);
}

function isBareToken(word: string, label: Label): boolean {
  if (label === 'id' || /\/[a-z]{4,}[/_-]|^[a-z]{3,}\//.test(word)) return false;
  if (label === 'secret') return true;
  if (HEX.test(word) || WELL_KNOWN_ID.test(word)) return false;
  // This is a list of abbreviations. Only one base64 token in a thousand has so many slashes.
  if (word.length <= 60 && word.split('/').length > 6) return false;
  if (label === 'near-secret') return word.length >= 20 && randomness(word) > BITS.strong;
  // Base64 that is padded or longer than this is more often a digest, a public key or a line of data.
  return (
    /^(?:(?!--|_Z)[\w-]{32,100}|(?!.*AAAA)[A-Za-z\d]{100,}|[A-Za-z\d+/]{32,60})$/.test(word) &&
    isMixedCase(word) &&
    randomness(word) > BITS.alone
  );
}

/** Whether the run is part of a URL, a path, a file name or a longer encoded string. */
function isEmbedded(text: string, start: number, end: number): boolean {
  if (/^(?:\.[a-z][a-z\d]{0,11}\b|\.\.\.|\xe2\x80\xa6|%[\dA-F]|\\\/|@|::|\()/.test(text.slice(end, end + 14)))
    return true;
  if (text.startsWith('://', start - 1)) return true;
  const before = lineBefore(text, start, 300);
  const attached = before.slice(before.lastIndexOf(' ') + 1);
  // The signature of a JWT is left to the rule for JWTs.
  if (/eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.$/.test(attached)) return true;
  return /(?::\/\/|www\.|\.\w{2,4}\/)[^"'`<>()]*$|(?:base64,|[\w/][/\\$@]|%|[?&;]\w+=)$/.test(attached);
}

/** Decides whether a long run with no known prefix may be a token, from its format and the words around it. */
export function checkUnknownToken(scan: Scan, start: number, end: number): void {
  const { text, path, report, binary } = scan;
  if (endOf(NAMED_DIGEST, text, start) === end) return;
  const word = text.slice(start, Math.min(end, start + JUDGED_LENGTH));
  const marked = word.includes('_') ? MARKED.exec(word) : null;
  if (marked && randomness(marked[1] as string) > BITS.suspect) {
    const markedEnd = marked.index + marked[0].length;
    report('secret/unknown-token', start + marked.index, markedEnd === word.length ? end : start + markedEnd);
  }
  if (isEmbedded(text, start, end)) return;
  // A lockfile is full of random digests, so it is ruled out before the slower measure of randomness.
  if (isToolOutput(path) && labelAround(text, start, end) !== 'secret') return;
  if (randomness(word) < BITS.suspect || isPatterned(word) || isDocumentedSample(word) || isPublished(word)) return;
  const label = labelAround(text, start, end);
  if (label !== 'secret' && (DRAWING.test(word) || NAME_WITH_UUID.test(word))) return;
  // Long base64 is usually data, so it counts only if the text directly calls it a secret.
  if (end - start > LONGEST_USUAL && label !== 'secret' && /[^A-Za-z\d]/.test(word)) return;
  const [, prefix = '', body = ''] = PREFIXED.exec(word) ?? [];
  const isToken = /^(?:[a-z\d_-]+|[A-Z\d_-]+)$/.test(prefix)
    ? isPrefixedToken(prefix, body, label)
    : (!binary || label === 'secret') && isBareToken(word, label);
  if (isToken) report('secret/unknown-token', start, end);
}
