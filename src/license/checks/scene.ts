import type { Subject } from '../../core/subject.js';
import type { Part, Parts } from '../parts.js';
import type { Policies } from '../policy.js';

/** What every check of a part may look at. */
export interface Scene {
  subject: Subject;
  parts: Parts;
  policies: Policies;
}

/** Where a finding about a part's licence points: at its text, else at the file that declares it from within. */
export function placeOf(part: Part): string {
  return part.evidence[0]?.path ?? part.claims.find(({ by }) => by !== 'record')?.path ?? part.path;
}
