import { CATALOGUE, type Code, type RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { baseName } from '../../core/paths.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import type { PackFile } from '../../core/tree.js';
import { coversPath, isAnswer, type Waiver } from '../../core/waivers.js';
import type { RepeatedValue } from '../../scrub/context.js';
import type { Observations } from '../../scrub/observer.js';
import { isRepeat, lineBefore } from '../../scrub/rule.js';
import type { FixedFile } from './fix-file.js';
import { hasPlaceholder } from './placeholders.js';
import { isLikelyPrivate, isListedWording, isPersonsHome, type Place } from './places.js';

export interface FixChoices {
  waivers: readonly Waiver[];
  /** Also delete the hidden characters that are only warnings. */
  strict: boolean;
  /** If set, only the values with these digests are replaced. The author has said that they are private. */
  only?: ReadonlySet<string> | undefined;
  isEditable(file: PackFile): boolean;
  canRename?(file: PackFile): boolean;
  /** For a sync: the text of each file that the pack has now, by its path. */
  inPack?: ReadonlyMap<string, string>;
  /** More texts whose placeholders are already in use, and must not be given to other values. */
  reserved?: readonly string[];
}

/** The result of trying the fix on one file, in memory. */
export interface Trial {
  file: PackFile;
  fixed: FixedFile;
  isEditable: boolean;
  /** What the scrub finds in the file before the fix. */
  places: (Place & { value: string })[];
  /** The findings that the file would still have after the fix. */
  remaining: RawFinding[];
}

const ACCOUNT_URL = /(?:git(?:hub|lab)\.com|githubusercontent\.com|huggingface\.co)[/:]$/;

/**
 * Whether a finding's value must be replaced everywhere or nowhere. Private terms and hidden characters need not be,
 * because the scrub still finds each one that remains.
 */
function isAllOrNothing(code: Code): boolean {
  return !isListedWording(code) && !CATALOGUE[code].invisible;
}

/** One value can be written in several ways, each with its own digest. This maps each digest to the first one seen. */
function firstSpellings(scans: readonly Observations[]): Map<string, string> {
  const [byValue, first] = [new Map<string, string>(), new Map<string, string>()];
  for (const { code, value, digest } of scans.flatMap(({ values }) => values)) {
    // Two different private keys can have a line in common, so they are never treated as one value.
    if (code === 'secret/private-key') continue;
    const key = CATALOGUE[code].leak === 'identity' ? value.toLowerCase() : value;
    const known = byValue.get(key);
    if (known === undefined) byValue.set(key, digest);
    else if (known !== digest && !first.has(digest)) first.set(digest, first.get(known) ?? known);
  }
  return first;
}

/**
 * Decides which of the values that the scrub found are replaced with placeholders by `pack scrub --fix`. A value is
 * known by its digest, and a `Place` is one occurrence of it in a file. A value that cannot be replaced in every place
 * is left in all of them, because the scrub might no longer find the rest.
 */
export class ValueChoice {
  /**
   * Values that were chosen but must be left everywhere, each with the trial of the file where it could not be
   * replaced. `hides` means that replacing it would have hidden another finding.
   */
  readonly leftEverywhere = new Map<string, { trial: Trial; hides?: true }>();
  readonly #choices: FixChoices;
  readonly #repeated: readonly RepeatedValue[];
  readonly #first: Map<string, string>;
  readonly #chosen = new Set<string>();
  /** Values that are proven to be private, or that the author said are private. */
  readonly #certain = new Set<string>();
  /** Logins that are also the name of an account on a code host. */
  readonly #accounts = new Set<string>();
  /** Logins that clearly belong to a person. Any other login with such an account may be the name of a product. */
  readonly #people = new Set<string>();

  constructor(choices: FixChoices, repeated: readonly RepeatedValue[], scans: readonly Observations[]) {
    this.#choices = choices;
    this.#repeated = repeated;
    this.#first = firstSpellings(scans);
    for (const digest of choices.only ?? []) this.#certain.add(this.valueOf(digest));
  }

  /** The one digest that stands for all spellings of a value. */
  valueOf(digest = ''): string {
    return this.#first.get(digest) ?? digest;
  }

  /** Marks a value as private, so that it is replaced even though it might be public. */
  markPrivate({ digest }: Place): void {
    this.#certain.add(this.valueOf(digest));
  }

  /**
   * Chooses values from one file. Call it for all files, and then for all files again, before the first trial. The
   * second pass is needed because a value is also chosen if it contains a secret that was chosen in a later file.
   */
  consider(places: readonly Place[], text: string, path: string, isEditable: boolean): void {
    const { only } = this.#choices;
    const isWaived = this.#waiverTest(path);
    for (const place of places) {
      const value = this.valueOf(place.digest);
      if (!only && place.isLoginOutsidePath && ACCOUNT_URL.test(lineBefore(text, place.start, 24)))
        this.#accounts.add(value);
      if (isPersonsHome(place, text)) this.#people.add(value);
      if (!isEditable || !hasPlaceholder(place.code) || isWaived(place)) continue;
      const held = this.valueOf(place.holds);
      if ((!only && !place.doubtful) || this.#certain.has(held)) this.#certain.add(value);
      if (this.#chosen.has(held)) this.#chosen.add(value);
      if (this.#certain.has(value) || (!only && isLikelyPrivate(place, text, path))) this.#chosen.add(value);
    }
  }

  /** Returns the place, no longer marked as doubtful if its value is known to be private. */
  withCertainty(place: Place): Place {
    return this.#certain.has(this.valueOf(place.digest)) ? { ...place, doubtful: false } : place;
  }

  /** Returns a test for whether a place in this file gets a placeholder. */
  replacesIn(path: string): (place: Place) => boolean {
    const { only, strict } = this.#choices;
    const isWaived = this.#waiverTest(path);
    return (place) => {
      const value = this.valueOf(place.digest);
      if (!hasPlaceholder(place.code) || isWaived(place) || this.leftEverywhere.has(value)) return false;
      if ((place.severity !== 'error' && !strict) || (place.isLoginOutsidePath && this.isPublicAccount(place.digest)))
        return false;
      // One edit can reveal a finding that did not exist when the values were chosen. It is replaced if it is proven.
      return this.#chosen.has(value) || (!only && !place.doubtful);
    };
  }

  /** Whether the value is a person's login that is also a public account name. It is replaced in home paths only. */
  isPublicAccount(digest: string | undefined): boolean {
    const value = this.valueOf(digest);
    return this.#accounts.has(value) && this.#people.has(value) && this.#isReplaced(value);
  }

  /** The values whose repeats must not be copied into the pack. */
  privateValues(): RepeatedValue[] {
    return this.#repeated.filter(
      ({ digest }) => this.#chosen.has(this.valueOf(digest)) && !this.isPublicAccount(digest),
    );
  }

  /**
   * Leaves a value everywhere if a trial could not replace it in some place, or if replacing it hides another value.
   */
  leaveValuesThatRemain(trials: readonly Trial[]): void {
    const staying = trials.flatMap((trial) =>
      trial.remaining
        .filter(({ code, repeatOf }) => isAllOrNothing(code) && !(repeatOf && this.isPublicAccount(repeatOf)))
        .map(({ digest, repeatOf }) => [this.valueOf(repeatOf ?? digest), trial] as const),
    );
    const hiding = this.#hidingOthers(trials).flatMap((trial) =>
      trial.fixed.edits.flatMap(({ place }) => (place ? [[this.valueOf(place.digest), trial] as const] : [])),
    );
    for (const [value, trial] of staying) if (this.#isReplaced(value)) this.leftEverywhere.set(value, { trial });
    for (const [value, trial] of hiding)
      if (this.#isReplaced(value)) this.leftEverywhere.set(value, { trial, hides: true });
  }

  /**
   * Finds the trials after which the scrub would miss a value that is still there. An edit can remove the context that
   * identified a nearby value. It can also remove a second value, such as the login in a URL, after which the scrub
   * could no longer find the repeats of that second value.
   */
  #hidingOthers(trials: readonly Trial[]): Trial[] {
    const remaining = trials.flatMap((trial) => trial.remaining);
    const found = new Set(remaining.filter((each) => !isRepeat(each)).map(({ digest }) => this.valueOf(digest)));
    const isLost = (digest?: string): boolean =>
      !found.has(this.valueOf(digest)) && !this.#chosen.has(this.valueOf(digest));
    const orphaned = new Set(remaining.map(({ repeatOf }) => repeatOf).filter((digest) => digest && isLost(digest)));
    const sources = new Set(this.#repeated.filter(({ digest }) => orphaned.has(digest)).map(({ path }) => path));
    return trials.filter(({ file, fixed, places }) => {
      if (fixed.bytes === file.bytes) return false;
      const lost = places.filter(
        ({ code, digest, repeats }) => isAllOrNothing(code) && repeats === undefined && isLost(digest),
      );
      return sources.has(file.path) || lost.some(({ value }) => fixed.bytes.includes(value));
    });
  }

  #isReplaced(value: string): boolean {
    return this.#chosen.has(value) && !this.leftEverywhere.has(value);
  }

  /**
   * Returns a test for whether a place in this file is waived. For pack.yaml, a waiver for any path counts, because its
   * text is copied into generated files, and the waivers name those files.
   */
  #waiverTest(path: string): (place: Place) => boolean {
    const anywhere = baseName(path) === RECIPE_FILE;
    const waivers = this.#choices.waivers.filter(
      (waiver) => (anywhere && !isAnswer(waiver)) || coversPath(waiver, path),
    );
    const byDigest = groupBy(waivers, ({ digest }): string | undefined => digest);
    // An answer only covers a question. It does not cover a value that has since been put on the private list.
    return ({ digest, doubtful }) => byDigest.get(digest)?.some((waiver) => doubtful || !isAnswer(waiver)) === true;
  }
}
