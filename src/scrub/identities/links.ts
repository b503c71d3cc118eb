import { matchAt } from '../../core/text.js';
import { isPatterned } from '../randomness.js';
import { type DocumentedRule, endOf, lineBefore, type Scan, wordList, wordStart } from '../rule.js';
import { isExampleDomain, isGenericName, isMadeUpNumber } from './placeholders.js';

/**
 * Services that give each customer a subdomain. If a service also has public pages, the pattern matches its private
 * paths.
 */
const WORKSPACES: Readonly<Record<string, RegExp | undefined>> = {
  '.atlassian.net': undefined,
  '.slack.com': undefined,
  '.sharepoint.com': undefined,
  '.service-now.com': undefined,
  '.youtrack.cloud': undefined,
  '.myjetbrains.com': undefined,
  '.monday.com': /\/(?:boards|docs)\/\d/y,
  '.zendesk.com': /\/agent\//y,
  '.freshdesk.com': /\/a\/tickets\//y,
  '.lightning.force.com': undefined,
  '.visualstudio.com': /\/[^\s/]{1,80}\/_(?:workitems|git|wiki|boards)/y,
  '.cybozu.com': /\/[kgo]\//y,
  '.backlog.com': /\/(?:view|wiki|projects|git)\//y,
  '.backlog.jp': undefined,
  '.esa.io': /\/posts\/\d/y,
  '.docbase.io': /\/posts\/\d/y,
  '.kibe.la': undefined,
  '.qiita.com': /\/[\w-]{1,40}\/items\//y,
  '.dooray.com': /\/(?:project|task|wiki|drive)\//y,
  '.agit.io': /\/g\/\d/y,
  '.coding.net': /\/p\//y,
  '.yuque.com': /\/[\w-]{1,40}\/[\w-]{1,40}\/\w/y,
  '.getoutline.com': /\/(?:doc|collection)\//y,
  '.zulipchat.com': /\/#narrow\/(?:dm|pm)/y,
  '.height.app': /\/T-\d/y,
  '.box.com': /\/(?:file|folder)\/\d{6}/y,
  '.slab.com': /\/posts\//y,
  '.quip.com': /\/\w{12}/y,
  '.sentry.io': /\/issues\/\d/y,
  '.pagerduty.com': /\/incidents\/\w/y,
};

/** Subdomains that belong to the service itself, and not to a customer. */
const isVendorSite = wordList(
  'api app hooks files join status docs developer developers support help community www wss edgeapi mcp a slack',
);

const FEISHU_DOCUMENT = /(?:wiki|docx?|docs|base|sheets|minutes|drive\/folder)\/(\w{16,40})/y;

/**
 * Services that use one host for all customers. Each pattern captures the part that names a workspace or a document.
 */
const DOCUMENTS: Readonly<Record<string, RegExp>> = {
  'linear.app/': /([\w-]{2,60})\/(?:issue|project|team|document|view)\//y,
  'notion.so/': /(?:[\w%-]{1,120}\/)?(?:[\w%-]{0,160}-)?([\da-f]{32})/y,
  'app.notion.com/': /(?:[\w%-]{1,120}\/){0,2}(?:[\w%-]{0,160}-)?([\da-f]{32})/y,
  'app.plane.so/': /([\w-]{2,60})\/(?:projects|browse)\//y,
  'pivotaltracker.com/': /(?:story\/show|n\/projects)\/(\d{6,12})/y,
  'chat.google.com/': /(?:room|dm)\/([\w-]{11})/y,
  'docs.google.com/':
    /(?:document|spreadsheets|presentation)\/(?:u\/\d\/)?d\/([\w-]{24,80})(?![\w-]|\/(?:pub|copy|template))/y,
  'drive.google.com/': /(?:file\/d\/|drive\/(?:u\/\d\/)?folders\/|open\?id=)([\w-]{24,80})/y,
  'meet.google.com/': /([a-z]{3}-[a-z]{4}-[a-z]{3})/y,
  'app.slack.com/': /client\/(T[A-Z\d]{8,12})/y,
  'discord.com/channels/': /(?:@me\/)?(\d{17,20})/y,
  't.me/': /(?:c\/|\+|joinchat\/)([\w-]{8,40})/y,
  'chat.whatsapp.com/': /(\w{20,24})/y,
  'teams.microsoft.com/l/': /[a-z-]{4,12}\/19:([\w-]{12,80})/y,
  'zoom.us/': /[jw]\/(\d{9,11})/y,
  'app.asana.com/': /\d\/(?:0\/)?(\d{10,20})/y,
  'trello.com/': /[bc]\/(\w{8})\b/y,
  'app.clickup.com/': /(?:t\/)?(\w{7,12})\b/y,
  'app.shortcut.com/': /([\w-]{2,60})\/(?:story|epic)\//y,
  'basecamp.com/': /(\d{6,10})\/(?:buckets|projects)\//y,
  'dev.azure.com/': /([\w-]{2,60})\/[^\s/]{1,80}\/_(?:workitems|wiki|boards|git)/y,
  'airtable.com/': /app(\w{14})\b/y,
  'figma.com/': /(?:file|design|board)\/(\w{22})\b/y,
  'miro.com/app/board/': /([\w=-]{10,20})/y,
  'feishu.cn/': FEISHU_DOCUMENT,
  'larksuite.com/': FEISHU_DOCUMENT,
  'alidocs.dingtalk.com/': /i\/(?:nodes|spaces|p)\/(\w{16,40})/y,
  'docs.qq.com/': /(?:doc|sheet|slide|smartsheet|aio)\/(\w{15,24})/y,
  'doc.weixin.qq.com/': /[a-z]{3,12}\/([\w-]{16,60})/y,
  'meeting.tencent.com/': /dm\/(\w{12})/y,
  'kdocs.cn/': /l\/(\w{12})/y,
  'shimo.im/': /(?:docs|sheets)\/(\w{16,20})/y,
  'tapd.cn/': /(?:tapd_fe\/)?(\d{8})\//y,
  'chatwork.com/': /#!rid(\d{6,12})/y,
  'line.me/': /(?:R\/)?ti\/g\/([\w-]{10})/y,
  'open.kakao.com/': /o\/(s\w{6,8})/y,
  '1password.com/': /(?:open\/i\?\S{0,120}?\b[iv]=|vaults\/|s#)([\w-]{26,60})/y,
  'vault.bitwarden.com/': /#\/\S{0,80}?(?:itemId|cipherId)=([\da-f-]{36})/y,
  'send.bitwarden.com/': /#([\w-]{22})/y,
  'coda.io/d/': /[\w-]{0,80}_d([\w-]{10})/y,
};

/** The id of the public spreadsheet in Google's own tutorials. */
const GOOGLE_SAMPLE = '1BxiMVs0XRA5nF';
const REST_OF_LINK = /(?:[/?#][^\s"'`<>)\]|\\]{0,600}(?<![.,;:]))?/y;

function reportLink(scan: Scan, hostStart: number, end: number): void {
  const start = hostStart - (/https?:\/\/$/.exec(lineBefore(scan.text, hostStart, 8))?.[0].length ?? 0);
  scan.report('identity/private-link', start, end);
}

const workspaceRule: DocumentedRule = {
  source: 'the links that each service gives its customers',
  hits: ['https://thornfield.s«»lack.com/archives/x', 'https://thornfield.back«»log.com/view/WEB-31'],
  misses: ['https://api.slack.com/methods', 'https://your-team.atlassian.net'],
  triggers: Object.keys(WORKSPACES),
  check(scan, at, service) {
    const { text } = scan;
    const start = wordStart(text, at, '.-', 80);
    const name = text.slice(start, at);
    const hostEnd = at + service.length;
    const inside = WORKSPACES[service];
    if (!/^[a-z\d]/i.test(name) || /\w/.test(text.charAt(hostEnd)) || (inside && endOf(inside, text, hostEnd) === -1))
      return;
    if (
      isVendorSite(name.replace(/-(?:primary|backup)$/, '')) ||
      isGenericName(name.replace(/-my$/, '')) ||
      text[start - 1] === '_'
    )
      return;
    reportLink(scan, start, endOf(REST_OF_LINK, text, hostEnd));
    return undefined;
  },
};

function isSampleDocument(name: string): boolean {
  if (/^\d+$/.test(name)) return isMadeUpNumber(name);
  return (
    isPatterned(name) ||
    name.startsWith(GOOGLE_SAMPLE) ||
    /^[A-Z_]+_ID$|^[a-z]+(?:_[a-z]+){2,}$/.test(name) ||
    (!/\d/.test(name) && isGenericName(name))
  );
}

const documentRule: DocumentedRule = {
  source: 'the links that each service gives to one document or chat',
  hits: ['https://docs.google.com/document/d/1«u43»/edit', 'https://thornfield.feishu.cn/wiki/«a27»'],
  misses: ['https://docs.google.com/document/d/DOCUMENT_ID/edit', 'https://open.feishu.cn/document/overview'],
  triggers: Object.keys(DOCUMENTS),
  check(scan, at, service) {
    const { text } = scan;
    const name = matchAt(DOCUMENTS[service] as RegExp, text, at + service.length)?.[1];
    if (!name || /[\w-]/.test(text.charAt(at - 1)) || isSampleDocument(name)) return;
    const end = endOf(REST_OF_LINK, text, at + service.length - 1);
    reportLink(scan, wordStart(text, at, '.-', 40), end);
    return end;
  },
};

/** Trackers and wikis that an organisation hosts itself, recognised by their host names or their paths. */
const SELF_HOSTED =
  /:\/\/((?:jira|confluence|intranet|youtrack|redmine|mattermost)\.[a-z\d.-]{4,80}|[a-z\d.-]{4,80}(?=(?::\d+)?\/(?:browse\/[A-Z]{2,10}-\d|display\/[A-Z]{2,10}\/|spaces\/[A-Z]{2,10}\/pages\/|pages\/viewpage))|git(?:lab)?\.[a-z\d-]{2,60}\.[a-z.]{2,20}(?=\/\S{1,120}?\/(?:issues|merge_requests)\/\d))/y;
const OPEN_TRACKER =
  /\.org$|\b(?:atlassian|mongodb|redhat|spring|jetbrains|mojang|qt|jenkins|mattermost|gitlab|github)\.\w+$/;

const selfHostedRule: DocumentedRule = {
  source: 'the paths of Jira, Confluence and GitLab',
  hits: ['https://work.thornfield.io/bro«»wse/PAY-2817'],
  misses: ['https://issues.apache.org/jira/browse/SPARK-4412'],
  triggers: ['://'],
  check(scan, at) {
    const { text } = scan;
    const host = matchAt(SELF_HOSTED, text, at)?.[1];
    if (!host?.includes('.') || OPEN_TRACKER.test(host) || isExampleDomain(host)) return;
    reportLink(scan, at + 3, endOf(REST_OF_LINK, text, at + 3 + host.length));
    return undefined;
  },
};

/** The rules that find links into an organisation's own workspaces, documents, chats and issue trackers. */
export const linkRules: readonly DocumentedRule[] = [workspaceRule, documentRule, selfHostedRule];
