import type { Check } from '../core/check.js';
import type { RawFinding } from '../core/finding.js';
import { baseName } from '../core/paths.js';
import type { Subject } from '../core/subject.js';
import { nearest } from '../core/suggest.js';
import { atRecord } from './identity.check.js';
import { OASF_VERSION, type OasfKind, oasfClass, oasfClasses } from './oasf.js';

/** Checks that each name under `classification` in pack.yaml is an OASF class with no narrower classes below it. */
export const check: Check = { area: 'hermes', run: checkClassification };

const LEAVES_SHOWN = 6;

function checkClassification(subject: Subject): RawFinding[] {
  return (['skills', 'domains'] as const).flatMap((kind) =>
    (subject.record?.classification?.[kind] ?? []).flatMap((name, index) => checkClass(subject, kind, name, index)),
  );
}

function checkClass(subject: Subject, kind: OasfKind, name: string, index: number): RawFinding[] {
  const at = ['classification', kind, index];
  const known = oasfClass(kind, name);
  if (known?.leaf) return [];
  if (!known) {
    const message = `"${name}" is not among the ${kind} of OASF ${OASF_VERSION}${suggestion(kind, name)}`;
    return [atRecord(subject, 'classification/unknown', at, { message })];
  }
  const leaves = [...oasfClasses(kind).values()].filter((other) => other.leaf && other.name.startsWith(`${name}/`));
  const shown = leaves.slice(0, LEAVES_SHOWN).map((leaf) => leaf.name);
  const hint = [`Choose one of its ${leaves.length} leaves, such as:`, ...shown].join('\n');
  return [
    atRecord(subject, 'classification/not-a-leaf', at, { message: `"${name}" has narrower classes below it`, hint }),
  ];
}

function suggestion(kind: OasfKind, written: string): string {
  const otherKind = kind === 'skills' ? 'domains' : 'skills';
  if (oasfClasses(otherKind).has(written)) return `; it belongs under \`${otherKind}\``;
  const meant = likelyClass(kind, written.trim().toLowerCase().replace(/[ -]/g, '_'));
  return meant ? `; did you mean "${meant}"?` : '';
}

/**
 * Finds the class that was probably meant. People write an id, only the last part of a name, or the right last part
 * under the wrong parent, and may misspell it too.
 */
function likelyClass(kind: OasfKind, written: string): string | undefined {
  const classes = [...oasfClasses(kind).values()];
  const byId = classes.find(({ id }) => String(id) === written);
  const names = classes.map(({ name }) => name);
  const lastPart = nearest(baseName(written), names.map(baseName));
  const candidates = names.filter((name) => baseName(name) === lastPart);
  return byId?.name ?? nearest(written, candidates) ?? candidates[0] ?? nearest(written, names);
}
