import { matchAt } from '../../core/text.js';
import { type DocumentedRule, isUpper, lineAfter, lineBefore, wordList, wordStart } from '../rule.js';

/**
 * Prefixes that look like a project's key but are not: standards, licences, advisories, models, and the keys that
 * samples and specifications use.
 */
const isNotAProjectKey =
  wordList(`UTF UCS ISO IEC IEEE RFC BCP STD PEP JEP JSR KEP KIP EIP ERC BIP SEP SHA MD AES DES RSA ECDSA
  CRC HMAC PKCS FIPS NIST SP SOC PCI DSS TLS SSL HTTP ECMA ES ANSI ASCII CP EN DIN WCAG CVE CWE CAPEC GHSA OWASP RUSTSEC
  PYSEC USN DSA RHSA MS KB GPL LGPL AGPL MPL EPL BSD MIT CC BY SA NC ND OFL EUPL CDDL GPT GLM FP INT ARM USB RS UTC GMT COVID
  MIL IPC JEDEC UL AS BS JIS ASHRAE CFR SOP WI NFPA ASTM ASME IRS FAR SAE ITU ETSI OSHA RTX GTX ICD ORA TS ERR ERROR PROJ PROJECT ABC XYZ XXX FOO BAR TICKET ISSUE TASK JIRA KEY BUG STORY EPIC FEAT FEATURE TEAM TEST DEMO
  EXAMPLE ID REQ FR NFR US TC AC ADR PR GH STEP PHASE TOP SEV TIER INV ORD SKU PO`);

/** A ticket's key and number. One letter with a number, as in P1-11, is a priority or a phase and does not match. */
const REFERENCE = /(?![A-Z]\d+-)[A-Z][A-Z\d]{1,9}-[1-9]\d{0,5}(?!\w|\.\d|-\d|-[A-Z]\b)/y;
/** Single digits and the numbers that people pick for examples. */
const SAMPLE_NUMBER = /-(?:\d|42|100|101|123|1234|12345|456|789|5678|9999?)$/;
const TICKET_BEFORE =
  /(?:\b(?:tickets?|jira|linear|issues?|story|epic|task|bug|incident|fix(?:e[sd])?|close[sd]|resolve[sd]|refs?|see|per|until|track(?:ed|ing)(?: this)? (?:in|as|under|by)|blocked (?:by|on)|filed (?:as|under)|workaround for|follow-up (?:in|to|from))\b(?: (?:id|key|number|is))?|\b(?:TODO|FIXME|HACK))[\s:#([*`"'=]{1,4}$/i;
const TICKET_AFTER =
  /^[`*)\]]{0,2} (?:ticket|in Jira|in Linear|lands|ships|is (?:fixed|resolved|closed|merged|done))\b/i;

/**
 * Many things are named with letters, a dash and digits. So unless its project is on the private list, such a name is
 * reported only where the text calls it a ticket.
 */
export const ticketRule: DocumentedRule = {
  source: 'the issue keys of Jira and Linear',
  // The tests remove «», which keeps the scrub from reporting this file itself.
  hits: ['Tracked in P«»AY-2817.'],
  misses: ['The PAY-2817 is a card reader.', 'Fixes PROJ-123, see RFC-9110.'],
  triggers: [...'123456789'].map((digit) => `-${digit}`),
  check(scan, at) {
    const { text, binary } = scan;
    if (binary || !(isUpper(text.charCodeAt(at - 1)) || isUpper(text.charCodeAt(at - 2)))) return;
    const start = wordStart(text, at, '_-', 12);
    const reference = matchAt(REFERENCE, text, start)?.[0];
    if (!reference || isNotAProjectKey(text.slice(start, at)) || SAMPLE_NUMBER.test(reference)) return;
    const end = start + reference.length;
    if (TICKET_BEFORE.test(lineBefore(text, start, 40)) || TICKET_AFTER.test(lineAfter(text, end, 20)))
      scan.report('identity/task-reference', start, end);
    return end;
  },
};
