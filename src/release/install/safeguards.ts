import { isDeepStrictEqual as same } from 'node:util';
import { finding, type RawFinding } from '../../core/finding.js';
import { listAt, valueAt } from '../../core/shape.js';
import { words } from '../../core/text.js';
import { type Edit, singleEdits, withEdits } from './edits.js';
import { DEFAULT_SETTINGS } from './hermes-defaults.js';
import { type Sides, sidesAt } from './merge.js';
import { CONFIG_PATH } from './payload.js';

// In two cases it is not known whether the operator set a value: it equals Hermes's default, or the profile and the
// pack both had it when version 0.2.0 of this tool upgraded the profile. A conflict would stop operators who changed
// nothing, so such a value normally follows the release. The exception is a "safeguard", a setting that protects the
// operator. If the release would weaken one, it stays, with a warning.

/** Each safeguard's weak values, weakest first. Any value that is not listed is stronger. From hermes_cli/config.py. */
const WEAKEST_FIRST: Readonly<Record<string, readonly unknown[]>> = {
  'approvals.mode': ['off', 'smart'],
  'approvals.cron_mode': ['approve'],
  'terminal.backend': ['local'],
  'terminal.docker_network': [true],
  'terminal.docker_mount_cwd_to_workspace': [true],
  'browser.allow_private_urls': [true],
  'browser.allow_unsafe_evaluate': [true],
  'delegation.subagent_auto_approve': [true],
  hooks_auto_accept: [true],
  'memory.write_approval': [false],
  'privacy.redact_pii': [false],
  'security.allow_private_urls': [true],
  'security.redact_secrets': [false],
  'security.tirith_enabled': [false],
  'security.tirith_fail_open': [true],
  'security.website_blocklist.enabled': [false],
  'skills.guard_agent_created': [false],
  'skills.inline_shell': [true],
  'skills.write_approval': [false],
};
/** Sets in which each item forbids something. */
const DENY_LISTS = words('agent.disabled_toolsets approvals.deny security.website_blocklist.domains');

export const SAFEGUARDS: readonly string[] = [...Object.keys(WEAKEST_FIRST), ...DENY_LISTS];

/**
 * When Hermes writes its defaults into the file, it writes hundreds. A few defaults were probably typed by a person.
 */
const MOST_TYPED_DEFAULTS = 20;

const TYPED = "you seem to have typed this value, although it is Hermes's default";
const SHARED = 'pack 0.2.0 did not record whether you had this before the pack did';

export interface KeptSafeguards {
  /** The new release's settings, without the changes that are held back. */
  theirs: unknown;
  findings: RawFinding[];
  /** The safeguards whose owner is still not known. */
  shared: string[];
}

/**
 * Holds back the changes that would weaken a safeguard which may be the operator's. `written` is the profile's config
 * including any defaults in it, and `shared` names the safeguards whose owner 0.2.0 did not record.
 */
export function keepSafeguards(sides: Sides, written: unknown, shared: readonly string[]): KeptSafeguards {
  const isDefault = ({ keys, value }: Edit): boolean =>
    value !== undefined && same(value, valueAt(DEFAULT_SETTINGS, ...keys));
  const defaults = singleEdits(sides.base, written).filter(isDefault);
  const typed = defaults.length > MOST_TYPED_DEFAULTS ? [] : defaults.map(({ keys }) => keys.join('.'));
  const held = SAFEGUARDS.flatMap((name) => {
    const keys = name.split('.');
    const here = sidesAt(sides, ...keys);
    const reason = typed.includes(name) ? TYPED : here.base !== undefined && shared.includes(name) && SHARED;
    if (!reason || !same(here.mine, here.base) || !weakens(name, here)) return [];
    const value = DENY_LISTS.includes(name) ? [...new Set([...listAt(here.base), ...listAt(here.theirs)])] : here.base;
    return { keys, value, message: `${name}: the release would weaken it, but it stays, because ${reason}` };
  });
  const isInDoubt = (name: string): boolean => {
    const { base, theirs } = sidesAt(sides, ...name.split('.'));
    return base !== undefined && (same(base, theirs) || DENY_LISTS.includes(name));
  };
  return {
    theirs: withEdits(sides.theirs, held),
    findings: held.map(({ message }) => finding('install/safeguard-kept', CONFIG_PATH, { message })),
    shared: shared.filter(isInDoubt),
  };
}

function weakens(name: string, { mine, theirs }: Sides): boolean {
  const order = WEAKEST_FIRST[name];
  if (!order) return listAt(mine).some((item) => !listAt(theirs).includes(item));
  const strength = (given: unknown): number => {
    const value = given ?? valueAt(DEFAULT_SETTINGS, ...name.split('.'));
    const index = order.indexOf(value === false && order.includes('off') ? 'off' : value);
    return index === -1 ? order.length : index;
  };
  return strength(theirs) < strength(mine);
}
