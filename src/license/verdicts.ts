import type { Finding } from '../model/finding.js';
import { indexBy } from '../model/groups.js';
import { folderOf } from '../model/paths.js';
import type { Component, Verdict } from './component.js';

const RANK: Readonly<Record<Verdict, number>> = { ok: 0, warning: 1, error: 2 };

/** Gives each component the worst severity among the findings on its licence files or within it. */
export function withVerdicts(components: readonly Component[], findings: readonly Finding[]): Component[] {
  const judged = components.map((component): Component => ({ ...component, verdict: 'ok' }));
  const owners = indexBy(judged, ({ path, licenseFiles }) => new Set([path, ...licenseFiles]));
  const ownersOf = (path: string): Component[] =>
    owners.get(path || '.') ?? (path === '' ? [] : ownersOf(folderOf(path)));
  for (const { path, severity } of findings) {
    if (severity === 'note') continue;
    for (const owner of ownersOf(path)) if (RANK[severity] > RANK[owner.verdict]) owner.verdict = severity;
  }
  return judged;
}
