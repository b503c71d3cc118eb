import { isDeepStrictEqual } from 'node:util';
import type { RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { memoized } from '../../core/memoized.js';
import type { Subject } from '../../core/subject.js';
import { printable } from '../../core/text.js';
import { rulesFor } from '../../core/waivers.js';
import { sandboxesOf } from '../../hermes/behaviour/config-facts.js';
import { contentOf, type Fact } from '../../hermes/behaviour/fact.js';
import { redactor } from '../../scrub/redactor.js';
import { type Decision, type Place, placeOf } from './decision.js';
import { quickDigest, slowDigest } from './digests.js';
import { fileDigests, type Item, identityOf, licenseTerms, matchedValue } from './items.js';
import type { Part } from './part.js';

const RUN_BY_HERMES = ['hook', 'plugin', 'mcp-server', 'cron-job'];

/**
 * Makes a lookup of the reviewer's decision that release 0.2.0 stored for an item (a part of the pack, a licence or a
 * finding), in format 1 of the reviews file. Those lines have no date, and their digests include the pack's name.
 * `facts` are what the pack will do, such as the scripts that it runs.
 */
export function format1Lookup(
  subject: Subject,
  facts: readonly Fact[],
  decisions: readonly Decision[],
): (item: Item) => Decision | undefined {
  const pack = identityOf(subject).name;
  const own = ownDecisions(subject, decisions);
  if (own.length === 0) return () => undefined;
  const byPlace = groupBy(own, placeOf);
  const [digestOf, sandboxes] = [fileDigests(subject), sandboxesOf(subject)];
  const slow = memoized((quick: string) => slowDigest(quick, pack));

  const decisionsAt = ({ kind, name, path }: Place): Decision[] =>
    (kind === 'finding' ? rulesFor(name) : [name])
      .flatMap(storedForms)
      .flatMap((each) =>
        storedForms(path).flatMap((variant) => byPlace.get(placeOf({ kind, name: each, path: variant })) ?? []),
      );
  const decisionOn = (place: Place, contents: readonly string[]): Decision | undefined =>
    decisionsAt(place).find(({ name, digest }) =>
      contents.some((content) => {
        const quick = quickDigest(pack, place.kind, place.kind === 'finding' ? name : place.name, place.path, content);
        return digest === (digest.startsWith('scrypt:') ? slow(quick) : quick);
      }),
    );
  const coveringFacts = factsCovering(facts);

  return (item) => {
    const { finding, component, part } = item;
    if (component) return decisionOn(item, [licenseTerms(component, digestOf)]);
    // For a finding with no value, 0.2.0 hashed the message, which may have been reworded since. So only the place is
    // compared.
    if (finding) return matchedValue(finding) ? decisionOn(item, valuesOf(finding)) : decisionsAt(item)[0];
    const found = coveringFacts(part as Part).map((fact) => fact && decisionOn(fact, [contentOf(fact) + sandboxes]));
    return found.includes(undefined) ? undefined : found[0];
  };
}

/** The hooks, plugins, servers and jobs that release 0.2.0 recorded for this pack, and that it no longer has. */
export function lostSinceFormat1(subject: Subject, facts: readonly Fact[], decisions: readonly Decision[]): Decision[] {
  const recorded = ownDecisions(subject, decisions).filter(({ kind }) => RUN_BY_HERMES.includes(kind));
  if (recorded.length === 0) return [];
  const present = new Set(facts.flatMap(({ kind, name }) => storedForms(name).map((variant) => `${kind} ${variant}`)));
  return recorded.filter(({ kind, name }) => !present.has(`${kind} ${name}`));
}

function ownDecisions(subject: Subject, decisions: readonly Decision[]): Decision[] {
  const names = storedForms(identityOf(subject).name);
  return decisions.filter(({ date, pack }) => !date && names.includes(pack));
}

/**
 * Format 1 had decisions on behaviour, not on parts. For each file or value of a part, this finds the behaviour that
 * covered it.
 */
function factsCovering(facts: readonly Fact[]): (part: Part) => (Fact | undefined)[] {
  const byFile = new Map(
    facts.flatMap((fact) => (fact.entry === undefined ? (fact.files ?? []).map((file) => [file, fact] as const) : [])),
  );
  const byName = groupBy(facts, placeOf);
  return ({ kind, name, path, files, value }) => {
    if (files.length > 0) return files.map((file) => byFile.get(file));
    const named = byName.get(placeOf({ kind, name, path })) ?? [];
    const entries = kind === 'hook' && Array.isArray(value) ? value : [value];
    return entries.map((each) => named.find(({ entry }) => isDeepStrictEqual(entry, each)));
  };
}

/**
 * What 0.2.0 may have hashed for a finding. That includes the severity, and many of today's questions were warnings
 * then.
 */
function valuesOf({ severity, topic, digest, partDigest }: RawFinding): string[] {
  const severities = topic ? [severity, 'warning'] : [severity];
  return [digest, partDigest].flatMap((value) => (value ? severities.map((was) => `${was} ${value}`) : []));
}

/** A name both masked and plain, because it may not have been on the private list when the decision was stored. */
function storedForms(text: string): string[] {
  return [...new Set([printable(redactor().mask(text)), printable(text)])];
}
