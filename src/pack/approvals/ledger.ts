import { groupBy } from '../../core/groups.js';
import { memoized, memoizedFor } from '../../core/memoized.js';
import { baseName } from '../../core/paths.js';
import type { Subject } from '../../core/subject.js';
import { sandboxesOf } from '../../hermes/behaviour/config-facts.js';
import { type Baseline, baselineOf } from './baseline.js';
import { type Decision, type Place, placeOf, REMOVED, ruleFamily } from './decision.js';
import { quickDigest, slowDigest } from './digests.js';
import { type Item, identityOf } from './items.js';
import { storedNames } from './stored-names.js';

/**
 * An index of the reviews file, for finding the decisions on one release. An "item" is one thing to decide: a part, a
 * licence or a finding. Its "place" is its kind, name and path. Lines in format 1 are left to format-1.ts.
 */
export class Ledger {
  /** The pack's name as the reviews file stores it, which may be masked (see `storedNames`). */
  readonly pack: string;
  readonly version: string | undefined;
  /** The parts that the pack had when it was last approved. */
  readonly baseline: Baseline;
  readonly storedForm: (text: string) => string;
  readonly #byPack: Map<string, Decision[]>;
  readonly #byDigest: Map<string, Decision[]>;
  readonly #ownPlaces: Set<string>;
  readonly #slowlyHashed: Set<string>;
  readonly #sandboxes: string;
  readonly #slowDigest = memoized((quick: string) => slowDigest(quick));

  constructor(subject: Subject, all: readonly Decision[]) {
    const decisions = all.filter(({ date }) => date !== undefined);
    const { name, version } = identityOf(subject);
    this.storedForm = storedNames(decisions);
    this.pack = this.storedForm(name);
    this.version = version;
    this.#byPack = groupBy(decisions, ({ pack }) => pack);
    this.#byDigest = groupBy(decisions, ({ digest }) => digest);
    const own = this.decisionsOf(this.pack);
    this.baseline = baselineOf(own, version);
    this.#ownPlaces = new Set(own.map(placeOf));
    this.#slowlyHashed = new Set(decisions.filter(({ digest }) => digest.startsWith('scrypt:')).map(slowDigestKey));
    this.#sandboxes = sandboxesOf(subject);
  }

  /** An item's kind, name and path as the reviews file stores them. */
  stored({ kind, name, path, finding }: Item): Place {
    return { path: this.storedForm(path), kind, name: finding ? name : this.storedForm(name) };
  }

  placeOf(item: Item): string {
    return placeOf(this.stored(item));
  }

  /** Whether this pack has any decision at the item's place, even one on other content. */
  wasDecided(item: Item): boolean {
    return this.#ownPlaces.has(this.placeOf(item));
  }

  /**
   * The digest to store in a new decision on the item. Content that could be guessed from a quick sha256, such as a
   * password, gets a slow scrypt digest.
   */
  digestOf(item: Item, isGuessable: boolean): string {
    const quick = this.#quickDigests(item)[0] as string;
    return isGuessable ? this.#slowDigest(quick) : quick;
  }

  /** The decisions on the same content, in any pack. */
  readonly matching: (item: Item) => Decision[] = memoizedFor((item) => {
    const quick = this.#quickDigests(item);
    const slow = this.#slowlyHashed.has(slowDigestKey(this.stored(item))) ? quick.map(this.#slowDigest) : [];
    return [...quick, ...slow].flatMap((digest) => this.#byDigest.get(digest) ?? []);
  });

  /** One pack's decisions, in the order of the file. */
  decisionsOf(pack: string): Decision[] {
    return this.#byPack.get(pack) ?? [];
  }

  /** The decisions on the parts of a pack's highest approved version. */
  lastApproved(pack: string): Decision[] {
    return [...baselineOf(this.decisionsOf(pack), undefined).parts.values()].filter(({ digest }) => digest !== REMOVED);
  }

  /**
   * Looks for another pack whose approved settings file holds these groups of settings and no others. Returns that
   * pack's decision on each group.
   */
  sameSettings(groups: readonly Item[]): Decision[] | undefined {
    const matches = groups.map((item) => this.matching(item));
    const path = this.storedForm(groups[0]?.path ?? '');
    for (const pack of new Set(matches[0]?.map((decision) => decision.pack))) {
      if (pack === this.pack) continue;
      const inFile = new Set(this.lastApproved(pack).filter((each) => each.path === path));
      const found = matches.flatMap((each) => each.find((decision) => inFile.has(decision)) ?? []);
      if (found.length === groups.length && inFile.size === groups.length) return found;
    }
    return undefined;
  }

  /**
   * The digests that could approve an item. If a part was approved while the agent's commands ran in a sandbox, such as
   * Docker, the approval counts only with that sandbox. An approval without a sandbox counts anywhere.
   */
  #quickDigests({ kind, content, part }: Item): string[] {
    const sandboxes = part && this.#sandboxes ? [this.#sandboxes, ''] : [''];
    return sandboxes.map((sandbox) => quickDigest(kind, content, sandbox));
  }
}

/**
 * A key that an item shares with any decision that could match it. A slow digest is computed only if the key is in the
 * file.
 */
function slowDigestKey({ kind, name, path }: Place): string {
  if (kind === 'license') return kind;
  return kind === 'finding' ? `${ruleFamily(name)} ${baseName(path)}` : `${kind} ${name}`;
}
