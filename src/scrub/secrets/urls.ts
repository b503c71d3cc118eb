import { matchAt } from '../../core/text.js';
import { BITS, isPatterned, randomness } from '../randomness.js';
import { type DocumentedRule, lineBefore } from '../rule.js';
import { isDocumentedSample } from './harmless-values.js';
import { judgeValue } from './values.js';

/**
 * The login and password of a URL. People paste them unescaped, so a login may be an e-mail address, and a password may
 * contain "/", "#" or "@". A port followed by a path is not a password.
 */
const USER_INFO =
  /:\/\/([^\s/:@"'<>`]{0,256}(?:@[\w.-]{1,253}(?=:[^\s/@"'`]{1,256}@))?)(?::(?!\d{2,5}[/?`])((?:[^\s"'`]|\b'\b|`(?=[\w!#$%&*^@])){1,256}))?@(?=[\w[${<]|\/)/y;

const userInfoRule: DocumentedRule = {
  source: 'https://www.rfc-editor.org/rfc/rfc3986#section-3.2.1',
  hits: ['amqp://worker:«a18»@mq.example.com', 'smtp://ada@example.com:«a18»@mail.example.com'],
  misses: [
    'ssh://git@example.com:kit/Queue2.git@main',
    'amqp://worker:$MQ_PASSWORD@mq.example.com',
    'postgres://user:password@localhost/site',
  ],
  triggers: ['://'],
  check(scan, at) {
    const [whole, user, password = ''] = matchAt(USER_INFO, scan.text, at) ?? [];
    if (whole === undefined || user === undefined) return;
    const start = at + whole.length - 1 - (password === '' ? 0 : password.length + 1) - user.length;
    // The greedy match may have run on to an e-mail address later in the URL or the line.
    const text = password.replace(/@[\w-]+(?:\.[\w-]+)*(?::\d+)?[/?,].*$/, '');
    const value = { start: start + user.length + 1, text, quoted: true };
    if (judgeValue(scan, value, 'password', 'explicit', 'secret/url-password')) return;
    judgeValue(scan, { start, text: user, quoted: true }, 'possible', 'explicit', 'secret/url-password');
    return undefined;
  },
};

const dsnRule: DocumentedRule = {
  source: "the data source names of Go's MySQL driver",
  hits: ['cook:«a16»@tcp(db:3306)/shop'],
  misses: ['user:password@tcp(db:3306)/shop'],
  triggers: ['@tcp('],
  check(scan, at) {
    const text = /\w:([^\s"'`:]{6,})$/.exec(lineBefore(scan.text, at, 100))?.[1];
    if (text)
      judgeValue(scan, { start: at - text.length, text, quoted: true }, 'password', 'explicit', 'secret/url-password');
    return undefined;
  },
};

/** What comes before the secret part of a URL that is itself a credential. */
const WEBHOOK_PATHS = [
  'hooks.slack.com/services/',
  'hooks.slack.com/workflows/',
  'hooks.slack.com/triggers/',
  'hooks.zapier.com/hooks/catch/',
  '/webhookb2/',
  '/webhooks/',
  '/webhook/',
  '/hooks/',
  '/hook/',
  '/with/key/',
  '.make.com/',
  'hc-ping.com/',
  'infura.io/v3/',
  'alchemy.com/v2/',
  'quiknode.pro/',
  '/integrations/deploy/',
  '/build_hooks/',
  '/mcp/s/',
  '/apikey/',
  '/private-',
  'sctapi.ftqq.com/',
  'api.day.app/',
  'hook.dooray.com/services/',
];
/**
 * These providers' webhook URLs are always credentials. On another host, such a path may hold only the id of a hook.
 */
const PROVIDERS_HOOK =
  /(?:hooks\.(?:slack|zapier)\.com\/[a-z/]+|discord(?:app)?\.com\/api\/webhooks\/|\/webhookb2\/|\/bot\/v2\/hook\/)$/;
const REST_OF_PATH = /[\w@/-]{12,400}/y;

export function holdsRandomPart(path: string): boolean {
  return path
    .split(/[/?&=]/)
    .some((part) => part.length >= 16 && !isPatterned(part) && randomness(part) > BITS.probable);
}

const webhookRule: DocumentedRule = {
  source: 'the URLs that each service issues',
  hits: ['https://discord.com/api/webhooks/«d18»/«u60»'],
  misses: ['https://discord.com/api/webhooks/ID/TOKEN'],
  triggers: WEBHOOK_PATHS,
  check({ text, report }, at, trigger) {
    const start = at + trigger.length;
    const path = matchAt(REST_OF_PATH, text, start)?.[0];
    if (!path) return;
    const isUrl = trigger.includes('.') || /\w\.[a-z]{2,}(?::\d+)?(?:\/[^\s"']*)?$/.test(lineBefore(text, at, 120));
    const isShortZap = trigger.includes('zapier') && !isPatterned(path);
    const proven = PROVIDERS_HOOK.test(lineBefore(text, start, 60));
    if (isUrl && (isShortZap || holdsRandomPart(path)))
      report('secret/webhook-url', start, start + path.length, { proven });
    return start + path.length;
  },
};

const NAMED_URL =
  /\w{4,30}(?: URL| url)?["'*]{0,2}(?: is| ?[:=])[ *]{0,3}["'`]?https?:\/\/[\w.:-]{4,120}\/([\w/-]{16,400})/y;

const namedUrlRule: DocumentedRule = {
  source: 'settings that call a URL on any host a webhook or a private endpoint',
  hits: ['PING_URL=https://up.example.com/p/«a24»'],
  misses: ['PING_URL=https://up.example.com/p/nightly-backup-job'],
  triggers: ['webhook', 'hook_url', 'rpc_url', 'ping_url', 'secret_url'],
  check({ text, report }, at) {
    const [whole, path] = matchAt(NAMED_URL, text, at) ?? [];
    if (whole && path && holdsRandomPart(path))
      report('secret/webhook-url', at + whole.length - path.length, at + whole.length);
    return undefined;
  },
};

const SERVER_URL = /:\/\/(?=mcp[.-]|[\w.:/=-]{1,400}\/(?:sse|mcp)(?![\w./-]))[\w.:-]{4,120}\/([\w/=-]{16,400})/y;

const serverUrlRule: DocumentedRule = {
  source: 'hosted MCP servers, which have their key in the path if they ask for no header',
  hits: ['https://tools.example.com/«uuid»/mcp'],
  misses: ['https://tools.example.com/weather-forecasts/mcp'],
  triggers: ['://'],
  check({ text, report }, at) {
    const [whole, path] = matchAt(SERVER_URL, text, at) ?? [];
    if (!whole || !path || text.startsWith('://github.com/', at)) return;
    const key = path.split('/').find((part) => holdsRandomPart(part) && !isDocumentedSample(part));
    const start = at + whole.length - path.length + path.indexOf(key ?? '');
    if (key)
      report('secret/webhook-url', start, start + key.length, {
        message: 'the address of an MCP server holds its key',
      });
    return undefined;
  },
};

/** The rules that find secrets in URLs: a password before the host, or a key in the path of a webhook or a server. */
export const urlRules: readonly DocumentedRule[] = [userInfoRule, dsnRule, webhookRule, namedUrlRule, serverUrlRule];
