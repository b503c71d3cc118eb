import { matchAt } from '../../core/text.js';
import { asBytes, endOf, lineBefore, type Rule } from '../rule.js';
import type { KeyKind } from './key-names.js';
import { type Binding, judgeValue, readValue, UNLIKE_A_WORD } from './values.js';

/** A place where a password stands with no name: what wakes the rule, and a pattern from there to the password. */
type Position = readonly [triggers: string[], lead: RegExp, binding: Binding, kind?: KeyKind];

/** "Password", "key" and "token" in other languages. */
const FOREIGN_NAMES = '密码 密碼 密钥 令牌 パスワード 비밀번호 пароль Пароль senha contraseña kennwort wachtwoord'
  .split(' ')
  .concat('mot de passe');

const POSITIONS: readonly Position[] = [
  [
    [' -u', '--user ', '--user=', '--proxy-user', '--auth', ' -a '],
    /[ -]-[\w-]{1,11}[ =]?["']?(?!\+)[\w.@$/\\{}+-]{0,80}[:%,](?!\/\/)/y,
    'explicit',
  ],
  [['mysql', 'mariadb'], /m[\w-]{4,12} (?:[^\n|;]{0,160}? )?-p(?=\S)/y, 'explicit'],
  [['/user:'], /\/user:\S{1,60} (?:\/pass:)?/y, 'loose'],
  [[' /p:'], / \/p:(?!\w+=)/y, 'loose'],
  [['sshpass'], /sshpass -p ?/y, 'explicit'],
  [[' login '], / login (?:[^\n|;]{0,160}? )?-p[ =]/y, 'explicit'],
  [['redis-cli'], /redis-cli (?:[^\n|;]{0,160}? )?(?:-a|AUTH) /y, 'explicit'],
  [['htpasswd'], /htpasswd -\w{0,4}b\w{0,4} (?:\S{1,120} ){1,2}(?=\S+\s*$)/my, 'explicit'],
  [[' -p', ' -w ', ' -k ', ' -a '], / -(?:[pPwka] |[pP])/y, 'loose'],
  [['identified '], /identified (?:with \w{1,40} )?by /iy, 'explicit'],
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
  [FOREIGN_NAMES.map(asBytes), /[^\n:=]{4,30}?["'*]{0,2} ?(?:[:=]|\xef\xbc\x9a)\**[ \t]{0,4}/y, 'loose'],
  [[':5432:'], /:5432:[\w*-]{1,64}:[\w*-]{1,64}:/y, 'explicit'],
  [
    ['login:', 'credentials:', 'creds:', 'login is ', 'credentials are '],
    /[a-z ]{5,15}:?\**\s{1,4}`?[\w.@-]{2,60}`?(?: \/ |[/:])/iy,
    'loose',
  ],
];

/** Commands whose -p, -w, -k or -a takes a folder, a port, a profile or a commit. */
const TAKES_NO_PASSWORD = /\b(?:mkdir|git|cp|tar|rsync|cargo|pytest|grep|ps|install|mktemp|compose|run|gpg)\b/;

function positionRule([triggers, lead, binding, kind = 'password']: Position): Rule {
  return {
    triggers,
    check(scan, at, trigger) {
      const start = endOf(lead, scan.text, at);
      const value = start === -1 ? undefined : readValue(scan.text, start);
      if (!value || !UNLIKE_A_WORD.test(value.text)) return;
      if (binding === 'loose' && trigger[1] === '-' && TAKES_NO_PASSWORD.test(lineBefore(scan.text, at, 80))) return;
      const text = /^(?:sqlplus|oracle)/.test(trigger) ? (value.text.split('@')[0] as string) : value.text;
      judgeValue(scan, { ...value, text }, kind, binding);
      return start;
    },
  };
}

const PIPED =
  /(?:echo|printf) (?:-n |'%s' )?["']?(?:\w{1,32}:)?([^\s"']{6,200})["']? ?\|[^\n]{0,120}?(?:-stdin|--with-token|sudo -S|chpasswd|secret (?:set|create|put)|kinit)/y;

const pipedRule: Rule = {
  triggers: ['echo ', 'printf '],
  check(scan, at) {
    const [whole, text] = matchAt(PIPED, scan.text, at) ?? [];
    if (whole && text)
      judgeValue(scan, { start: at + whole.indexOf(text), text, quoted: true }, 'password', 'explicit');
    return undefined;
  },
};

export function commandRules(): Rule[] {
  return [...POSITIONS.map(positionRule), pipedRule];
}
