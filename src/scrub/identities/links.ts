import { isPatterned } from '../randomness.js';
import { endOf, matchAt, type Rule, wordList, wordStart } from '../rule.js';
import { isMadeUpNumber } from './chat-ids.js';
import { isExampleDomain } from './hosts.js';
import { isStockName } from './stock-names.js';

/** Services that give each customer a subdomain, with the paths that lead inside where the rest is public. */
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
  '.feishu.cn': /\/(?:wiki|docx?|docs|base|sheets)\/\w{16}/y,
  '.larksuite.com': /\/(?:wiki|docx?|docs|base|sheets)\/\w{16}/y,
  '.getoutline.com': /\/(?:doc|collection)\//y,
  '.zulipchat.com': /\/#narrow\/(?:dm|pm)/y,
  '.height.app': /\/T-\d/y,
  '.box.com': /\/(?:file|folder)\/\d{6}/y,
  '.slab.com': /\/posts\//y,
  '.quip.com': /\/\w{12}/y,
  '.sentry.io': /\/issues\/\d/y,
  '.pagerduty.com': /\/incidents\/\w/y,
};

/** The vendor's own subdomains. */
const isVendorSite = wordList(
  'api app hooks files join status docs developer developers support help community www wss edgeapi mcp a slack',
);

/** Services with one host. The group is the part that names a workspace or a document. */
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
  'teams.microsoft.com/l/': /[a-z-]{4,12}\/19(?::|%3[aA])([\w-]{12,80})/y,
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
  'coda.io/d/': /[\w-]{0,80}_d([\w-]{10})/y,
};

/** The public spreadsheet of Google's own tutorials. */
const GOOGLE_SAMPLE = '1BxiMVs0XRA5nF';
const REST_OF_LINK = /(?:[/?#][^\s"'`<>)\]|\\]{0,600}(?<![.,;:]))?/y;

function linkStart(text: string, hostStart: number): number {
  return hostStart - (/https?:\/\/$/.exec(text.slice(Math.max(0, hostStart - 8), hostStart))?.[0].length ?? 0);
}

const workspaceRule: Rule = {
  triggers: Object.keys(WORKSPACES),
  check({ text, report }, at, service) {
    const start = wordStart(text, at, '.-', 80);
    const name = text.slice(start, at);
    const hostEnd = at + service.length;
    const inside = WORKSPACES[service];
    if (!/^[a-z\d]/i.test(name) || /\w/.test(text.charAt(hostEnd)) || (inside && endOf(inside, text, hostEnd) === -1))
      return;
    if (
      isVendorSite(name.replace(/-(?:primary|backup)$/, '')) ||
      isStockName(name.replace(/-my$/, '')) ||
      text[start - 1] === '_'
    )
      return;
    report('identity/private-link', linkStart(text, start), endOf(REST_OF_LINK, text, hostEnd));
    return undefined;
  },
};

function isSampleDocument(name: string): boolean {
  if (/^\d+$/.test(name)) return isMadeUpNumber(name);
  return (
    isPatterned(name) ||
    name.startsWith(GOOGLE_SAMPLE) ||
    /^[A-Z_]+_ID$/.test(name) ||
    (!/\d/.test(name) && isStockName(name))
  );
}

const documentRule: Rule = {
  triggers: Object.keys(DOCUMENTS),
  check({ text, report }, at, service) {
    const name = matchAt(DOCUMENTS[service] as RegExp, text, at + service.length)?.[1];
    if (!name || /[\w-]/.test(text.charAt(at - 1)) || isSampleDocument(name)) return;
    const end = endOf(REST_OF_LINK, text, at + service.length - 1);
    report('identity/private-link', linkStart(text, wordStart(text, at, '.-', 40)), end);
    return end;
  },
};

/** Trackers and wikis that an organisation hosts itself, known by their names or by their paths. */
const SELF_HOSTED =
  /:\/\/((?:jira|confluence|intranet|youtrack|redmine|mattermost)\.[a-z\d.-]{4,80}|[a-z\d.-]{4,80}(?=(?::\d+)?\/(?:browse\/[A-Z]{2,10}-\d|display\/[A-Z]{2,10}\/|spaces\/[A-Z]{2,10}\/pages\/|pages\/viewpage))|git(?:lab)?\.[a-z\d-]{2,60}\.[a-z.]{2,20}(?=\/\S{1,120}?\/(?:issues|merge_requests)\/\d))/y;
const OPEN_TRACKER =
  /\.org$|\b(?:atlassian|mongodb|redhat|spring|jetbrains|mojang|qt|jenkins|mattermost|gitlab|github)\.\w+$/;

const selfHostedRule: Rule = {
  triggers: ['://'],
  check({ text, report }, at) {
    const host = matchAt(SELF_HOSTED, text, at)?.[1];
    if (!host?.includes('.') || OPEN_TRACKER.test(host) || isExampleDomain(host)) return;
    report('identity/private-link', linkStart(text, at + 3), endOf(REST_OF_LINK, text, at + 3 + host.length));
    return undefined;
  },
};

export const linkRules: readonly Rule[] = [workspaceRule, documentRule, selfHostedRule];
