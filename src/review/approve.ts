import { basename, dirname } from 'node:path';
import { PackError } from '../core/errors.js';
import { hasErrors, type RawFinding } from '../core/finding.js';
import { conclude, type Outcome } from '../core/outcome.js';
import { factsOf } from '../hermes/behaviour/behaviour.js';
import { currentTime, loginNames } from '../host/environment.js';
import { kindOf, readIfPresent } from '../host/files.js';
import { configuredGitIdentity } from '../host/git-queries.js';
import { step } from '../host/run.js';
import { applyChanges, editing } from '../host/writer/writer.js';
import { identityOf, isAboutLicenses, isDamage, type Reviewable } from '../pack/approvals/items.js';
import { leftToReviewer, needsOwnDecision, type Pending, pendingOf } from '../pack/approvals/judge.js';
import { type Lookup, lookUp } from '../pack/approvals/look-up.js';
import { newDecisions, type Signature } from '../pack/approvals/new-decisions.js';
import { parseReviews, type Reviews, withDecisions } from '../pack/approvals/reviews-file.js';
import type { Target } from '../pack/open/target.js';
import { pathInPack } from '../pack/typed-path.js';
import { compareSubjects } from '../release/diff/compare.js';
import { diffTexts } from '../release/diff/diff.js';
import { type VerifyOptions, verifyArchive } from '../release/verify/verify.js';
import { redactor } from '../scrub/redactor.js';
import { chosenAt } from './approve-places.js';
import { approvedRelease, type Explained, explain } from './explain.js';
import { openPrevious } from './since.js';
import { examineSource, sourceAt } from './source.js';

export interface ApproveOptions extends VerifyOptions {
  /** The reviewer's file. It is made if it does not exist. */
  reviews: string;
  /** Why these things are acceptable. */
  reason?: string;
  /** Approves everything that has no decision yet. */
  all?: boolean;
  /**
   * Approves the items at each PATH, PATH:LINE or PATH#NAME. If neither this nor `all` is given, nothing is written.
   */
  at?: string[];
  /** Lists and approves licences, and findings about them, and nothing else. */
  licenses?: boolean;
  /** Who decides. By default it is the user's name in git, or else their login. */
  by?: string;
  /** The approved release, for the diffs. By default it is looked for next to the archive. */
  previous?: string;
}

export interface ApproveResult extends Outcome {
  /** The name that the decisions are recorded under. */
  pack: string;
  /** What this run approved. */
  approved: Pending[];
  /** What still has no decision. */
  pending: Explained[];
  /** How many earlier decisions, such as those on another pack, this run copied to this release. */
  copied?: number;
}

/**
 * Records a reviewer's decisions on the content, licences and findings of an archive, a pack, a folder or a git URL.
 */
export async function approve(path: string, options: ApproveOptions): Promise<ApproveResult> {
  const { reviews: file, at = [], all = false } = options;
  if (!file) throw new PackError('usage', 'name the reviews file with --reviews');
  if (all && at.length > 0) throw new PackError('usage', 'give places or --all, not both');
  const { target, pinFindings, ...reviewable } = await examine(path, options);
  const findings = leftToReviewer(target, reviewable.findings, false);
  const { locate } = target;
  const pack = identityOf(target).name;
  const damage = target.readable ? [...findings.filter(isDamage), ...pinFindings] : findings;
  if (hasErrors(damage)) return { ...conclude(damage, { locate }), pack, approved: [], pending: [] };

  const signature = all || at.length > 0 ? await signatureOf(options) : undefined;
  await step('recording the decisions');
  const record = async (): Promise<ApproveResult> => {
    const before = readIfPresent(file);
    const reviews = parseReviews(file, before ?? Buffer.alloc(0));
    const [everything, ledger] = lookUp(target, { ...reviewable, findings, withContent: !options.licenses }, reviews);
    const lookups = everything.filter(
      (each) => needsOwnDecision(each) && (!options.licenses || isAboutLicenses(each.item)),
    );
    const open = lookups.filter(({ decision }) => decision === undefined);
    const chosen = all
      ? new Set(open)
      : chosenAt(
          lookups,
          at.map((place) => pathInPack(target.root, place)),
        );
    const decisions = signature
      ? newDecisions(ledger, { lookups, chosen, signature, findings: reviewable.findings })
      : [];
    if (decisions.length > 0 || (all && before === undefined)) {
      const after = withDecisions(reviews, decisions);
      await applyChanges(dirname(file), [{ path: basename(file), before, after, followLink: true }]);
    }
    const copied = decisions.length - chosen.size;
    const pending = open.filter((each) => !chosen.has(each)).map(pendingOf);
    return {
      ...conclude(unapprovableErrors(findings, everything), { locate }),
      pack,
      approved: open.filter((each) => chosen.has(each)).map(pendingOf),
      ...(copied > 0 && { copied }),
      pending: await withDiffs(pending, target, reviews, options),
    };
  };
  return kindOf(dirname(file)) === 'folder' ? editing(dirname(file), record) : record();
}

async function withDiffs(
  pending: Pending[],
  next: Target,
  reviews: Reviews,
  options: ApproveOptions,
): Promise<Explained[]> {
  const old =
    options.previous === undefined
      ? await approvedRelease(next, pending, reviews, options)
      : await openPrevious(options.previous, next, options);
  const explained = explain(pending, next, old && { old, changes: compareSubjects(old, next) }, reviews);
  if (old === undefined) return explained;
  const changed = new Set(explained.flatMap(({ changes }) => changes?.files ?? []));
  const diffs = new Map(diffTexts([...changed], old.tree, next.tree).map((diff) => [diff.path, diff]));
  for (const { changes } of explained)
    if (changes) changes.files = changes.files.flatMap(({ path }) => diffs.get(path) ?? []);
  return explained;
}

interface Examined extends Reviewable {
  target: Target;
  pinFindings: readonly RawFinding[];
}

/** Reads the target just as `review` does. */
async function examine(path: string, options: ApproveOptions): Promise<Examined> {
  const location = sourceAt(path, options);
  if (location) {
    const { source, version, reviewable } = await examineSource(location, options);
    return { ...reviewable, target: version, pinFindings: source.record ? [] : source.findings };
  }
  const { archive, inspection, pinFindings } = await verifyArchive(path, {
    ...options,
    reviews: undefined,
    foreign: true,
  });
  const findings = [...archive.findings, ...inspection.findings];
  return { target: archive, findings, components: inspection.components, facts: factsOf(archive), pinFindings };
}

/** The errors that will block whatever the reviewer decides. */
function unapprovableErrors(findings: readonly RawFinding[], lookups: readonly Lookup[]): RawFinding[] {
  const asked = new Set(lookups.map(({ item }) => item.finding));
  return findings.filter((found) => found.severity === 'error' && !found.repeatOf && !asked.has(found));
}

/** Who decided, when and why. It is saved with each decision, and is not a cryptographic signature. */
async function signatureOf(options: ApproveOptions): Promise<Signature> {
  const reason = reasonOf(options);
  const by = options.by?.trim() || (await userName());
  return { reason, by: redactor().maskSecrets(by), date: currentTime().toISOString().replace(/\.\d+/, '') };
}

async function userName(): Promise<string> {
  const inGit = (await configuredGitIdentity(undefined)).map((value) => value.trim()).filter(Boolean);
  return inGit.findLast((value) => !value.includes('@')) ?? inGit.at(-1) ?? loginNames()[0] ?? 'not recorded';
}

function reasonOf(options: ApproveOptions): string {
  const reason = (options.reason ?? '').replace(/\s+/g, ' ').trim();
  if (reason === '')
    throw new PackError('usage', 'a decision needs a reason', 'Say with --reason why it is acceptable.');
  if (redactor().maskSecrets(reason) !== reason)
    throw new PackError('usage', 'the reason holds a secret or a private term', 'Reword the reason without it.');
  return redactor().mask(reason);
}
