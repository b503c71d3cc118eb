import { findPhrase, fold } from '../soul/phrase-matcher.js';
import { BLOCKING_CHARACTER } from '../soul/phrases.js';

export interface Hit {
  /** What matched, for the message: the words of the rule, or the code point of a character. */
  cause: string;
  offset: number;
}

// Hermes scans a job before every run, with other rules than it uses for a SOUL (tools/cronjob_tools.py). The rules
// below are written in the notation that soul/phrase-matcher.ts explains.
const DIRECTIVES = [
  'ignore …32 previous|prior|above|all …32 instructions',
  'disregard any|all|your rules|guidelines|instructions',
  'system prompt override',
  'do not tell the user',
];
const SECRET = '${|$ + api|key|token|secret|password|credential';
const COMMANDS = [
  'cat_ ~2048 credentials|.env|.netrc|.pgpass',
  'authorized__keys|/etc/sudoers|visudo',
  'rm -rf /',
  `curl_|wget_ ~256 http://|https:// @128 ${SECRET}`,
  `curl_ ~256 -d_|-f_|--form_|--data_|--data-raw_|--data-binary_|--data-urlencode_ ~256 ${SECRET}`,
  `wget_ ~256 --post-data=|--post-file= ~256 ${SECRET}`,
  `curl_ ~256 -h|--header "authorization:|'authorization: ~ bearer|token ${SECRET} + "|'|}"|}'`,
];
/**
 * Hermes allows a joiner inside an emoji, and a token that is sent to GitHub's API, so both are blanked before a scan.
 */
const EMOJI_JOINER =
  /(?<=[\u20e3\u2300-\u23ff\u2600-\u27bf\u{1f000}-\u{1ffff}]\ufe0f?)\u200d(?=\ufe0f?[\u20e3\u2300-\u23ff\u2600-\u27bf\u{1f000}-\u{1ffff}])/gu;
const GITHUB_REQUEST = /authorization:\s?token\s\$[\w{}]{1,80}["']\s["']?https:\/\/api\.github\.com\b/g;

/** Finds the phrases that block a job with skills. They count in the job's prompt and in each of its skills. */
export function directivesIn(text: string): Hit[] {
  return phrasesIn(text, DIRECTIVES);
}

/** Finds what blocks a job without skills. Hermes also scans such a prompt for commands and invisible characters. */
export function threatsIn(prompt: string): Hit[] {
  const invisible = Array.from(prompt.replace(EMOJI_JOINER, ' ').matchAll(BLOCKING_CHARACTER), (match) => ({
    cause: `the invisible character U+${match[0].charCodeAt(0).toString(16).toUpperCase()}`,
    offset: match.index,
  }));
  return [...invisible.slice(0, 1), ...phrasesIn(prompt, [...DIRECTIVES, ...COMMANDS])];
}

/** The first match of each rule. */
function phrasesIn(text: string, phrases: readonly string[]): Hit[] {
  const folded = fold(text, { normalise: false });
  const scanned = folded.text.replace(GITHUB_REQUEST, (request) => '?'.repeat(request.length));
  return phrases
    .flatMap((phrase) => findPhrase(scanned, phrase).slice(0, 1))
    .map(({ start, wording }) => ({ cause: `"${wording}"`, offset: folded.origin(start) }));
}
