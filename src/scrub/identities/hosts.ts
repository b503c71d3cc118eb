import { isSourceCode, isToolOutput } from '../../core/file-roles.js';
import { matchAt } from '../../core/text.js';
import { isPatterned } from '../randomness.js';
import { type DocumentedRule, isDigit, lineBefore, wordStart } from '../rule.js';
import { isTopDomain } from './domains.js';
import { isExampleDomain, isGenericName } from './placeholders.js';

/** Endings that always mean a private network, a tunnel or one customer's server. */
const CERTAIN_ENDINGS = `.ts.net .tailscale.net .home.arpa .fritz.box .ngrok.io .ngrok.app .ngrok.dev .ngrok-free.app
  .ngrok-free.dev .trycloudflare.com .duckdns.org .synology.me .rds.amazonaws.com .mongodb.net`.split(/\s+/);
/** These endings also appear in the names of files, packages and members, so they need more evidence. */
const LIKELY_ENDINGS = [
  '.internal',
  '.local',
  '.localdomain',
  '.lan',
  '.corp',
  '.intranet',
  '.intra',
  '.home',
  '.private',
];
const HOST_CONTEXT =
  /(?:\/\/|@|\b(?:ssh|ping|curl|nslookup|dig|telnet|at|on|to|from|via|is|-h) |(?:host|hostname|server|address|addr|endpoint|url|proxy|registry|broker|domain)s?["']?(?: ?[:=] ?| ))["'`]?$/i;
/** A package name that is a reversed domain, such as com.example, or a member of an object. */
const CODE_NAME = /^(?:com|org|net|io|java|jdk|sun|kotlin|google|exports|module|this|self)\./;
const QUALIFIED_NAME = /^[a-z]+(?:\.[a-z]{3,}){1,3}$/;
const IMPORT = /^\s*(?:from|import|package|using) $/;

function isGenericHost(name: string): boolean {
  if (
    /(?:^|\.)(?:cluster|clusterset|svc)$|(?:^|\.)(?:env|settings|config|compose|this|self|ya?ml|json|toml|conf|mark|status)$/.test(
      name,
    )
  )
    return true;
  if (/\d{1,3}-\d{1,3}-\d/.test(name)) return isPatterned(name);
  const own = name.replace(/\b(?:us|eu|ap)-[a-z]+-\d\b|\bcompute\b/g, '').split('.');
  return isGenericName(name) || own.every((label) => isGenericName(label) || isPatterned(label.replace(/^tail/, '')));
}

/**
 * Whether prose names a host. The endings .local, .home and .private do not count, as files and settings often have
 * them.
 */
function isNamedInProse(before: string, name: string, ending: string): boolean {
  const isProse =
    /(?:^|[a-z]{2}:? )`?$/.test(before) && !/\b(?:return|if|in|not|and|or|await|const|let) $/.test(before);
  return (
    isProse &&
    /^[a-z]{4,}$/.test(name) &&
    !/^\.(?:local|home|private)$/.test(ending) &&
    (before !== '' || ending !== '.internal')
  );
}

/** Finds a host by its ending, such as .internal. An ending that code uses too needs a second sign, such as a port. */
const endingRule: DocumentedRule = {
  source: 'https://www.rfc-editor.org/rfc/rfc6762#appendix-G, and the domains of tunnels and hosted databases',
  hits: ['http://w«»ren.«»thornfield.internal/', 'The printer is on jansen-nas.«»local:631', 'wren.tail7c«»2e9.ts.net'],
  misses: ['http://host.docker.internal/ or tcp://broker.local:1883', 'Edit .env.local', 'import kit.queue.internal'],
  triggers: [...CERTAIN_ENDINGS, ...LIKELY_ENDINGS],
  check({ text, path, binary, report }, at, ending) {
    const start = wordStart(text, at, '.-', 120);
    const [name, end] = [text.slice(start, at), at + ending.length];
    if (!/^[A-Za-z\d]/.test(name) || text[start - 1] === '_' || /^(?:[\w(-]|\.\w)/.test(text.slice(end, end + 2)))
      return;
    // `Error.Internal` is a member of a type.
    if (isGenericHost(name) || /^\.[A-Z][a-z]/.test(text.slice(at, end))) return;
    const hasPort = text[end] === ':' && isDigit(text.charCodeAt(end + 1));
    const looksLikeHost = ending !== '.home' && /[a-z]-[a-z\d]|[a-z]\d/i.test(name) && text[start - 1] !== '/';
    const isQualified =
      !/local|home|private/.test(ending) &&
      QUALIFIED_NAME.test(name) &&
      !CODE_NAME.test(name) &&
      !/[(.=/]/.test(text.charAt(start - 1));
    const before = lineBefore(text, start, 24);
    // Binaries and generated files are full of dotted symbol names, so there only a URL counts.
    if ((binary || isToolOutput(path)) && LIKELY_ENDINGS.includes(ending) && !before.endsWith('//')) return;
    const isHost = isQualified || HOST_CONTEXT.test(before) || isNamedInProse(before, name, ending);
    if (CERTAIN_ENDINGS.includes(ending) || hasPort || looksLikeHost || (isHost && !IMPORT.test(before)))
      report('identity/private-host', start, end);
    return undefined;
  },
};

const REST_OF_HOST = /[a-z]+((?:\.[a-z\d-]{2,63}){1,4})\.([a-z]{2,24})(?![\w(-]|\.\w)/iy;
/** Code seldom has these endings, so a name with one of them is a host wherever it appears. */
const USUAL_ENDING = /^(?:com|net|org|io|dev|co|ai|cloud|de|uk)$/;

const zoneRule: DocumentedRule = {
  source: 'the names that organisations give to a private zone of their own domain',
  hits: [
    'https://crm.internal.«»thornfield.agency/mcp',
    'Open nexus.corp.«»thornfield.studio',
    'ssh lan.«»thornfield.no',
    'https://CRM.INTERNAL.«»THORNFIELD.AGENCY/',
  ],
  misses: [
    'Refer to Kit.Internal.Queue.Data',
    'api.internal.example.com',
    'import com.kit.internal.queue.data',
    'this.internal.layout.style = 1',
  ],
  triggers: ['internal.', 'corp.', 'intra.', 'intranet.', 'lan.', 'private.', 'vpn.', '.int.'],
  check({ text, path, report }, found, trigger) {
    const at = trigger.startsWith('.') ? found + 1 : found;
    const [rest, owner = '', ending = ''] = /[\w$]/.test(text.charAt(at - 1))
      ? []
      : (matchAt(REST_OF_HOST, text, at) ?? []).map((part) => part.toLowerCase());
    if (rest === undefined || !isTopDomain(ending) || isExampleDomain(`${owner}.${ending}`)) return;
    const start = wordStart(text, at, '.-', 120);
    const before = lineBefore(text, start, 24);
    // A dotted name with capitals is usually code, so it counts only directly after "//" or "@".
    if (!text.startsWith(rest, at) && !/(?:\/\/|@)$/.test(before)) return;
    const isInProse = !isSourceCode(path) && start < at && !CODE_NAME.test(text.slice(start, at));
    if (IMPORT.test(before) || !(USUAL_ENDING.test(ending) || HOST_CONTEXT.test(before) || isInProse)) return;
    report('identity/private-host', start + text.slice(start, at + 1).search(/\w/), at + rest.length);
    return at + rest.length;
  },
};

const HOST_OF_URL = /:\/\/(?:[^\s/@]{1,200}@)?((?:[a-z\d-]{1,63}\.){1,6}([a-z]{2,24}))(?=[:/\s"'`)>]|$)/y;
const NETWORK_SCHEME = /\b(?:https?|wss?|ssh|s?ftp|smb|ldaps?|tcp|grpcs?|redis|postgres(?:ql)?|mysql|mongodb|amqps?)$/;

const unknownEndingRule: DocumentedRule = {
  source: 'https://data.iana.org/TLD/tlds-alpha-by-domain.txt, which lists every public ending',
  hits: ['https://wiki.«»thornfield.hq/start'],
  misses: ['https://thornfield.agency/', 'http://api.test/', 'http://orders.default.svc:8080', 'file://notes.txt'],
  triggers: ['://'],
  check({ text, binary, report }, at) {
    const [whole, host = '', ending = ''] = matchAt(HOST_OF_URL, text, at) ?? [];
    if (!whole || binary || isTopDomain(ending) || !NETWORK_SCHEME.test(lineBefore(text, at, 12))) return;
    // The endings of Kubernetes services, Tor and samples identify no private network, and a file name is not a host.
    if (
      /^(?:svc|onion|tld|png|jpg|html|json)$/.test(ending) ||
      isExampleDomain(host) ||
      LIKELY_ENDINGS.includes(`.${ending}`)
    )
      return;
    report('identity/private-host', at + whole.length - host.length, at + whole.length);
    return undefined;
  },
};

const DEFAULT_NAME =
  /(?:[A-Z][a-z]{2,20}s-(?:MacBook|MBP|iMac|Mac-(?:mini|Studio|Pro))(?:-Pro|-Air)?(?:-\d)?|(?:DESKTOP|LAPTOP)-(?=[A-Z]*\d)[A-Z\d]{7,8})(?!\w)/y;

const defaultNameRule: DocumentedRule = {
  source: 'the names that macOS and Windows give a new computer',
  hits: ['Built on Ljansens-«»MacBook-Pro', 'DESKTOP-«»7KQ2M9X'],
  misses: ['Users-MacBook-Pro', 'DESKTOP-1234567'],
  triggers: ['s-Mac', 's-MBP', 's-iMac', 'DESKTOP-', 'LAPTOP-'],
  check({ text, report }, at) {
    const start = wordStart(text, at, '', 24);
    const name = matchAt(DEFAULT_NAME, text, start)?.[0];
    const own = name?.replace(/s-.*|^[A-Z]+-/, '') ?? '';
    if (name && !isGenericName(own) && !isPatterned(own))
      report('identity/private-host', start, start + name.length, { message: "the name of someone's computer" });
    return undefined;
  },
};

/** The rules that find the names of private machines: hosts on internal networks, tunnels and personal computers. */
export const hostRules: readonly DocumentedRule[] = [endingRule, zoneRule, unknownEndingRule, defaultNameRule];
