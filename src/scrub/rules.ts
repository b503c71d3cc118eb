import { addressRules } from './identities/addresses.js';
import { bankAccountRules } from './identities/bank-accounts.js';
import { chatIdRules } from './identities/chat-ids.js';
import { homePathRules } from './identities/home-paths.js';
import { hostRules } from './identities/hosts.js';
import { ipAddressRules } from './identities/ip-addresses.js';
import { linkRules } from './identities/links.js';
import { phoneRules } from './identities/phones.js';
import { ticketRule } from './identities/tickets.js';
import type { DocumentedRule } from './rule.js';
import { assignmentRule } from './secrets/assignments.js';
import { passwordColumnRule } from './secrets/columns.js';
import { commandRules } from './secrets/commands.js';
import { cookieRules } from './secrets/cookies.js';
import { privateKeyRules } from './secrets/private-keys.js';
import { jwtRule, tokenRules } from './secrets/tokens.js';
import { urlRules } from './secrets/urls.js';
import { unicodeRule } from './unicode.js';

/** The built-in rules that every scan uses. The rule for long runs is not among them, because it has no triggers. */
export function commonRules(): DocumentedRule[] {
  const secrets = [
    tokenRules(),
    jwtRule,
    privateKeyRules,
    urlRules,
    cookieRules,
    assignmentRule,
    passwordColumnRule,
    commandRules,
  ];
  const identities = [
    homePathRules,
    addressRules,
    ipAddressRules,
    hostRules,
    chatIdRules,
    phoneRules,
    bankAccountRules,
  ];
  return [secrets, identities, linkRules, ticketRule, unicodeRule].flat(2);
}
