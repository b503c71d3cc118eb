import { endOf, lineAfter, lineBefore, wordList, wordsOf } from '../rule.js';
import { kindOfKey } from './key-names.js';

/**
 * What the words around a random string call it. "near-secret" means that a secret's name is near, but not directly
 * before it.
 */
export type Label = 'secret' | 'near-secret' | 'id' | undefined;

/** Words that introduce a random string as an identifier, a digest or something else that is public. */
export const isIdWord =
  wordList(`id ids uuid guid ulid cuid nanoid cid sid sha md blake hash hashes digest checksum integrity
  sum commit rev revision ref etag nonce fingerprint thumbprint signature sig pin pinned address addr wallet mint program
  contract tx txid transaction public pubkey publishable cert certificate cursor version build trace span slug name file
  filename path folder document doc sheet spreadsheet video playlist track image src href class alphabet chars charset
  encoded base data payload challenge state verification page next after before cache idempotency rsa ed ecdsa nistp ssh h
  seed snapshot kid sitekey signingkey verifier device`);

const isConnective = wordList('is was are be to now here below follows as still currently value the with');
/** These words mean something else as often as they name a secret. */
const isVague = wordList('session salt sas auth pass pat cookie cookies dsn');

/** Services whose keys are plain hex or a UUID, so that only the service's name beside a key identifies it. */
const isService =
  wordList(`algolia algoliasearch assemblyai azure cloudflare cohere datadog deepgram elevenlabs exa fal heroku
  mailgun mistral newsapi openai openweather openweathermap pinecone postmark serpapi serper together twilio wandb`);
/** Calls and commands that take a secret without naming it. */
const takesSecret = wordList(`client sign hmac fernet cipher cipheriv encrypt decrypt auth authenticate authorize login
  credential credentials bot api sdk github gitlab jira notion slack stripe sendgrid telegram discord`);

/** Whether the text ends at the start of a string argument to such a call. */
function isSecretArgument(before: string): boolean {
  const callee = /([\w.]{3,40})\((?:[^()]*, ?)?b?["']$/.exec(before)?.[1];
  const words = wordsOf(callee ?? '').filter((word) => !/^(?:new|init|create)$/.test(word));
  return takesSecret(words.at(-1) ?? '') || isService(words.at(-1) ?? '');
}

/** Reads the words before a value backwards. The nearest one that names an id or a secret decides, if it is close. */
function labelOf(words: readonly string[]): Label {
  let between = 0;
  for (let index = words.length - 1; index >= 0; index--) {
    const word = words[index] as string;
    if (isIdWord(word)) return between < 2 ? 'id' : undefined;
    if (between === 0 && (isService(word) || /^(?:login|authenticate|api|licen[cs]e)$/.test(word))) return 'secret';
    if (!isVague(word) && kindOfKey(word) !== undefined) {
      const kind = kindOfKey(`${words[index - 1] ?? ''}_${word}`);
      if (kind === undefined) return 'id';
      const isIntroduced = between === 0 || /^(?:is|was|now|below|follows)$/.test(words.at(-1) as string);
      if (!isIntroduced && between > 6) return undefined;
      return isIntroduced && (kind !== 'possible' || index < words.length - 1) ? 'secret' : 'near-secret';
    }
    if (!isConnective(word)) between++;
  }
  return undefined;
}

/** The heading of the column in which a cell of a Markdown or CSV table lies, or "" if it is too far above. */
export function columnHeading(text: string, start: number): string {
  const row = lineBefore(text, start, 400);
  const mark = row.startsWith('|') ? '|' : ',';
  if (!/[|,][ `"]{0,8}$/.test(row)) return '';
  const lines = text.slice(Math.max(0, start - 2000), start).split('\n');
  const first = lines.findLastIndex((line) => !line.includes(mark)) + 1;
  return first >= lines.length - 1 ? '' : (lines[first]?.split(mark)[row.split(mark).length - 1] ?? '');
}

function labelOfColumn(heading: string): Label {
  if (heading.length > 40) return undefined;
  return kindOfKey(heading) ? 'secret' : labelOf(wordsOf(heading).slice(-1));
}

/** Whether the value is an entry in a block such as `secrets:` or `"api_keys": {`, whose entries may have any name. */
function isInSecretBlock(text: string, start: number): boolean {
  const lines = text.slice(Math.max(0, start - 600), start).split('\n');
  const indent = /^([ \t]+)(?:- |["']?[\w.-]+["']?:)?[ "']*$/.exec(lines.pop() as string)?.[1];
  const parent = indent && lines.findLast((line) => line.trim() !== '' && !line.startsWith(indent));
  const name = parent ? /([\w-]{3,40})["']?[ ]?[:=][ {[]*\r?$/.exec(parent.slice(-60))?.[1] : undefined;
  return name !== undefined && /s$/i.test(name) && /^(?:secret|password)$/.test(kindOfKey(name) ?? '');
}

const NAMED_AFTER =
  /^\W{0,3} (?:(?:is|as|for|into|in) (?:the|your|our|my|an?) | ?(?:#|\/\/) |\()((?:[\w-]+ ){0,3}?(?:key|token|secret|password))\b(?! [iI][dD])/;

const ROW = String.raw`[a-z\d-]{1,64}:[\da-f]{32}\r?`;
const LISTED_DIGEST = new RegExp(
  String.raw`(?<=(?:^|\n)[a-z\d-]{1,64}:)[\da-f]{32}\r?(?:(?:\n${ROW}){3}|(?=\n|$)(?<=(?:${ROW}\n){3}${ROW}))`,
  'y',
);

/**
 * Whether the value is in a list of name:md5 rows, such as Hermes's .bundled_manifest (tools/skills_sync.py). A name
 * there, such as github-auth, may look like a secret's.
 */
export function isListedDigest(text: string, start: number): boolean {
  return text[start - 1] === ':' && endOf(LISTED_DIGEST, text, start) !== -1;
}

/** Decides from the surrounding words whether a random string is a secret or an id. Undefined if they do not say. */
export function labelAround(text: string, start: number, end: number): Label {
  if (isListedDigest(text, start)) return 'id';
  const line = lineBefore(text, start, 120);
  if (isSecretArgument(line)) return 'secret';
  // In .NET, this is the digest of a public key.
  if (/publicKeyToken\W{1,4}$/i.test(line)) return 'id';
  // A key such as "value" says nothing, so the name is looked for on the line above.
  const before = /[A-Za-z]/.test(line.replace(/\b(?:content|value)\b/, ''))
    ? line
    : text.slice(Math.max(0, start - 80), start);
  const after = NAMED_AFTER.exec(lineAfter(text, end, 60))?.[1];
  const label = labelOfColumn(columnHeading(text, start)) ?? labelOf(wordsOf(before).slice(-14));
  return label ?? ((after && kindOfKey(after)) || isInSecretBlock(text, start) ? 'secret' : undefined);
}
