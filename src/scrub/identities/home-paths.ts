import { matchAt } from '../../core/text.js';
import { isPatterned } from '../randomness.js';
import { type DocumentedRule, lineBefore, type Scan } from '../rule.js';
import { isGenericName } from './placeholders.js';

const SLASH = String.raw`(?:\/|\\{1,2})`;
const LOGIN = String.raw`(?:\w|[\xc3-\xe1\xe3-\xed][\x80-\xbf]{1,2})(?:[\w.-]|[\xc3-\xe1\xe3-\xed][\x80-\xbf]{1,2}){0,40}`;
/**
 * A home folder and its login. A login with spaces counts only if a backslash follows it, or it is two capitalised
 * words.
 */
const HOME = new RegExp(
  `(?:[Uu]sers|USERS|home\\d?|Settings|media)${SLASH}(${LOGIN}(?: ${LOGIN}){1,2}(?=\\\\)|[A-Z][a-z]+(?: |\\\\ )[A-Z][a-z]+|${LOGIN})(${SLASH})?`,
  'y',
);
const DRIVE = new RegExp(
  String.raw`(?:(?<![A-Za-z])[A-Za-z][:$]|\/(?:mnt\/|cygdrive\/)?[a-z]|%\w+%)${SLASH}{1,2}(?:Documents and )?$`,
  'i',
);
/**
 * What must come before "home" or "Users": the root of a file system, or a folder in which file systems are mounted.
 */
const ROOT = new RegExp(
  String.raw`(?:^|[^\w/\\.}\])~*%-]|(?:^|\s)\*\*|:\/{2,3}|(?:^|\s)-[A-Za-z]|:-|file:(?:${SLASH}){2}|(?:sftp|ssh|vscode):\/\/[^\s/]+|\/(?:var|usr|srv|opt|local|export|mnt|nfs\d?|data|run|gpfs|lustre|scratch|cluster|net\/\w+|mnt\/\w+|host_mnt|System\/Volumes\/Data|Volumes\/[^/]+)|\\wsl[^\\]*\\+[\w.-]+)${SLASH}$`,
);

/** A Windows share, or a relative path that climbs to the root. */
const SHARE_OR_CLIMB = /(?<![\w\\])\\{2,4}[\w.-]+\\{1,2}$|(?:\.\.\/){4}$/;

function isHomeFolder(folder: string, before: string): boolean {
  if (folder.startsWith('media'))
    return /^media\/[a-z]+\/$/.test(folder) && /(?:^|[\s"'`=])\/run\/$|(?:^|\s)\/$/.test(before);
  if (!folder.startsWith('home') && DRIVE.test(before)) return true;
  if (folder.startsWith('Users') && SHARE_OR_CLIMB.test(before)) return true;
  // A web route such as /users/42 is not a home folder. It is in lower case, or follows an HTTP method.
  return (
    /^(?:Users|home)/.test(folder) &&
    ROOT.test(before) &&
    !/\b(?:GET|POST|PUT|PATCH|DELETE|href=|to=|(?:route|get|post|push|navigate|redirect)\()\W{0,3}$/.test(before)
  );
}

/** Placeholder names like John Doe from Korea, China and Japan, and words for "user name" there and in Russia. */
const FOREIGN_PLACEHOLDER =
  /^(?:홍길동|사용자|내이름|张三|李四|用户|你的|使用者|山田太郎|ユーザー?|あなた|пользователь|имя)/i;

function isGenericLogin(login: string): boolean {
  if (FOREIGN_PLACEHOLDER.test(Buffer.from(login, 'latin1').toString())) return true;
  return (isGenericName(login) || /[_-]user\d*$/.test(login)) && !/[^ -~]/.test(login);
}

function reportLogin(scan: Scan, start: number, login: string): void {
  const name = login.replace(/[.-]+$/, '');
  const isPlaceholder =
    /^(?:[A-Z_]{2,}_[A-Z_]+|\d+|_.*|[\da-f-]{36})$|\.(?:md|html?|[jt]sx?|py|png|json|txt|csv|log|vue|css|php)$/.test(
      name,
    );
  if (name.length < (scan.binary ? 3 : 2) || isPlaceholder || isGenericLogin(name)) return;
  scan.report('identity/home-path', start, start + name.length);
}

const homeRule: DocumentedRule = {
  source: 'where Linux, macOS, Windows and WSL keep home folders',
  hits: ['cd /home/l«»jansen/site', '/Users/ma«»xxxim/notes', String.raw`"c:\\users\\l«»jansen"`],
  misses: ['cd /home/runner/site', '/Users/xxx/notes', 'https://example.com/users/ljansen'],
  triggers: ['users/', 'users\\', 'home/', 'home\\', 'home1/', 'home2/', 'Settings\\', 'media/'],
  check(scan, at) {
    const [whole, login, slash = ''] = matchAt(HOME, scan.text, at) ?? [];
    if (!whole || !login || isGenericLogin(login) || !isHomeFolder(whole, lineBefore(scan.text, at, 60))) return;
    reportLogin(scan, at + whole.length - slash.length - login.length, login);
    return undefined;
  },
};

const FLATTENED = /(?<![A-Za-z\d])(?:-Users-|-home-)([a-z][a-z\d]{2,31})(?=-\w)|pytest-of-([a-z][\w.]{2,31})/y;

const flattenedRule: DocumentedRule = {
  source: 'the project folders of Claude Code, and the temporary folders of pytest',
  hits: ['projects/-Users-l«»jansen-site', '/tmp/pytest-of-l«»jansen/pytest-3'],
  misses: ['smart-home-lights-guide'],
  triggers: ['-Users-', '-home-', 'pytest-of-'],
  check(scan, at) {
    const [whole, flattened, temporary] = matchAt(FLATTENED, scan.text, at) ?? [];
    const login = flattened ?? temporary;
    if (whole && login && !/(?:^|[^A-Z])-$/.test(lineBefore(scan.text, at, 2)))
      reportLogin(scan, at + whole.length - login.length, login);
    return undefined;
  },
};

const TILDE = /(?<![^\s"'`=\xbf])~(?!v\d)([a-z][a-z\d._-]{2,31})\/[\w.]/y;

const tildeRule: DocumentedRule = {
  source: "the POSIX shell's tilde expansion",
  hits: ['cd ~l«»jansen/site'],
  misses: ['cd ~/site', 'import "~kit/button.css"'],
  triggers: ['~'],
  check(scan, at) {
    const login = matchAt(TILDE, scan.text, at)?.[1];
    if (login && !scan.binary && !/\b(?:import|from|@use)\b/.test(lineBefore(scan.text, at, 80)))
      reportLogin(scan, at + 1, login);
    return undefined;
  },
};

const MAC_TEMPORARY = /\/var\/folders\/(\w{2}\/\w{26,32})\b/y;

const macTemporaryRule: DocumentedRule = {
  source: 'the $TMPDIR of macOS, which is made from the id of its user',
  hits: ['/var/folders/7k/«l30»/T'],
  misses: ['/var/folders/xx/«x30»/T'],
  triggers: ['/var/folders/'],
  check({ text, report }, at, trigger) {
    const folder = matchAt(MAC_TEMPORARY, text, at)?.[1];
    const start = at + trigger.length;
    const message = "a path names one macOS user's temporary folder";
    if (folder && !isPatterned(folder)) report('identity/home-path', start, start + folder.length, { message });
    return undefined;
  },
};

const OWNER =
  /(?:[rwxst-]{3,9}[@+.]? +\d+ +(?=\S+ +\S+ +\d)|uid=\d+\(|arn:aws:iam::\d{12}:user\/)([A-Za-z][\w.-]{2,31})/y;

const ownerRule: DocumentedRule = {
  source: "the output of `ls -l` and `id`, and an IAM user's ARN",
  hits: ['-rw-r--r--  1 l«»jansen staff 420 Jan 2 a.md', 'uid=501(l«»jansen)'],
  misses: ['drwxr-xr-x  2 root root 4096 Jan 2 bin'],
  triggers: ['drwx', '-rw-', '-rwx', 'uid=', 'arn:aws:iam::'],
  check(scan, at, trigger) {
    const [whole, login] = matchAt(OWNER, scan.text, trigger.includes('rw') ? at + 1 : at) ?? [];
    if (!whole || !login || isGenericLogin(login) || whole.includes('123456789')) return;
    const end = OWNER.lastIndex;
    const message = "a command's output names someone's login";
    scan.report('identity/shell-prompt', end - login.length, end, { message });
    return end;
  },
};

/** The rules that find a person's login in a path, such as that of a home folder, or in a command's output. */
export const homePathRules: readonly DocumentedRule[] = [
  homeRule,
  flattenedRule,
  tildeRule,
  macTemporaryRule,
  ownerRule,
];
