import { matchAt } from '../../core/text.js';
import { BITS, isInsideData, isPatterned, randomness } from '../randomness.js';
import { endOf, lineBefore, type Rule, type Scan, startsWord } from '../rule.js';
import { asRecipient, isGenerated, isInCodeBlock, weigh } from '../setting.js';
import { reportContact } from './purpose.js';

/** Counting, repeating, or in a range kept for fiction: 555 in North America, 7700 900 and 7946 0 in Britain. */
export function isMadeUpNumber(number: string): boolean {
  const digits = number.replace(/\D/g, '');
  return (
    isPatterned(number, 0.75) ||
    /^1?(?:\d{3}555\d{4}|555\d{7})$|^1?8(?:00|88|77|66)\d{7}$|^44(?:7700900|2079460)|12345|234567|987654|00000/.test(
      digits,
    )
  );
}

const MESSENGER =
  /telegram|discord|slack|mattermost|whatsapp|\bline_|allowed_|allow_?from|guild|\bchat_id|_chat|home_(?:channel|room)|<[@#]/i;
/** A messenger is named within about a paragraph of its ids. */
const PARAGRAPH = 600;

/** Every API numbers its users and channels, so in a sample or a dump an id is a messenger's only if one is named. */
function reportId(scan: Scan, start: number, end: number, message?: string): void {
  const isNamed = MESSENGER.test(`${scan.path} ${scan.text.slice(Math.max(0, start - PARAGRAPH), start)}`);
  const evidence = isNamed ? 'strong' : isGenerated(scan, start) ? 'doubtful' : 'weak';
  const range = { start, end };
  const isNumber = /^-?\d+$/.test(scan.text.slice(start, end));
  weigh(scan, 'identity/chat-id', range, isNumber ? asRecipient(scan, range, evidence) : evidence, message);
}

const CHAT_WORD = /slack|channel|chat|member|user|team|workspace|[<#@]/i;
const SLACK_ID = /[CDGUWTS]0[A-Z\d]{7,10}(?![\w-])/y;

function isMadeUpSlackId(id: string): boolean {
  const word = /^.0\d?([A-Z]{7,})$/.exec(id)?.[1];
  return (
    isPatterned(id.slice(2), 0.75) ||
    /^.\d+(?:ABC|XYZ)|ABCD|XXXX|1234/.test(id) ||
    (word !== undefined && randomness(word) < -3)
  );
}

/** Slack's ids have started with a letter and a zero for years, which no word does. */
const slackRule: Rule = {
  triggers: ['C0', 'D0', 'G0', 'U0', 'W0', 'T0', '^S0'],
  check(scan, found, trigger) {
    const { text, binary } = scan;
    const at = found + trigger.length - 2;
    const id = startsWord(text, at) ? matchAt(SLACK_ID, text, at)?.[0] : undefined;
    if (!id || binary || isMadeUpSlackId(id) || isInsideData(text, at)) return;
    const before = lineBefore(text, at, 60);
    // Hex and plain numbers of this length are colours, part numbers and concept ids, unless the line says otherwise.
    const isDistinctive = /[G-Z]/.test(id.slice(1)) && id.length !== 10 && !/[\w+/-][+-]$/.test(before);
    if (isDistinctive || (CHAT_WORD.test(before) && !before.endsWith('0x'))) {
      // Slack has long issued eleven characters, and its manuals, which others copy, still show nine.
      const evidence = id.length === 9 ? 'weak' : 'strong';
      weigh(
        scan,
        'identity/chat-id',
        { start: at, end: at + id.length },
        evidence,
        'the id of a Slack channel, user or workspace',
      );
    }
    return undefined;
  },
};

/** Discord's ids are long numbers, as are timestamps and the ids of public posts, so the line must say what it is. */
export function checkSnowflake(scan: Scan, start: number, end: number): void {
  const { text } = scan;
  const id = text.slice(start, end);
  if (!/^\d{17,19}$/.test(id) || isMadeUpNumber(id)) return;
  if (/discord|guild|channel|server|\bDM\b|user|owner|role|<[@#][!&]?$/i.test(lineBefore(text, start, 80))) {
    reportId(scan, start, end, 'the id of a Discord channel, server or user');
  }
}

/** A cheap test that spares prose the exact ones. */
const DIGITS_NEARBY = /\D{0,64}\d[\dA-Z]{2}/y;
const NAMED_ID =
  /[a-z]{4,8}(?:[\w -]{0,24}?|": ?\{ ?"id)["'`*]{0,3}(?: is |[ \t]?[:=|][ \t*]{0,3}| |:\r?\n[ \t]{0,20}- )["'`[]{0,2}(?:telegram:|discord:)?(-?\d{7,19}|[CDGUW][A-Z\d]{8,10})(?![\w-]|\.\d)/iy;
const ID_NAME =
  /(?:chat|channel|guild|telegram|discord|slack)[\w -]*(?:ids?|users?|chats?|channels?)\b|(?:allow\w*|admin|owner|home)_?(?:users?|chats?|channels?|from|ids?)|^(?:telegram|discord|channel|chat)["']?[:=]|\b(?:user|from|sender)[_ ]?id/i;
const NEXT_IN_LIST = /["']?(?:, ?|\r?\n[ \t]{0,20}- )["']?(-?\d{7,19})(?![\w-]|\.\d)/y;

const namedIdRule: Rule = {
  triggers: [
    'chat',
    'channel',
    'guild',
    'telegram',
    'discord',
    'slack',
    'allowed',
    'allow_',
    'allowfrom',
    'allowlist',
    'admin_',
    'owner_',
    'user_id',
    'user id',
    'userid',
    'from_id',
    'sender_id',
  ],
  check(scan, at) {
    const { text } = scan;
    let match = endOf(DIGITS_NEARBY, text, at) === -1 ? null : matchAt(NAMED_ID, text, at);
    if (!match || !ID_NAME.test(lineBefore(text, at, 5).replace(/^.*(?<!home_)$/i, '') + match[0])) return;
    let end = at;
    for (; match; match = matchAt(NEXT_IN_LIST, text, end)) {
      const id = match[1] as string;
      end = match.index + match[0].length;
      const isId = /^-?\d+$/.test(id)
        ? !isMadeUpNumber(id.replace(/^-100/, ''))
        : (/\d[A-Z]/.test(id) ? randomness(id) > 0 : randomness(id) > BITS.likely) && !isMadeUpSlackId(id);
      if (isId) reportId(scan, end - id.length, end);
    }
    return end;
  },
};

/** Mattermost, LINE, SimpleX and others number chats and users with random letters and digits. */
const OPAQUE_ID =
  /(?:(?:home_channel|allowed_users|home_room)|(?:chat|channel)_?id)["']?[ ]?[:=][ ]?["'[]{0,2}([\w+/-]{20,60}={0,2})(?![\w.@:(])/iy;

const opaqueIdRule: Rule = {
  triggers: ['home_channel', 'allowed_users', 'home_room', 'chat_id', 'chatid', 'channel_id', 'channelid'],
  check(scan, at) {
    const [whole, id] = matchAt(OPAQUE_ID, scan.text, at) ?? [];
    // YouTube's channels, which are public, start with UC.
    if (whole && id && !id.startsWith('UC') && !isPatterned(id) && randomness(id) > BITS.drawn)
      reportId(scan, at + whole.length - id.length, at + whole.length);
    return undefined;
  },
};

const TELEGRAM_GROUP = /(?<![\w.)-])-100[1-9]\d{9}(?!\w|\.\d)/y;

const telegramGroupRule: Rule = {
  triggers: ['-1001', '-1002', '-1003', '-1004', '-1005', '-1006', '-1007', '-1008', '-1009'],
  check({ text, report }, at) {
    const id = matchAt(TELEGRAM_GROUP, text, at)?.[0];
    if (id && !isMadeUpNumber(id.slice(4)))
      report('identity/chat-id', at, at + id.length, { message: 'the id of a Telegram group' });
    return undefined;
  },
};

const PHONE = /(?<![\w+/)\]])\+[1-9]\d{0,2}[ -]?(?:\(\d{1,4}\)[ .-]?)?\d{1,12}(?:[ -]\d{2,8}){0,4}(?![\w+/=]|[.,]\d)/y;

/** In a manual's code a quoted number is sample data, unless it is given to a variable of the environment. */
function reportPhone(scan: Scan, start: number, end: number): void {
  const isData = isInCodeBlock(scan, start) && /(?<![A-Z]=)["'](?:[a-z_]+=)?$/.test(lineBefore(scan.text, start, 20));
  reportContact(scan, 'identity/phone', { start, end }, isData ? 'weak' : 'fair');
}

/** Signal, WhatsApp and SMS know a user by number. */
const phoneRule: Rule = {
  triggers: [...'123456789'].map((digit) => `+${digit}`),
  check(scan, at) {
    const { text, binary } = scan;
    const number = matchAt(PHONE, text, at)?.[0] ?? '';
    const digits = number.replace(/\D/g, '');
    const isComplete = digits.startsWith('1')
      ? /^1[2-9]\d{9}$/.test(digits)
      : digits.length >= 11 && digits.length <= 13;
    if (isComplete && !binary && !isMadeUpNumber(digits)) reportPhone(scan, at, at + number.length);
    return undefined;
  },
};

const NAMED_PHONE =
  /[a-z]{3,9}(?: me| us)?(?: at| on|["']?[:=])?[ *"']{1,4}(\(\d{3}\) ?\d{3}[ .-]\d{4}|\d{3}[.-]\d{3}[.-]\d{4})(?![\w-])/iy;

/** Without a country code, a number counts only where it is called one. */
const namedPhoneRule: Rule = {
  triggers: ['phone', 'mobile', 'call me', 'text me', 'whatsapp'],
  check(scan, at) {
    const { text } = scan;
    if (endOf(DIGITS_NEARBY, text, at) === -1) return;
    const [whole, number] = matchAt(NAMED_PHONE, text, at) ?? [];
    if (whole && number && !isMadeUpNumber(number))
      reportPhone(scan, at + whole.length - number.length, at + whole.length);
    return undefined;
  },
};

export const chatIdRules: readonly Rule[] = [
  slackRule,
  namedIdRule,
  opaqueIdRule,
  telegramGroupRule,
  phoneRule,
  namedPhoneRule,
];
