import { PackError } from '../../core/errors.js';
import { CATALOGUE, type RawFinding } from '../../core/finding.js';
import { addIfNew } from '../../core/groups.js';
import { placed } from '../../core/paths.js';
import { groupQuestions, type QuestionGroup } from '../../core/questions.js';
import { didYouMean } from '../../core/suggest.js';
import { waiverLookup } from '../../core/waivers.js';
import { atPlace } from '../../pack/typed-path.js';
import type { ScannedPart } from './survey.js';

/** A finding that no answer or waiver covers yet. */
export interface OpenFinding {
  part: ScannedPart;
  found: RawFinding;
}

export interface OpenQuestion {
  part: ScannedPart;
  group: QuestionGroup;
  open: OpenFinding[];
}

/** Lists each open finding once, even though a Hermes distribution is scanned both as a folder and as a pack. */
export function openFindings(parts: readonly ScannedPart[]): OpenFinding[] {
  const seen = new Set<string>();
  // The set grows only if it did not hold this finding yet.
  const isNew = ({ within }: ScannedPart, { code, path, line, column, message, digest }: RawFinding): boolean =>
    addIfNew(seen, [code, placed(within, path), line, column, message, digest].join('\0'));
  return parts.flatMap((part) => {
    const waiverOf = waiverLookup(part.target.waivers);
    // A plain folder can be scrubbed even if it holds no skill, so that finding is dropped.
    const findings = part.findings.filter(({ code }) => code !== 'skill/none-found' || part.target.kind === 'pack');
    return findings.filter((found) => !waiverOf(found) && isNew(part, found)).map((found) => ({ part, found }));
  });
}

/** Every question, including the answered ones, whose `open` list is empty. */
export function allQuestions(parts: readonly ScannedPart[]): OpenQuestion[] {
  return parts.flatMap((part) => {
    const waiverOf = waiverLookup(part.target.waivers);
    return groupQuestions(part.findings).map((group) => ({
      part,
      group,
      open: group.findings.filter((found) => !waiverOf(found)).map((found) => ({ part, found })),
    }));
  });
}

/** The distinct values that these findings are about, as digests. */
export function valuesOf(open: readonly OpenFinding[]): Set<string> {
  return new Set(open.flatMap(({ found }) => found.digest ?? []));
}

/** The open findings of the questions with these ids. An answered question has none, so a command can be run twice. */
export function ofQuestions(parts: readonly ScannedPart[], ids: readonly string[]): OpenFinding[] {
  const questions = allQuestions(parts);
  return [...new Set(ids)].flatMap((id) => {
    const named = questions.filter(({ group }) => group.id === id);
    if (named.length === 0)
      throw new PackError(
        'usage',
        `there is no question ${id}; it may have changed since it was shown`,
        'An id changes when the values of its question do, and depends on the target and on --with. `pack waive <target>` lists the questions as they are now.',
      );
    const asking = named.filter(({ open }) => open.length > 0);
    if (new Set(asking.map(({ open }) => [...valuesOf(open)].sort().join())).size > 1)
      throw new PackError(
        'usage',
        `${id} names different questions in ${asking.map(({ part }) => part.within || '.').join(' and ')}`,
        'Run `pack waive` on the folder that you mean.',
      );
    return asking.flatMap(({ open }) => open);
  });
}

/** The findings at these places that have these codes. If neither is given, every finding that can be waived. */
export function ofPlaces(open: readonly OpenFinding[], at: readonly string[], rules: readonly string[]): OpenFinding[] {
  const matchesRule = rules.length === 0 ? ({ severity }: RawFinding) => severity !== 'note' : ofRules(rules);
  const withCode = open.filter(({ found }) => matchesRule(found));
  if (at.length === 0)
    return rules.length === 0 ? withCode.filter(isWaivable) : expectWaivable(withCode, 'with that code');
  return at.flatMap((place) => {
    const isAt = atPlace(place);
    const there = withCode.filter(({ part, found }) => isAt({ ...found, path: placed(part.within, found.path) }));
    return expectWaivable(there, `at ${place}`);
  });
}

function isWaivable({ found }: OpenFinding): boolean {
  return found.digest !== undefined;
}

/** Returns the findings that can be waived, and throws if there are none. */
function expectWaivable(matching: readonly OpenFinding[], where: string): OpenFinding[] {
  const first = matching[0]?.found;
  if (!first)
    throw new PackError(
      'usage',
      `there is no open finding ${where}`,
      '`pack waive <target>` lists those that can be waived.',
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
