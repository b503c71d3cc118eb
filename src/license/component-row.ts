import type { Basis, Component } from './component.js';
import { conjunction, idsOf, names } from './expression.js';
import { declarationOf, type Part, type Parts } from './parts.js';
import { obligationsOf } from './traits.js';

/** The texts decide. A declaration stands in only where there is none, and says how several texts combine. */
export function licenseOf(part: Part): string | null {
  const declared = declarationOf(part);
  if (part.evidence.length === 0) return declared ?? null;
  const found = part.evidence.flatMap(({ reading }) => reading.license ?? []);
  if (found.length < part.evidence.length) return null;
  const all = conjunction(
    found.flatMap((expression) => (expression.includes(' OR ') ? expression : idsOf(expression))),
  );
  if (declared === undefined || !idsOf(declared).every((id) => names(all, id))) return all;
  return conjunction([declared, ...idsOf(all).filter((id) => !names(declared, id))]);
}

export function copyrightOf(part: Part): string | null {
  const stated = new Set(part.evidence.flatMap(({ reading }) => reading.copyright ?? []));
  return [...stated].join('; ') || (part.record?.copyright ?? part.copyright ?? null);
}

const WORST_FIRST: readonly Basis[] = ['unknown text', 'altered text', 'text', 'notice'];

export function componentRow(part: Part, parts: Parts): Component {
  const readings = part.evidence.map(({ reading }) => reading);
  const license = licenseOf(part);
  const declared = declarationOf(part) ?? null;
  const record = parts.recordOver(part.path);
  return {
    path: part.path || '.',
    kind: part.kind,
    license,
    declared,
    basis:
      WORST_FIRST.find((basis) => readings.some((reading) => reading.basis === basis)) ??
      (declared ? 'declaration' : 'none'),
    resembles: readings.find(({ resembles }) => resembles)?.resembles ?? null,
    licenseFiles: part.evidence.map(({ path }) => path),
    added: readings.flatMap(({ added }) => added),
    removed: readings.flatMap(({ removed }) => removed),
    copyright: copyrightOf(part),
    source: record?.source ?? null,
    sourceType: record?.type ?? null,
    ref: record?.ref ?? null,
    pin: record?.pin ?? null,
    modified: record ? record.modified !== undefined : null,
    obligations: [...new Set(idsOf(license ?? '').flatMap(obligationsOf))],
    verdict: 'ok',
  };
}
