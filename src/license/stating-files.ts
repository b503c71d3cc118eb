import { baseName, folderOf } from '../core/paths.js';
import type { PackFile } from '../core/tree.js';
import { type Claim, grantsNothing, isPermissiveClaim, keyClaim } from './claims.js';
import { idsOf, names } from './expression.js';
import {
  annotatedFolder,
  isInLicensesFolder,
  isLicenseName,
  isNoticeName,
  isOthersNoticeName,
  isTermsName,
  mayBeLicenseName,
  mayBeTermsName,
  SIDECAR,
} from './file-names.js';
import { readHeader } from './headers.js';
import { identifyLicense } from './identify.js';
import { holdsLicense } from './license-files.js';
import { licensedFolder } from './parts.js';

/** The manifests whose `license` key applies to their whole folder. */
const PACKAGE_MANIFEST = /(?:^|\/)(?:package\.json|\.\w+-plugin\/plugin\.json|pyproject\.toml|Cargo\.toml)$/;

/** A README or a page of credits describes its folder. So does a translation, such as README.zh-CN.md. */
const ABOUT_ITS_FOLDER =
  /^(?:readme|credits|attributions?|acknowledge?ments|disclaimer|(?:third|3rd)[-_]?party)(?:(?:[._-][\w-]+)?\.(?:mdx?|markdown|txt|rst|adoc))?$/i;

/** Whether the files in a folder of this name state the terms of its parent folder. */
export function isStatingFolder(name: string): boolean {
  return /^(?:\.reuse|LICENSES|\.\w+-plugin)$/.test(name);
}

/**
 * The folder or file whose terms this file may state, judging by its path. A build uses this to ship such files with
 * the content that they apply to. Undefined if the file cannot state another's terms.
 */
export function pathCoveredBy(path: string): string | undefined {
  if (path.endsWith(SIDECAR)) return path.slice(0, -SIDECAR.length);
  if (PACKAGE_MANIFEST.test(path)) return path.replace(PACKAGE_MANIFEST, '');
  if (isInLicensesFolder(path)) return licensedFolder(path);
  const name = baseName(path);
  const isNamedSo =
    ABOUT_ITS_FOLDER.test(name) ||
    [isLicenseName, mayBeLicenseName, mayBeTermsName, isNoticeName, isOthersNoticeName].some((test) => test(name));
  return annotatedFolder(path) ?? (isNamedSo ? folderOf(path) : undefined);
}

/**
 * Whether a file that may state terms really does. A README or a package's manifest counts only if it requires more
 * than the declared licence does.
 */
export function statesTerms(file: PackFile, declared: string): boolean {
  const { path } = file;
  if (PACKAGE_MANIFEST.test(path)) {
    const claim = keyClaim(file);
    // Authors mark their own project UNLICENSED to keep it off npm.
    return claim !== undefined && !grantsNothing(claim.typed) && asksForMore(claim, declared);
  }
  const isPlain = path.endsWith(SIDECAR) || annotatedFolder(path) !== undefined;
  if (isPlain || [isTermsName, isNoticeName, isOthersNoticeName].some((test) => test(baseName(path)))) return true;
  if (holdsLicense(file, identifyLicense)) return true;
  const { claim, restrictions = [] } = readHeader(file) ?? {};
  return restrictions.length > 0 || (claim?.expression !== undefined && asksForMore(claim, declared));
}

function asksForMore(claim: Claim, declared: string): boolean {
  if (isPermissiveClaim(claim)) return false;
  return claim.expression === undefined || !idsOf(claim.expression).every((id) => names(declared, id));
}
