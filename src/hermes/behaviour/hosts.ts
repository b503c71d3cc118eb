import { CuedPattern } from '../../core/cued-pattern.js';
import { type Code, isMessage, lineBefore } from './code.js';
import type { Mention } from './fact.js';

const HOST = String.raw`(?:[a-z\d-]{1,63}\.){1,8}[a-z\d-]{1,63}`;
export const ADDRESS: CuedPattern = new CuedPattern(
  new RegExp(
    String.raw`\b(?:(?:https?|wss?|ftps?|ssh):\/\/(?:[^\s/@"']{1,200}@)?|git@)(${HOST}|localhost|\[[\da-f:]{2,45}\])(?![\w{$<-]|\.[\w{$<])`,
    'iy',
  ),
  [
    [/:\/\//g, 'https'.length],
    [/git@/gi, 0],
  ],
);
const CONNECTS = String.raw`(?:SMTP|IMAP4|POP3|FTP|_SSL|connect(?:ion)?)\(\(?`;
const NAMES_HOST = `host(?:name)?["']? ?[:=] ?`;
/** A host name without a scheme, as in `SMTP("mail.host.org")`. */
export const QUOTED_HOST: CuedPattern = new CuedPattern(
  new RegExp(`["'](?<=(${CONNECTS}|${NAMES_HOST}).)(${HOST})["']`, 'iy'),
  [
    [new RegExp(String.raw`\(["'](?<=${CONNECTS}.)`, 'gi'), 0],
    [new RegExp(`${NAMES_HOST}["']`, 'gi'), 0],
  ],
);
const CLIENTS = ['curl ', 'wget ', 'nc ', 'ssh '];
const SHELL_SOCKET = '/dev/tcp/';
/** A host name without a scheme in a shell command. The name after `curl -o` or `ssh -i` is a file, not a host. */
export const ARGUMENT_HOST: CuedPattern = new CuedPattern(
  new RegExp(
    String.raw`(?:${SHELL_SOCKET}|\b(?:${CLIENTS.join('|')})(?:-\w{1,9} ){0,5}(?<!curl .{0,50}-\w{0,8}[oT] |wget .{0,50}-\w{0,8}[Oio] |ssh -[iF] )["']?(?:\w{1,32}@)?)(${HOST})(?=[\s/:"']|$)`,
    'iy',
  ),
  [
    [/curl|wget/gi, 0],
    [/\bnc\b/gi, 0],
    [/\bssh\b/gi, 0],
    [/\/dev\/tcp\//gi, 0],
  ],
);
/**
 * Names and addresses that are reserved (RFC 2606, RFC 5737), so that nobody can run a server there. Any other name may
 * be real, however made-up it looks.
 */
const RESERVED =
  /(?:^|\.)(?:example(?:\.(?:com|net|org))?|invalid)$|^(?:0\.0\.0|192\.0\.2|198\.51\.100|203\.0\.113)\.\d+$/;
/** Matches before an address that a server listens on or accepts requests from. The code does not contact those. */
const NAMES_INBOUND =
  /(?:bind|listen|origins|cors)\w{0,20}["']?(?::[ \w[\]]{1,20})?[ :=([]{0,4}(?:["'][^"']*["'], ?)*["']?$/i;
const RUNS_COMMANDS = /subprocess|child_process|system\b|popen|exec|spawn|\$`/i;
/** These URLs are identifiers, such as XML namespaces and OAuth scopes, and are not fetched. */
const IDENTIFIER =
  /^https?:\/\/(?:schemas\.(?:openxmlformats\.org|microsoft\.com)|ns\.adobe\.com|purl\.org|(?:json-)?schema\.org|www\.w3\.org|www\.googleapis\.com\/auth)[/"']/;
const LOOKS_LIKE_API = /^[^"'`]*(?:api|rpc|graphql|\/v\d|download|hook|\.(?:json|csv|zip|gz|sh))/i;
const NETWORK_CALL =
  /\b(?:requests|httpx|aiohttp|urllib|urlopen|urlretrieve|http\.client|websockets?|WebSocket|axios|curl|wget|fetch\w*|goto|navigate|download\w*|subprocess|child_process|https?\.(?:get|request)|Net::HTTP|Invoke-\w+)\b/;
const NETWORK_COMMAND =
  /\b(?:curl|wget|https?|git|pip3?|uvx?|npx|npm|docker|iwr|irm|Invoke-\w+|ssh|scp|rsync|websocat|open|ffmpeg|yt-dlp) /;
const NAMES_ENDPOINT = /(?:url|uri|base|api|endpoint|host|server|webhook|proxy)\w{0,20}["']?[ :=(,-]{1,6}f?["'`]?$/i;
const COMPARED = /[=!]= ?f?["'`]$/;
const REQUEST = /request|axios|fetch|ajax|navigate|send|method|got\(|https?\.|createTarget/i;
const NAMES_LINK =
  /(?:refer+er|origin(?! =)|homepage|docs?(?:_url)?|link|href|help|xmlns\S{0,20}|namespace|schema|licen[cs]e|website|references|startswith|includes|replace)["']?[ :=([]{1,4}f?["'`]$/i;
const LOADS = /(?:\bsrc=\\?["']|@import url\(["']?)$/;

/** The hosts that code contacts. A link in a message, a comment or a list of references does not count. */
export function hostsIn(code: Code): Mention[] {
  const addresses = ADDRESS.matchesIn(code);
  const inArguments = ARGUMENT_HOST.matchesIn(code);
  const quoted = QUOTED_HOST.matchesIn(code);
  if (addresses.length + inArguments.length + quoted.length === 0) return [];
  const { text } = code;
  const hasClient = inArguments.length > 0 && [SHELL_SOCKET, ...CLIENTS].some((client) => text.includes(client));
  const matches = contacted(code, addresses).concat(hasClient ? inArguments : []);
  const named = [
    ...matches.map(({ 1: host = '', index }) => ({ host, offset: index })),
    ...quoted.map(({ 1: lead = '', 2: host = '', index }) => ({
      host,
      offset: index - lead.length,
    })),
  ];
  return named.flatMap(({ host, offset }) => {
    const name = host.toLowerCase();
    return NAMES_INBOUND.test(lineBefore(text, offset)) || RESERVED.test(name) ? [] : { kind: 'host', name, offset };
  });
}

function contacted(code: Code, addresses: readonly RegExpExecArray[]): RegExpExecArray[] {
  const { text } = code;
  let usesNetwork: boolean | undefined;
  const mayContact = (): boolean => (usesNetwork ??= NETWORK_CALL.test(text));
  let runsCommands: boolean | undefined;
  const mayRun = (): boolean => (runsCommands ??= code.language === 'other' || RUNS_COMMANDS.test(text));
  return addresses.filter(({ index }) => isContact(code, index, mayContact, mayRun));
}

function isContact({ language, text }: Code, offset: number, usesNetwork: () => boolean, runs: () => boolean): boolean {
  const before = lineBefore(text, offset);
  const isShell = language === 'shell' || language === 'powershell';
  // If a program never runs commands, a `curl` in it is only advice for the user.
  if (!isShell && /\b(?:curl|wget|git clone) /.test(before) && !runs()) return false;
  if (LOADS.test(before) || /\b(?:curl|wget|fetch|get|post|urlopen)[ (]f?["'`]?$/.test(before)) return true;
  const address = text.slice(offset, offset + 200);
  if (IDENTIFIER.test(address) || NAMES_LINK.test(before) || isMessage(before) || /\b(?:assert|expect\()/.test(before))
    return false;
  if (isShell) {
    const command = text.slice(Math.max(0, offset - 600), offset).replace(/[\\`]\r?\n/g, ' ');
    const line = command.slice(command.lastIndexOf('\n') + 1);
    return NETWORK_COMMAND.test(line) || /(?:\w ?= ?|:-)["']?$/.test(before) || NAMES_ENDPOINT.test(before);
  }
  if (!/["'`]$/.test(before)) return /\b(?:curl|wget|git clone) /.test(before);
  if (COMPARED.test(before)) return false;
  // A URL in a field of an object is as often a link for people as an endpoint, so it needs more evidence.
  const isField = /(?:["']\w+["']|\burl): f?["'`]$/.test(before);
  if (isField)
    return LOOKS_LIKE_API.test(address) || (NAMES_ENDPOINT.test(before) && isInRequest(text, offset) && usesNetwork());
  return NAMES_ENDPOINT.test(before) || usesNetwork();
}

/** A field that is named just `url` counts as an endpoint only if the code near it builds a request. */
function isInRequest(text: string, offset: number): boolean {
  return (
    !/\burl["']?: f?["'`]$/.test(lineBefore(text, offset)) ||
    REQUEST.test(text.slice(Math.max(0, offset - 200), offset + 200))
  );
}

/** The host of a URL in a settings file. */
export function hostOf(url: string): string | undefined {
  const named = ADDRESS.matchesIn({ text: url })[0] ?? /^https?:\/\/([a-z][\w-]*)(?:[:/]|$)/i.exec(url);
  return named?.[1]?.toLowerCase();
}
