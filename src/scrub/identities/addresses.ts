import { isToolOutput } from '../../core/file-roles.js';
import { matchAt } from '../../core/text.js';
import { isPatterned } from '../randomness.js';
import { type DocumentedRule, lineAfter, lineBefore, type Scan, wordList, wordStart } from '../rule.js';
import { isTopDomain, MAIL_PROVIDER } from './domains.js';
import { isPublicAddress } from './ip-addresses.js';
import { isExampleDomain, isGenericName, isMadeUpNumber } from './placeholders.js';

/** Text of the form login@host. It may be an e-mail address, a shell prompt, an ssh target or a chat id. */
interface Address {
  start: number;
  end: number;
  login: string;
  host: string;
}

const HOST = /[A-Za-z\d][A-Za-z\d-]{0,62}(?:\.[A-Za-z\d][A-Za-z\d-]{0,62}){0,8}/y;

/** These are top-level domains, but far more often the ending of a file's name. */
const isFileEnding = wordList('md py sh rs mk zip mov');
const isMachineLogin = wordList(
  'git hg donotreply do-not-reply mailer-daemon notifications action actions github-actions',
);
const isPlaceholderLogin = wordList(`user username you yourname youremail name email someone somebody example test foo
  john.doe jane.doe johndoe janedoe jdoe first.last recipient sender zhangsan lisi honggildong gildong gildong.hong
  taro.yamada fulano`);

/** An address that only shows the format, or a no-reply mailbox. */
const IMPERSONAL_ADDRESS =
  /^(?:my|your)[._-]|(?:first|last|sur|nick|user)_?name|^[x._-]+@|\.{3}@|^.@.\.|no[_-]?reply.*@/i;

function isMailDomain(host: string): boolean {
  const ending = host.slice(host.lastIndexOf('.') + 1);
  // `icon@2x.ai` is a file, and `rows@self.toName` is code.
  return isTopDomain(ending) && !isFileEnding(ending) && !/^[\d.]+x\.|[a-z][A-Z]\w*$/.test(host.slice(-12));
}

function isPlaceholderAddress({ login, host }: Address): boolean {
  const name = login.toLowerCase().replace(/\+.*/, '');
  if (isMachineLogin(name) || isPlaceholderLogin(name.replace(/\d{0,3}$/, ''))) return true;
  if (IMPERSONAL_ADDRESS.test(`${name}@${host}`) || /[A-Z]{2}_[A-Z]/.test(login)) return true;
  // These services give each customer a subdomain, so it is the subdomain that identifies someone.
  if (/\.(?:gserviceaccount|onmicrosoft)\.com$/.test(host)) return isGenericName(host.split('.')[0] as string);
  if (!MAIL_PROVIDER.test(host) || host.includes('example')) return isExampleDomain(host);
  return /^\d+$/.test(name) ? name.length < 5 || isMadeUpNumber(name) : isGenericName(name);
}

function checkEmail({ binary, text, report }: Scan, address: Address): void {
  const { start, end, login, host } = address;
  if (!isMailDomain(host) || text[end] === '(' || text[end] === '_') return;
  if (binary && !/^[a-z][\w.+-]{2,}@[a-z\d.-]{4,}\.[a-z]+$/.test(`${login.toLowerCase()}@${host}`)) return;
  if (!isPlaceholderAddress(address)) report('identity/email', start, end);
}

/** What follows the host in the prompts of bash, zsh, fish and Git for Windows. */
const PROMPT_END =
  /^(?::[~/][^\s$#]{0,160} ?[$#%>](?: |\r?$)|:~|:? [~/\w][^\s\]]{0,80}(?: \([\w/-]+\))? ?(?:\][$#]|[%$>](?: |\r?$))| (?:MINGW\d\d|MSYS|~)|[$#%] |\)-\[| \S{1,80} git:\()/;
const REMOTE_COMMAND =
  /\b(?:ssh|scp|sftp|rsync|mosh|autossh|ssh-copy-id|ssh-rsa|ssh-ed25519)(?= |:\/)[^|;]*[ /]$|\bAAAA\S+ $|[A-Za-z\d+/=]{40} $/;

/** Whether a host identifies nobody: it has a generic or example name, or an IP address that is not public. */
function isGenericMachine(host: string): boolean {
  const address = /^(?:ec2-)?(\d+[.-]\d+[.-]\d+[.-]\d+)(?:$|\.[\w.-]+\.amazonaws\.com$)/.exec(host)?.[1];
  return address ? !isPublicAddress(address.replaceAll('-', '.')) : isGenericName(host) || isExampleDomain(host);
}

/** Reports a shell prompt or an ssh target. Returns whether the text is one of those, and so not an e-mail address. */
function checkLogin(scan: Scan, { start, end, login, host }: Address): boolean {
  const { text, path, binary } = scan;
  if (binary && !text.startsWith(':~', end)) return false;
  const isRemote =
    (/[ /]/.test(text.charAt(start - 1)) && REMOTE_COMMAND.test(lineBefore(text, start, 120))) ||
    /^:(?:~|\/\w)/.test(text.slice(end, end + 2));
  if (!isRemote && !(/^[A-Za-z]/.test(host) && PROMPT_END.test(lineAfter(text, end, 200)))) return false;
  if (
    isToolOutput(path) ||
    isMachineLogin(login) ||
    /^(?:latest|next|main|npm|v?\d+(?:\.\d+){0,2}|[\da-f]{12})$/.test(host)
  )
    return true;
  if (!isGenericName(login) || !isGenericMachine(host)) scan.report('identity/shell-prompt', start, end);
  return true;
}

/** The part before these hosts is an option or an algorithm, and not a person's login. */
const TUNNEL_SERVICE = /\b(?:pinggy\.io|serveo\.net|localhost\.run|ngrok-agent\.com|openssh\.com|libssh\.org)$/;
const FILE_NAMED_AFTER = /(?<=\.(?:com|org|net|io|dev|edu|uk|de))\.(?:md|txt|json|ya?ml|csv|eml|vcf|pdf|png|jpg|asc)$/;
/** U+327F, which Kali Linux's prompt has in place of the at sign. */
const KALI_AT = '\xe3\x89\xbf';
const CHAT_HOST = /^(?:s\.whatsapp\.net|[cg]\.us|lid|thread\.(?:v2|tacv2|skype)|chatroom)$/;
const MATRIX_ID = /[@!]([\w.=-]{2,60}):([a-z\d-]{2,60}(?:\.[a-z\d-]{1,60}){0,4}\.([a-z]{2,10}))(?![\w(-])/y;

function checkMatrixId({ text, report, binary }: Scan, at: number): undefined {
  const [whole, name, server, ending] = matchAt(MATRIX_ID, text, at) ?? [];
  if (!whole || !name || !server || !ending || binary || !isTopDomain(ending)) return;
  if (isExampleDomain(server) || isGenericName(name) || isPatterned(name) || /room/i.test(name)) return;
  report('identity/chat-id', at, at + whole.length, { message: 'the id of a Matrix user or room' });
}

const atSignRule: DocumentedRule = {
  source: 'https://www.rfc-editor.org/rfc/rfc5321#section-4.1.2, and the default prompts of bash and zsh',
  hits: [
    'Ask lars@«»thornfield.dental.',
    'Mind the copyright, and ask maxxxim@«»thornfield.io.',
    ['README.md', 'The digest goes to lars@«»thornfield.io.'],
    'ljansen@«»wren:~$ ls',
    'ssh ljansen@«»wren',
    'Write to @ljansen:«»thornfield.io',
  ],
  misses: [
    'Ask lars@example.org, xxx@gmail.com or first_name@thornfield.io.',
    'Copyright 2026 Lars <lars@«»thornfield.io>',
    ['README.md', 'Report bugs to lars@«»thornfield.io.'],
    'user@host:~$ ssh deploy@your-server.com',
    'npm install kit@1.2.3, then show logo@2x.ai',
  ],
  triggers: ['@', KALI_AT],
  check(scan, at, trigger) {
    const { text } = scan;
    let start = wordStart(text, at, '._+-', 64);
    while (start < at && '._+-'.includes(text.charAt(start))) start++;
    if (start === at) return checkMatrixId(scan, at);
    // A file may be named after an address, so a file ending is not part of the host.
    const host = matchAt(HOST, text, at + trigger.length)?.[0].replace(FILE_NAMED_AFTER, '');
    if (!host || (text[start - 1] === '\\' && at - start < 3) || TUNNEL_SERVICE.test(host)) return;
    // TeX has at signs in the names of its macros, and a regular expression escapes the dots of a host. Neither is an
    // address.
    if (text[start - 1] === '@' && !host.includes('.')) return;
    if (text.startsWith('\\.', at + trigger.length + host.length)) return;
    if (scan.binary && (at - start < 3 || !/^[a-z][a-z\d-]{3}/.test(host))) return;
    const address = { start, end: at + trigger.length + host.length, login: text.slice(start, at), host };
    if (CHAT_HOST.test(host)) {
      if (address.login.length > 8 && !isMadeUpNumber(address.login))
        scan.report('identity/chat-id', start, address.end);
    } else if (
      !/\/\/[^\s/@]*$/.test(lineBefore(text, start, 100)) &&
      !checkLogin(scan, address) &&
      host.includes('.')
    ) {
      checkEmail(scan, address);
    }
    return address.end;
  },
};

const matrixRoomRule: DocumentedRule = {
  source: 'https://spec.matrix.org/latest/appendices/#room-ids',
  hits: ['room: !«w18»:thornfield.io'],
  misses: ['room: !roomid:matrix.org'],
  triggers: [' !', '"!', '=!', "'!", '`!'],
  check: (scan, at) => checkMatrixId(scan, at + 1),
};

const SPELLED_HOST = /.at. ?([a-z\d-]{1,60}(?:(?: ?[[(]dot[\])] ?|\.)[a-z\d-]{1,60}){1,4})/iy;

const spelledOutRule: DocumentedRule = {
  source: 'the way that people hide an address from harvesters',
  hits: ['Ask lars [at«»] thornfield [dot] io.'],
  misses: ['Ask name [at] example [dot] org.'],
  triggers: ['[at]', '(at)'],
  check(scan, at) {
    const [whole, host] = matchAt(SPELLED_HOST, scan.text, at) ?? [];
    const loginEnd = scan.text[at - 1] === ' ' ? at - 1 : at;
    const start = wordStart(scan.text, loginEnd, '._-', 64);
    if (!whole || !host || start === loginEnd) return;
    const login = scan.text.slice(start, loginEnd);
    checkEmail(scan, { start, end: at + whole.length, login, host: host.replace(/ ?[[(]dot[\])] ?/gi, '.') });
    return undefined;
  },
};

/**
 * The rules that find e-mail addresses, the login@host of shell prompts and ssh commands, and chat ids with an at sign.
 * Placeholders such as user@example.com pass.
 */
export const addressRules: readonly DocumentedRule[] = [atSignRule, spelledOutRule, matrixRoomRule];
