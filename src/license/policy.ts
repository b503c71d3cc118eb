import { type Code, type FindingDetail, finding, type RawFinding } from '../core/finding.js';
import type { LicensePolicy } from '../core/record.js';
import { choicesOf, family, normalizeLicense } from './expression.js';
import { COPYLEFT_DUTIES, traitsOf } from './traits.js';

/**
 * The author's and the reviewer's licence policies. Both adjust the default policy, and either can refuse a licence.
 */
export interface Policies {
  author: LicensePolicy;
  reviewer: LicensePolicy;
  /** Whether the author may loosen the default. The author may always tighten it. */
  trustAuthor: boolean;
}

/** What a policy has against a licence. It becomes a finding once its path is known. */
export interface Objection {
  code: Code;
  message: string;
  hint?: string;
}

const NON_BLOCKING: ReadonlySet<Code> = new Set(['license/copyleft', 'license/uncommon']);

/** The policies' objections to an expression. If it offers a choice with OR, the most acceptable choice is judged. */
export function objectionsTo(expression: string, modified: boolean, policies: Policies): Objection[] {
  const weight = (objections: Objection[]): number =>
    objections.reduce((sum, { code }) => sum + (NON_BLOCKING.has(code) ? 1 : 1000), 0);
  const choices = choicesOf(expression).map((ids) => ids.flatMap((id) => objectionsToOne(id, modified, policies)));
  return choices.sort((a, b) => weight(a) - weight(b))[0] ?? [];
}

/** Whether the objection stops a release. */
export function isBlocking({ code }: Pick<Objection, 'code'>): boolean {
  return !NON_BLOCKING.has(code);
}

/** Whether a policy refuses this outright, so that no waiver or answer can lift it. */
export function isRefused(code: Code, { reviewer }: Policies): boolean {
  return code === 'license/denied' || (code === 'license/non-commercial' && reviewer.nonCommercial === 'deny');
}

/**
 * Turns an objection into a finding. A note or a warning is never a question, and neither is a policy's outright
 * refusal. They get no value either, so they cannot be waived.
 */
export function findingOf(objection: Objection, path: string, policies: Policies, detail: FindingDetail): RawFinding {
  const isFinal = isRefused(objection.code, policies) || !isBlocking(objection);
  return finding(objection.code, path, {
    ...detail,
    ...objection,
    ...(isFinal && { value: undefined, topic: undefined }),
  });
}

/** A policy with an `only` list also refuses content that has no known licence. */
export function objectionToNone({ reviewer, author }: Policies): Objection[] {
  const owner = reviewer.only ? 'the reviewer' : author.only && 'the pack';
  const message = `the policy of ${owner} accepts only the licences that it lists, and this has none of them`;
  return owner ? [{ code: 'license/denied', message }] : [];
}

function objectionsToOne(id: string, modified: boolean, policies: Policies): Objection[] {
  const denial = denialBy(policies.reviewer, id, 'the reviewer') ?? denialBy(policies.author, id, 'the pack');
  if (denial) return [denial];
  return defaultObjections(id, modified).flatMap((objection) => {
    if (objection.code === 'license/copyleft') return [objection];
    return unlessAllowed(objection, id, policies);
  });
}

function defaultObjections(id: string, modified: boolean): Objection[] {
  const { nonCommercial, noDerivatives, limitsUse, copyleft, known } = traitsOf(id);
  const objections: (Objection | false | undefined)[] = [
    nonCommercial && { code: 'license/non-commercial', message: `${id} forbids commercial use` },
    noDerivatives &&
      modified && {
        code: 'license/no-derivatives',
        message: `${id} forbids redistributing a changed version, and this copy is modified`,
      },
    limitsUse && { code: 'license/limited-use', message: `${id} forbids some kinds of use` },
    copyleft && { code: 'license/copyleft', message: `${id} is copyleft: ${COPYLEFT_DUTIES[copyleft]}` },
    !known && { code: 'license/uncommon', message: `${id} is uncommon, and pack does not know what it requires` },
  ];
  return objections.filter((objection) => typeof objection === 'object');
}

function denialBy(policy: LicensePolicy, id: string, owner: string): Objection | undefined {
  const { copyleft, nonCommercial } = traitsOf(id);
  const isAllowed = lists(policy.allow, id);
  const denied = (why: string): Objection => ({ code: 'license/denied', message: `the policy of ${owner} ${why}` });
  if (lists(policy.deny, id)) return denied(`denies ${id}`);
  if (policy.only && !lists(policy.only, id) && !isAllowed) return denied(`does not list ${id} under "only"`);
  if (policy.copyleft === 'deny' && copyleft && !isAllowed) return denied(`denies copyleft, which ${id} is`);
  const isDenied = policy.nonCommercial === 'deny' && nonCommercial && !isAllowed;
  return isDenied ? { code: 'license/non-commercial', message: `${id} forbids commercial use` } : undefined;
}

/** Drops an objection of the default policy if the reviewer's policy, or a trusted author's, allows the licence. */
export function unlessAllowed(objection: Objection, id: string | undefined, policies: Policies): Objection[] {
  const allows = (policy: LicensePolicy): boolean =>
    (id !== undefined && lists(policy.allow, id)) ||
    (objection.code === 'license/non-commercial' && policy.nonCommercial === 'allow');
  if (allows(policies.reviewer)) return [];
  if (!allows(policies.author) || isRefused(objection.code, policies)) return [objection];
  if (policies.trustAuthor) return [];
  const message = `${objection.message} (allowed by the pack's own policy)`;
  return [{ ...objection, message, hint: 'If you agree with the author, pass --accept-waivers.' }];
}

function lists(ids: readonly string[] | undefined, id: string): boolean {
  return ids?.some((typed) => family(normalizeLicense(typed) ?? typed) === family(id)) ?? false;
}
