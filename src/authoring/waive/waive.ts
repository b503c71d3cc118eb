import { PackError } from '../../core/errors.js';
import type { RawFinding } from '../../core/finding.js';
import { CATALOGUE } from '../../core/finding.js';
import { type CommonOptions, conclude, type Outcome } from '../../core/outcome.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import { didYouMean } from '../../core/suggest.js';
import { plural } from '../../core/text.js';
import { type Waiver, waiverLookup } from '../../core/waivers.js';
import { appendToList } from '../../core/yaml-edit.js';
import { applyChanges, editing } from '../../host/writer/writer.js';
import { locatePack, type PackLocation, recipeAsTyped, refuseSample } from '../../pack/locate.js';
import { openPack } from '../../pack/open/source.js';
import { sealPack } from '../../pack/seal.js';
import { atPlace, pathInPack } from '../../pack/typed-path.js';
import { redactor } from '../../scrub/redactor.js';

export interface WaiveOptions extends CommonOptions {
  /** Why the findings are acceptable. It ships in the manifest. Without one, they are only listed. */
  reason?: string;
  /** Each is a folder, a file, `file:line` or `file:line:column`, as findings name them. */
  at?: string[];
  /** Finding codes, or areas such as `identity`. */
  rule?: string[];
  /** Allows more than one finding. */
  all?: boolean;
  dryRun?: boolean;
  privateFile?: string;
  with?: string[];
}

/** Speaks of the selected findings alone: under `waived` once they are, under `findings` until then. */
export interface WaiveResult extends Outcome {
  /** The number of waivers added to pack.yaml. */
  written: number;
  /** The errors that block a build after this. */
  remaining: number;
}

/** Writes waivers straight into pack.yaml: a digest of a short secret could be cracked, so none is ever shown. */
export async function waive(pack: string, options: WaiveOptions = {}): Promise<WaiveResult> {
  const location = locatePack(pack);
  const run = (): Promise<WaiveResult> => waiveIn(location, options);
  return options.reason === undefined || options.dryRun || location.sample ? run() : editing(location.root, run);
}

async function waiveIn(location: PackLocation, options: WaiveOptions): Promise<WaiveResult> {
  const target = await openPack(location, { privateFile: options.privateFile, with: options.with, scrubbing: true });
  if (!target.record) return { ...conclude(target.findings), written: 0, remaining: target.findings.length };
  const waiverOf = waiverLookup(target.waivers);
  const open = (await sealPack(target, target.record)).findings.filter((found) => !waiverOf(found));
  const at = options.at?.map((place) => pathInPack(target.root, place));
  const selected = select(open, { ...options, at });
  const waivers = options.reason === undefined ? [] : waiversFor(selected, options);
  const written = options.dryRun ? 0 : waivers.length;
  if (written > 0) {
    refuseSample(location);
    const text = recipeAsTyped(target.root);
    const after = Buffer.from(appendToList(text, 'waivers', waivers));
    await applyChanges(target.root, [{ path: RECIPE_FILE, before: Buffer.from(text), after, followLink: true }]);
  }
  const covered = waiverLookup(waivers);
  const errors = conclude(open, { waivers }).findings.filter(({ severity }) => severity === 'error');
  const shown = waivers.length > 0 ? open.filter(covered) : selected;
  return { ...conclude(shown, { waivers, strict: options.strict }), written, remaining: errors.length };
}

function select(open: readonly RawFinding[], { at = [], rule = [] }: WaiveOptions): RawFinding[] {
  const ruled = rule.length === 0 ? open.filter(({ severity }) => severity !== 'note') : open.filter(ofRules(rule));
  if (at.length === 0) return rule.length === 0 ? ruled.filter(isWaivable) : waivable(ruled, 'of that rule');
  return at.flatMap((place) => waivable(ruled.filter(atPlace(place)), `at ${place}`));
}

function isWaivable({ digest }: RawFinding): boolean {
  return digest !== undefined;
}

function waivable(matching: readonly RawFinding[], where: string): RawFinding[] {
  const [first] = matching;
  if (!first)
    throw new PackError(
      'usage',
      `there is no open finding ${where}`,
      '`pack waive <pack>` lists those that can be waived.',
    );
  if (!matching.some(isWaivable))
    throw new PackError('usage', `${first.code} cannot be waived`, CATALOGUE[first.code].hint);
  return matching.filter(isWaivable);
}

function ofRules(rules: readonly string[]): (found: RawFinding) => boolean {
  const codes = Object.keys(CATALOGUE);
  const covers = (rule: string, code: string): boolean =>
    code === rule || code.startsWith(rule.replace(/\/?\*?$/, '/'));
  const unknown = rules.find((rule) => !codes.some((code) => covers(rule, code)));
  if (unknown !== undefined) throw new PackError('usage', `--rule names no finding code${didYouMean(unknown, codes)}`);
  return ({ code }) => rules.some((rule) => covers(rule, code));
}

function waiversFor(selected: readonly RawFinding[], options: WaiveOptions): Waiver[] {
  const reason = (options.reason ?? '').replace(/\s+/g, ' ').trim();
  if (reason === '')
    throw new PackError('usage', 'the reason is empty', 'Say why the finding is acceptable; reviewers read it.');
  if (redactor().mask(reason) !== reason)
    throw new PackError(
      'usage',
      'the reason holds a secret or a private detail',
      'It ships in the manifest, so word it without that.',
    );
  const entries = selected.map(({ code, path, digest = '' }) => ({ rule: code, path, digest, reason }));
  const waivers = [...new Map(entries.map((waiver) => [JSON.stringify(waiver), waiver])).values()];
  if (options.all || options.dryRun || waivers.length <= Math.max(1, options.at?.length ?? 0)) return waivers;
  throw new PackError(
    'usage',
    `${plural(waivers.length, 'finding')} match, so nothing was waived`,
    'Name one as PATH:LINE:COLUMN, or review them with --dry-run and then pass --all.',
  );
}
