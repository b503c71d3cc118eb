import { isAbsolute, relative } from 'node:path';
import { kindOf } from '../host/files.js';
import type { VerifyOptions, VerifyResult } from '../release/verify/verify.js';
import { redactor } from '../scrub/redactor.js';

/**
 * The arguments that make `approve` read a target exactly as this review did. They include an archive's sha256, so that
 * a command copied from the page cannot approve anything but the bytes that the page shows.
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

/**
 * Makes a path relative, because the page may be shared and an absolute path would reveal the reviewer's home folder.
 */
function shownPath(given: string): string {
  const path = isAbsolute(given) ? relative('.', given) || '.' : given;
  return redactor().maskSecrets(path.startsWith('-') ? `./${path}` : path);
}
