import type { RawFinding } from '../../core/finding.js';
import type { PackFile } from '../../core/tree.js';
import type { Scanner } from '../../scrub/scanner.js';
import { type FixRules, fixFile } from '../fix/fix-file.js';
import type { Rewriter } from '../fix/rewrites.js';

export function credentialFindings(file: PackFile, scanner: Scanner): RawFinding[] {
  return scanner.scanFile(file).findings.filter(({ code }) => code === 'secret/known-credential');
}

export function rewritesOnly(path: string, scanner: Scanner, rewriter: Rewriter): FixRules {
  return { rewriter, findSpans: (text) => scanner.findSpans(text, path), replaces: () => false };
}

/** The copy has no .env, so no later scrub could know these values: they must not reach it. */
export function withoutCredentials(file: PackFile, rules: FixRules, credentials: readonly string[]): PackFile {
  const replaces: FixRules['replaces'] = ({ code }, value) =>
    code === 'secret/known-credential' || credentials.some((credential) => value.includes(credential));
  return { ...file, bytes: fixFile(file.path, file.bytes, { ...rules, replaces }).bytes };
}
