import { sha256 } from '../../core/bytes.js';
import { complete, filledText, type Problem, problemsIn } from '../../core/shape.js';
import { category } from './fields.js';
import { agentName } from './formats.js';

export interface FingerprintParts {
  category: string;
  agent: string;
  message: string;
}

export function fingerprintProblems(parts: object): Problem[] {
  return problemsIn({ ...parts }, complete({ category, agent: agentName, message: filledText }));
}

/** The same problem gets the same fingerprint in every report, however its message is punctuated. */
export function fingerprintOf(parts: FingerprintParts): string {
  return sha256(`${parts.category}:${parts.agent}:${slugOf(parts.message)}`);
}

// Latin text keeps a-z and 0-9 alone. Other scripts keep their letters, or all their messages would be one.
const WORD = /(?:[a-z0-9]|[^\p{sc=Latin}\p{sc=Common}\p{sc=Inherited}\p{P}\p{S}\p{Z}\p{C}])+/gu;

function slugOf(message: string): string {
  return (message.normalize('NFC').toLowerCase().match(WORD) ?? []).join('-');
}
