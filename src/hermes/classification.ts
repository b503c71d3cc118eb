import { finding, type RawFinding } from '../model/finding.js';
import { baseName } from '../model/paths.js';
import type { Declarations } from '../model/record.js';
import { nearest } from '../model/suggest.js';
import { OASF_VERSION, type OasfKind, oasfClasses } from './oasf.js';

const LEAVES_SHOWN = 6;

export function checkClassification(classification: Declarations['classification'], path: string): RawFinding[] {
  return (['skills', 'domains'] as const).flatMap((kind) =>
    (classification?.[kind] ?? []).flatMap((name) => checkClass(kind, name, path)),
  );
}

function checkClass(kind: OasfKind, name: string, path: string): RawFinding[] {
  const known = oasfClasses(kind).get(name);
  if (known?.leaf) return [];
  if (!known) {
    const message = `"${name}" is not among the ${kind} of OASF ${OASF_VERSION}${advice(kind, name)}`;
    return [finding('classification/unknown', path, { message })];
  }
  const leaves = [...oasfClasses(kind).values()].filter((other) => other.leaf && other.name.startsWith(`${name}/`));
  const shown = leaves.slice(0, LEAVES_SHOWN).map((leaf) => leaf.name);
  const hint = [`Choose one of its ${leaves.length} leaves, such as:`, ...shown].join('\n');
  return [finding('classification/not-a-leaf', path, { message: `"${name}" has narrower classes below it`, hint })];
}

function advice(kind: OasfKind, typed: string): string {
  const otherKind = kind === 'skills' ? 'domains' : 'skills';
  if (oasfClasses(otherKind).has(typed)) return `; it belongs under \`${otherKind}\``;
  const meant = likelyClass(kind, typed.trim().toLowerCase().replace(/[ -]/g, '_'));
  return meant ? `; did you mean "${meant}"?` : '';
}

/** People give an id, the last part alone, the right leaf under the wrong parent, or a slip of any of these. */
function likelyClass(kind: OasfKind, typed: string): string | undefined {
  const classes = [...oasfClasses(kind).values()];
  const byId = classes.find(({ id }) => String(id) === typed);
  const names = classes.map(({ name }) => name);
  const lastPart = nearest(baseName(typed), names.map(baseName));
  const candidates = names.filter((name) => baseName(name) === lastPart);
  return byId?.name ?? nearest(typed, candidates) ?? candidates[0] ?? nearest(typed, names);
}
