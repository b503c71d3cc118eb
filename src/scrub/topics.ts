import { isManual, isTemplate, isTestOrExample } from '../core/file-roles.js';
import type { Code, Topic } from '../core/finding.js';
import { MAIL_PROVIDER } from './identities/domains.js';
import type { Match } from './rule.js';

/** A group of values that are likely to have the same answer, and so share one question. */
interface Group {
  /** What the values have in common, such as their domain. */
  key: string;
  /** How the question names the group at the author's terminal. `masked` replaces it in output that may be public. */
  words: string;
  masked?: string;
  /** Writers seldom make up such a value, so it never shares a question with values that are often made up. */
  isSeldomMadeUp?: boolean;
}

/** A kind of value that only the author can judge: what a question calls it, and how its values are grouped. */
interface Kind {
  noun: readonly [one: string, many: string];
  group(value: string, path: string): Group;
}

const byFile: Kind['group'] = (_, path) => ({ key: path, words: ` in ${path}` });
const together: Kind['group'] = () => ({ key: '', words: '' });

const byLogin: Kind['group'] = (value) => ({ key: value.replace(/@.*/s, ''), words: '', isSeldomMadeUp: true });

const byDomain: Kind['group'] = (value, path) => {
  const domain = /@([a-z\d.-]+)$/.exec(value)?.[1];
  if (domain === undefined) return byFile(value, path);
  if (MAIL_PROVIDER.test(domain)) return { key: value, words: ` at ${domain}`, isSeldomMadeUp: true };
  // A client's domain is itself a leak, and a pipeline's log may be public.
  return { key: domain, words: ` at ${domain}`, masked: ` at ${domain.replace(/(?<=^.).*\./, '***.')}` };
};

/** A personal machine: a Tailscale address or name, a tunnel, or a computer's default name. */
const OWN_MACHINE =
  /^100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.|\.(?:ts\.net|ngrok[\w.-]*|trycloudflare\.com|duckdns\.org|sslip\.io|nip\.io)$|macbook|-i?mac|-mbp|^(?:desk|lap)top-/;

/**
 * Groups by the first two numbers of an address, or the last two labels of a name. Personal machines form one group.
 */
const byNetwork: Kind['group'] = (value) => {
  if (OWN_MACHINE.test(value)) return { key: '', words: '', isSeldomMadeUp: true };
  return { key: /^\d+\.\d+(?=\.\d)/.exec(value)?.[0] ?? value.split('.').slice(-2).join('.'), words: '' };
};

/** These sites belong to one organisation. A link to a document on another site is often meant to be shared. */
const OWN_SITE = /\.(?:atlassian\.net|slack\.com|sharepoint\.com)$|^linear\.app$/;

const bySite: Kind['group'] = (value) => {
  const site = /^(?:https?:\/\/)?([^/]*)/.exec(value)?.[1] ?? '';
  return OWN_SITE.test(site) ? { key: '', words: '', isSeldomMadeUp: true } : { key: site, words: '' };
};

const byPrefix: Kind['group'] = (value) => ({ key: value.replace(/-\d+$/, ''), words: '' });

const SECRET: Kind = { noun: ['possible secret', 'possible secrets'], group: byFile };
const PASSWORD: Kind = { noun: ['password', 'passwords'], group: together };
const MIXED: Kind = { noun: ['block of encoded data', 'blocks of encoded data'], group: byFile };
const LOGIN: Kind = {
  noun: ['user name (from a home folder or shell prompt)', 'user names (from home folders or shell prompts)'],
  group: byLogin,
};

/** The codes that become questions. Every other finding of the scrub is a proven leak or a failure to read a file. */
const KINDS: Partial<Record<Code, Kind>> = {
  'secret/unknown-token': SECRET,
  'secret/jwt': SECRET,
  'secret/webhook-url': SECRET,
  'secret/url-password': SECRET,
  'secret/literal': SECRET,
  'secret/weak-password': PASSWORD,
  'identity/home-path': LOGIN,
  'identity/shell-prompt': LOGIN,
  'identity/email': { noun: ['address', 'addresses'], group: byDomain },
  'identity/phone': { noun: ['phone number', 'phone numbers'], group: together },
  'identity/private-host': { noun: ['private host', 'private hosts'], group: byNetwork },
  'identity/chat-id': { noun: ['chat id', 'chat ids'], group: () => ({ key: '', words: '', isSeldomMadeUp: true }) },
  'identity/private-link': { noun: ['link into a workspace', 'links into a workspace'], group: bySite },
  'identity/task-reference': { noun: ['ticket', 'tickets'], group: byPrefix },
  'identity/bank-account': { noun: ['bank account', 'bank accounts'], group: together },
  'identity/position': { noun: ['position of a photo', 'positions of photos'], group: together },
  'identity/document-author': { noun: ['author of a document', 'authors of documents'], group: together },
  'identity/owner-notes': { noun: ['page of notes about a person', 'pages of notes about a person'], group: together },
};

function topicWithWording(key: string, [one, many]: Kind['noun'], words: string): Topic {
  return {
    key: `${one}\0${key}`,
    one: `May this ${one}${words} be published, because it is public or made up?`,
    many: `May these # ${many}${words} be published, because they are public or made up?`,
  };
}

function isSecret(kind: Kind): boolean {
  return kind === SECRET || kind === PASSWORD;
}

/**
 * The broader question that replaces this one once there are `from` like it. The threshold is lowest in tests, examples
 * and manuals, whose values are nearly all made up or someone else's. It is highest for values that writers seldom make
 * up.
 */
function widerTopic(kind: Kind, { isSeldomMadeUp }: Group, path: string): Topic['wider'] {
  if (isSeldomMadeUp) return { ...topicWithWording('\0issued', kind.noun, ''), from: 6 };
  if (!isTestOrExample(path) && !isManual(path) && !isTemplate(path))
    return { ...topicWithWording('\0all', kind.noun, ''), from: 4 };
  const noun = isSecret(kind) ? SECRET.noun : (['name, address or id', 'names, addresses and ids'] as const);
  return { ...topicWithWording('\0samples', noun, ' in tests, examples and manuals'), from: 3 };
}

/**
 * Words the question that the author is asked about a value, such as "May this address be published?" Values with the
 * same topic share one question. Returns undefined for a code that is never a question. `inside` lists the values of a
 * block of encoded data.
 */
export function topicOf(code: Code, value: string, path: string, inside: Match['inside'] = []): Topic | undefined {
  const own = KINDS[code];
  if (own === undefined) return undefined;
  // Encoded data is one finding. A question about only its first value would let the answer clear the others unseen.
  const isMixed = !isSecret(own) && inside.some((other) => KINDS[other.code] && other.plain !== value);
  const kind = isMixed ? MIXED : own;
  const group = kind.group(value.toLowerCase(), path);
  const { key, words, masked = words } = group;
  const wider = widerTopic(kind, group, path);
  return { ...topicWithWording(key, kind.noun, masked), unmasked: topicWithWording(key, kind.noun, words), wider };
}
