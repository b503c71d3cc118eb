import { matchAt } from '../../core/text.js';
import { BITS, randomness } from '../randomness.js';
import { asBytes, type DocumentedRule, endOf, lineAfter, type Scan } from '../rule.js';
import { isMediaParameter } from './assignments.js';
import type { KeyKind } from './key-names.js';
import { type Binding, judgeValue, readValue, UNLIKE_A_WORD } from './values.js';

/**
 * A place where a password appears without a secret's name, such as `curl -u login:password`: the rule's triggers, and
 * a pattern from a trigger to the password.
 */
type Position = readonly [triggers: string[], lead: RegExp, binding: Binding, kind?: KeyKind];

/** "Password" in other languages, and words for the access codes that serve as one. */
const FOREIGN_PASSWORDS = `密码,密碼,口令,授权码,授權碼,密钥,令牌,パスワード,暗証番号,비밀번호,패스워드,пароль,Пароль,senha,contraseña,kennwort,wachtwoord,mot de passe,hasło,şifre,mật khẩu,kata sandi`;
/**
 * "Key", "secret" and "token" in other languages. They have everyday meanings too, so the value must look more random.
 */
const FOREIGN_KEYS = `秘钥,密鑰,金鑰,私钥,凭证,憑證,權杖,キー,トークン,シークレット,秘密鍵,인증키,비밀키,서비스키,API 키,API키,토큰,시크릿,ключ,Ключ,токен,Токен,секрет,clave,chave,segredo,secreto,schlüssel,clé,jeton`;
/**
 * Matches from such a name to its value: a colon, an equals sign, a table's bar, or "is" in Chinese, Japanese or
 * Korean.
 */
const FOREIGN_LEAD = new RegExp(
  asBytes(`[^\\n:=]{4,30}?["'*]{0,2} ?(?:[:=|]|：|(?:是|为|為|は|는|은)(?= ?["'\\x60]?\\w))\\**[ \\t]{0,4}(?:「)?`),
  'y',
);

const POSITIONS: readonly Position[] = [
  [
    [' -u', '--user ', '--user=', '--proxy-user', '--auth', ' -a '],
    /[ -]-[\w-]{1,11}[ =]?["']?(?!\+)[\w.@$/\\{}+-]{0,80}[:%,](?!\/\/)/y,
    'explicit',
  ],
  [['mysql', 'mariadb'], /m[\w-]{4,12}["',]{0,2} (?:[^\n|;]{0,160}?[ [])?["']?-p(?=[^\s"',]|["'][^,\]])/y, 'explicit'],
  [['/user:'], /\/user:\S{1,60} (?:\/pass:)?/y, 'loose'],
  [[' /p:'], / \/p:(?!\w+=)/y, 'loose'],
  [['sshpass'], /sshpass -p ?/y, 'explicit'],
  [[' login '], / login (?:[^\n|;]{0,160}? )?-p[ =]/y, 'explicit'],
  [['redis-cli'], /redis-cli (?:[^\n|;]{0,160}? )?(?:-a|AUTH) /y, 'explicit'],
  [['htpasswd'], /htpasswd -\w{0,4}b\w{0,4} (?:\S{1,120} ){1,2}(?=\S+\s*$)/my, 'explicit'],
  [[' -p', ' -w ', ' -k ', ' -a '], / -(?:[pPwka] |[pP])/y, 'loose'],
  [['identified '], /identified (?:with \w{1,40} )?by (?!`)/iy, 'explicit'],
  [['SecureString'], /SecureString (?:-String )?(?=["'])/iy, 'explicit'],
  [['sqlplus', 'oracle:thin:'], /(?:sqlplus (?:-\w+ )?|oracle:thin:)\w{1,40}\/(?=[^\s@]{1,80}@)/y, 'explicit'],
  [
    [
      'login(',
      'auth(',
      'auth=(',
      'auth = (',
      'Credential(',
      'Credentials(',
      'authenticate(',
      'Connection(',
      'connect(',
    ],
    /[\w =]{4,12}\((?:\s{0,20}(?:"[^"\n]{0,160}"|'[^'\n]{0,160}'|[\w.]{1,40}),){1,2}\s{0,20}(?=["'])/y,
    'loose',
  ],
  [['&appid=', '?appid=', '?code=', '-Signature=', '&signature='], /.\w+=/y, 'explicit', 'possible'],
  [asBytes(FOREIGN_PASSWORDS).split(','), FOREIGN_LEAD, 'loose'],
  [asBytes(FOREIGN_KEYS).split(','), FOREIGN_LEAD, 'loose', 'secret'],
  [[':5432:'], /:5432:[\w*-]{1,64}:[\w*-]{1,64}:/y, 'explicit'],
  [
    ['login:', 'credentials:', 'creds:', 'login is ', 'credentials are '],
    /[a-z ]{5,15}:?\**\s{1,4}`?[\w.@-]{2,60}`?(?: \/ |[/:])/iy,
    'loose',
  ],
];

/**
 * A one-letter flag can mean anything, so it counts only in a command that names a user or is known to take a password.
 */
const TAKES_PASSWORD =
  /\s(?:-[uUD]|--?user\w*)\b|\b(?:login|(?:un)?(?:zip|rar)|7z[az]?|openssl|security|https?(?= )|\w*sql\w*|redis\S*|mongo\w*|ldap\w+|ipmitool)\b/;

/** The command around this offset, including earlier lines that end in a backslash. */
function commandAround(text: string, at: number): string {
  const before = text.slice(Math.max(0, at - 200), at).replace(/\\\r?\n/g, ' ');
  return before.slice(before.lastIndexOf('\n') + 1) + lineAfter(text, at, 120);
}

function checkPosition(scan: Scan, at: number, trigger: string, [, lead, binding, kind = 'password']: Position): void {
  const start = endOf(lead, scan.text, at);
  const value = start === -1 ? undefined : readValue(scan.text, start);
  if (!value || !(UNLIKE_A_WORD.test(value.text) || (binding === 'explicit' && /^\w+[_-]\w/.test(value.text)))) return;
  if (isMediaParameter(scan.text, at + 1, trigger.slice(1, -1))) return;
  const isBareFlag = trigger === ' -a ' || (binding === 'loose' && trigger[1] === '-');
  const letters = value.text.replace(/[!#%&@^]/g, '');
  const looksRandom = /^[A-Za-z\d]+$/.test(letters) && randomness(letters) > BITS.strong;
  if (isBareFlag && !looksRandom && !TAKES_PASSWORD.test(commandAround(scan.text, at))) return;
  const text = /^(?:sqlplus|oracle)/.test(trigger) ? (value.text.split('@')[0] as string) : value.text;
  // Prose says "identified by" too, so what follows it is not assumed to be an argument.
  judgeValue(scan, { ...value, text, isArgument: trigger !== 'identified ' }, kind, binding);
}

const positionRule: DocumentedRule = {
  source: 'the manuals of curl, mysql, redis-cli, sshpass, htpasswd, sqlplus and libpq',
  hits: [
    'curl -u cook:«a16» $URL',
    'curl -u cook:otter-«»plum-harbour https://example.com',
    'mysql -u cook -p«a14»',
    "CREATE USER a IDENTIFIED BY '«a14»'",
    '邮箱授权码是 «w16»',
  ],
  misses: [
    'It is identified by build_flavor or a name.',
    'curl -u cook:$PASSWORD $URL',
    'flash -p GAL22V10 -w logic.jed',
    '토큰: 128000',
  ],
  triggers: POSITIONS.flatMap(([triggers]) => triggers),
  check(scan, at, trigger) {
    for (const position of POSITIONS) if (position[0].includes(trigger)) checkPosition(scan, at, trigger, position);
    return undefined;
  },
};

const PIPED =
  /(?:echo|printf) (?:-n |'%s' )?["']?(?:\w{1,32}:)?([^\s"']{6,200})["']? ?\|[^\n]{0,120}?(?:-stdin|--with-token|sudo -S|chpasswd|secret (?:set|create|put)|kinit)/y;

const pipedRule: DocumentedRule = {
  source: 'the commands that read a password from standard input',
  hits: ['echo «a16» | docker login --password-stdin'],
  misses: ['echo $TOKEN | docker login --password-stdin'],
  triggers: ['echo ', 'printf '],
  check(scan, at) {
    const [whole, text] = matchAt(PIPED, scan.text, at) ?? [];
    if (whole && text)
      judgeValue(scan, { start: at + whole.indexOf(text), text, quoted: true }, 'password', 'explicit');
    return undefined;
  },
};

/**
 * The rules that find a password by its position, as in a command's arguments, a login call or a pipe, or after a word
 * for "password" in another language.
 */
export const commandRules: readonly DocumentedRule[] = [positionRule, pipedRule];
