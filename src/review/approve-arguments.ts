import { isAbsolute, relative } from 'node:path';
import { kindOf } from '../host/files.js';
import type { VerifyOptions, VerifyResult } from '../release/verify/verify.js';
import { redactor } from '../scrub/redactor.js';

/**
 * The arguments with which `approve` reads a target just as this review did. An archive is pinned, so that a line copied
 * from the page cannot approve other bytes than the page shows.
 */
export function approveArguments(target: string, options: VerifyOptions, { archive }: VerifyResult): string[] {
  const { reviews, changeNote, signers, source, policy, privateFile, upstream, foreign } = options;
  const files = { reviews, 'change-note': changeNote, signers, source, policy, private: privateFile };
  const sha256 = options.sha256 ?? (kindOf(target) === 'file' ? archive.sha256 : undefined);
  return [
    shownPath(target),
    ...Object.entries(files).flatMap(([flag, path]) => (path === undefined ? [] : [`--${flag}`, shownPath(path)])),
    ...(sha256 === undefined ? [] : ['--sha256', sha256]),
    ...(upstream ? ['--upstream'] : []),
    ...(foreign ? ['--foreign'] : []),
  ];
}

/** The page may be passed on, and an absolute path would name the reviewer's home folder. */
function shownPath(typed: string): string {
  const path = isAbsolute(typed) ? relative('.', typed) || '.' : typed;
  return redactor().maskSecrets(path.startsWith('-') ? `./${path}` : path);
}
