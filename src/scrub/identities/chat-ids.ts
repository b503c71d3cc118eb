import { matchAt } from '../../core/text.js';
import { BITS, isInsideData, isPatterned, randomness } from '../randomness.js';
import { type DocumentedRule, endOf, lineBefore, type Scan, startsWord } from '../rule.js';
import { isMadeUpNumber } from './placeholders.js';

const CHAT_WORD = /slack|channel|chat|member|user|team|workspace|[<#@]/i;
const SLACK_ID = /[CDGUWTS]0[A-Z\d]{7,10}(?![\w-])/y;

function isMadeUpSlackId(id: string): boolean {
  const word = /^.0\d?([A-Z]{7,})$/.exec(id)?.[1];
  return (
    isPatterned(id.slice(2), 0.75) ||
    id.slice(2).replace(/ABC(?:D(?:EF?)?)?|DEF|XYZ|X{3,}|123(?:4(?:5(?:67?)?)?)?|456|789/g, '').length <= 3 ||
    (word !== undefined && randomness(word) < -3)
  );
}

/** Slack's ids start with a capital letter and a zero, which no word does. */
const slackRule: DocumentedRule = {
  source: "the ids in Slack's links and mentions",
  hits: ['Post in C«»07KQ2M9XWD.', 'Ask <@U«»07K1234QWD>.'],
  misses: ['Post in C0123456789 or C01ABCDEF23.', 'Colour C0FFEE1234'],
  triggers: ['C0', 'D0', 'G0', 'U0', 'W0', 'T0', '^S0'],
  check(scan, found, trigger) {
    const { text, binary } = scan;
    const at = found + trigger.length - 2;
    const id = startsWord(text, at) ? matchAt(SLACK_ID, text, at)?.[0] : undefined;
    if (!id || binary || isMadeUpSlackId(id) || isInsideData(text, at)) return;
    const before = lineBefore(text, at, 60);
    // Hex or digits of this length are usually a colour or a part number, unless the line mentions a chat.
    const isDistinctive = /[G-Z]/.test(id.slice(1)) && id.length !== 10 && !/[\w+/-][+-]$/.test(before);
    if (isDistinctive || (CHAT_WORD.test(before) && !before.endsWith('0x')))
      scan.report('identity/chat-id', at, at + id.length, { message: 'the id of a Slack channel, user or workspace' });
    return undefined;
  },
};

/**
 * Checks for a Discord id, or "snowflake". Timestamps and the ids of public posts are long numbers too, so the line
 * must have a word such as "discord" or "channel".
 */
export function checkSnowflake(scan: Scan, start: number, end: number): void {
  const { text } = scan;
  const id = text.slice(start, end);
  if (!/^\d{17,19}$/.test(id) || isMadeUpNumber(id)) return;
  if (/discord|guild|channel|server|\bDM\b|user|owner|role|<[@#][!&]?$/i.test(lineBefore(text, start, 80))) {
    scan.report('identity/chat-id', start, end, { message: 'the id of a Discord channel, server or user' });
  }
}

/** A quick test that rules out most prose before the slower patterns run. */
const DIGITS_NEARBY = /\D{0,64}\d[\dA-Z]{2}/y;
const NAMED_ID =
  /[a-z]{4,8}(?:[\w -]{0,24}?|": ?\{ ?"id)["'`*]{0,3}(?: is |[ \t]?[:=|][ \t*]{0,3}| |:\r?\n[ \t]{0,20}- )["'`[]{0,2}(?:telegram:|discord:)?(-?\d{7,19}|[CDGUW][A-Z\d]{8,10})(?![\w-]|\.\d)/iy;
const ID_NAME =
  /(?:chat|channel|guild|telegram|discord|slack)[\w -]*(?:ids?|users?|chats?|channels?)\b|(?:allow\w*|admin|owner|home)_?(?:users?|chats?|channels?|from|ids?)|^(?:telegram|discord|channel|chat)["']?[:=]|\b(?:user|from|sender)[_ ]?id/i;
const NEXT_IN_LIST = /["']?(?:, ?|\r?\n[ \t]{0,20}- )["']?(-?\d{7,19})(?![\w-]|\.\d)/y;

const namedIdRule: DocumentedRule = {
  source: "the settings of Hermes's gateway, such as TELEGRAM_ALLOWED_USERS",
  hits: ['TELEGRAM_ALLOWED_USERS=58«»2930417', 'chat_id: 58«»1234517'],
  misses: ['chat_id: 123456789', 'chat_timeout: 3600000'],
  triggers: [
    ...['chat', 'channel', 'guild', 'telegram', 'discord', 'slack', 'allowed', 'allow_', 'allowfrom', 'allowlist'],
    ...['admin_', 'owner_', 'user_id', 'user id', 'userid', 'from_id', 'sender_id'],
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
      if (isId) scan.report('identity/chat-id', end - id.length, end);
    }
    return end;
  },
};

const OPAQUE_ID =
  /(?:(?:home_channel|allowed_users|home_room)|(?:chat|channel)_?id)["']?[ ]?[:=][ ]?["'[]{0,2}([\w+/-]{20,60}={0,2})(?![\w.@:(])/iy;

const opaqueIdRule: DocumentedRule = {
  source: 'Mattermost, LINE and SimpleX, whose ids are random letters and digits',
  hits: ['MATTERMOST_HOME_CHANNEL=«l26»'],
  misses: ['channel_id: UC«a22»'],
  triggers: ['home_channel', 'allowed_users', 'home_room', 'chat_id', 'chatid', 'channel_id', 'channelid'],
  check(scan, at) {
    const [whole, id] = matchAt(OPAQUE_ID, scan.text, at) ?? [];
    // The ids of YouTube channels start with UC, and are public.
    if (whole && id && !id.startsWith('UC') && !isPatterned(id) && randomness(id) > BITS.probable)
      scan.report('identity/chat-id', at + whole.length - id.length, at + whole.length);
    return undefined;
  },
};

const TELEGRAM_GROUP = /(?<![\w.)-])-100[1-9]\d{9}(?!\w|\.\d)/y;

const telegramGroupRule: DocumentedRule = {
  source: "Telegram's Bot API, where the id of a supergroup or channel starts with -100",
  hits: ['Post to -100«»2748391650.'],
  misses: ['Post to -1001234567890.'],
  triggers: ['-1001', '-1002', '-1003', '-1004', '-1005', '-1006', '-1007', '-1008', '-1009'],
  check({ text, report }, at) {
    const id = matchAt(TELEGRAM_GROUP, text, at)?.[0];
    if (id && !isMadeUpNumber(id.slice(4)))
      report('identity/chat-id', at, at + id.length, { message: 'the id of a Telegram group' });
    return undefined;
  },
};

/** The rules that find the ids of users, channels and groups in chat services. Ids that look made up pass. */
export const chatIdRules: readonly DocumentedRule[] = [slackRule, namedIdRule, opaqueIdRule, telegramGroupRule];
