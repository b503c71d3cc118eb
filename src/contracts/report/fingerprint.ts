import { sha256 } from '../../core/bytes.js';
import { complete, filledText, type Problem, problemsIn } from '../../core/shape.js';
import { category } from './fields.js';
import { agentName } from './formats.js';

/** What identifies a warning in an agent's report: its category and message, and the name of the agent. */
export interface FingerprintParts {
  category: string;
  agent: string;
  message: string;
}

export function fingerprintProblems(parts: object): Problem[] {
  return problemsIn({ ...parts }, complete({ category, agent: agentName, message: filledText }));
}

/** Hashes a warning so that it can be recognised in later reports, whatever the case and punctuation of its message. */
export function fingerprintOf(parts: FingerprintParts): string {
  return sha256(`${parts.category}:${parts.agent}:${slugOf(parts.message)}`);
}

// Of Latin text, only a-z and 0-9 are kept. Letters of other scripts are kept too, because otherwise all messages in
// Russian or Chinese would have the same fingerprint.
const WORD = /(?:[a-z0-9]|[^\p{sc=Latin}\p{sc=Common}\p{sc=Inherited}\p{P}\p{S}\p{Z}\p{C}])+/gu;

function slugOf(message: string): string {
  return (message.normalize('NFC').toLowerCase().match(WORD) ?? []).join('-');
}
