import { finding, type RawFinding } from '../../core/finding.js';
import { textOf } from '../../core/text.js';
import type { PackFile } from '../../core/tree.js';
import type { Scanner } from '../../scrub/scanner.js';
import { type FixRules, fixFile } from '../fix/fix-file.js';
import { createPlaceholders, type Placeholders } from '../fix/placeholders.js';
import { createRewriter, type Rewriter } from '../fix/rewrites.js';
import { editedUnits } from '../sync/entries.js';
import { type SyncState, shortDigest } from '../sync/state.js';

export interface CopiedFiles {
  copies: PackFile[];
  findings: RawFinding[];
}

const REPLACED = {
  severity: 'warning',
  message: 'a credential of the profile was here, and the copy has a placeholder',
  hint: 'Change the file to read the value from an environment variable, both in the pack and in the profile.',
} as const;
const WITHHELD = {
  severity: 'warning',
  message: 'the file holds a credential of the profile that cannot be replaced, so it was not copied',
  hint: 'If the agent needs the file, take the credential out of it and run `pack sync`.',
} as const;

/**
 * Copies files unchanged, except that the profile's credentials are replaced with placeholders. A file is not copied if
 * a credential in it cannot be replaced. Each file is recorded in `state` for later syncs.
 */
export function copyFiles(
  sources: readonly PackFile[],
  scanner: Scanner,
  credentials: readonly string[],
  state: SyncState,
): CopiedFiles {
  const copied: CopiedFiles = { copies: [], findings: [] };
  const placeholders = createPlaceholders(sources.map(({ bytes }) => textOf(bytes)));
  for (const source of sources) {
    const found = credentialFindings(source, scanner);
    const copy = found.length === 0 ? source : cleaned(source, scanner, credentials, placeholders);
    for (const { code, path, line, column } of found)
      copied.findings.push(finding(code, path, { line, column, ...(copy ? REPLACED : WITHHELD) }));
    if (copy) copied.copies.push(copy);
    for (const [theirs, ours] of editedUnits(source, copy ?? source))
      state.set(theirs.path, { profile: shortDigest(theirs.bytes), pack: shortDigest(copy && ours.bytes) });
  }
  return copied;
}

function cleaned(
  source: PackFile,
  scanner: Scanner,
  credentials: readonly string[],
  placeholders: Placeholders,
): PackFile | undefined {
  const copy = withoutCredentials(
    source,
    { ...rewritesOnly(source.path, scanner, createRewriter({})), placeholders },
    credentials,
  );
  return credentialFindings(copy, scanner).length === 0 ? copy : undefined;
}

function credentialFindings(file: PackFile, scanner: Scanner): RawFinding[] {
  return scanner.scanFile(file).findings.filter(({ code }) => code === 'secret/known-credential');
}

/** Rules that apply the private list's rewrites and insert no placeholders. */
export function rewritesOnly(path: string, scanner: Scanner, rewriter: Rewriter): FixRules {
  return { rewriter, findSpans: (text) => scanner.findSpans(text, path), replaces: () => false };
}

/**
 * Replaces the profile's credentials in a file. This has to happen during the copy: the pack has no .env, so a scrub on
 * another machine could not recognise these values.
 */
export function withoutCredentials(file: PackFile, rules: FixRules, credentials: readonly string[]): PackFile {
  const replaces: FixRules['replaces'] = ({ code }, value) =>
    code === 'secret/known-credential' || credentials.some((credential) => value.includes(credential));
  return { ...file, bytes: fixFile(file.path, file.bytes, { ...rules, replaces }).bytes };
}
