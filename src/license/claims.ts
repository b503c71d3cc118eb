import { attempt } from '../core/errors.js';
import { intendedFrontMatter, readFrontMatter } from '../core/front-matter.js';
import { memoized } from '../core/memoized.js';
import { baseName, folderOf } from '../core/paths.js';
import { MANIFEST_PATH } from '../core/record.js';
import { asUtf8, decodeText, textOf } from '../core/text.js';
import type { PackFile } from '../core/tree.js';
import { isMapping, readYaml } from '../core/yaml.js';
import { idsOf, normalizeLicense } from './expression.js';
import { licensesNamed } from './mentions.js';
import { type Restriction, restrictionsIn } from './restrictions.js';
import { isPermissive, traitsOf } from './traits.js';

/** A statement, outside any licence file, of what the licence of a folder or file is. */
export interface Claim {
  by: 'record' | 'skill' | 'distribution' | 'package' | 'header' | 'annotation' | 'data';
  /** The folder or file whose licence is stated. */
  about: string;
  /** The file that makes the statement. */
  path: string;
  line: number | null;
  typed: string;
  /** The claim as an SPDX expression. Undefined if the typed words do not identify a licence. */
  expression: string | undefined;
  copyright?: string | undefined;
  /** The `author` of a package.json. */
  author?: string | undefined;
  /**
   * The words may not be terms at all. They may be the author's mark on a private package, or describe someone else's
   * work.
   */
  isDoubtful?: boolean;
}

export function claim(by: Claim['by'], about: string, path: string, typed: string, line: number | null = null): Claim {
  return { by, about, path, line, typed, expression: normalizeLicense(typed) };
}

/** Whether the claim covers a single file, and not a whole folder. */
export function isAboutFile({ by }: Claim): boolean {
  return by === 'header' || by === 'annotation' || by === 'data';
}

/** Whether the claim names only permissive licences, which require no more than credit. */
export function isPermissiveClaim({ expression }: Claim): boolean {
  return expression !== undefined && idsOf(expression).every(isPermissive);
}

/** A `license` key, which people fill with an id, a title, an address or a sentence. */
function fieldClaim(by: Claim['by'], { path, bytes }: PackFile, typed: string): Claim {
  const head = bytes.toString('latin1', 0, 4096);
  const at = head.search(/^ *licen[cs]es?:/im);
  const line = at === -1 ? null : head.slice(0, at).split('\n').length;
  return { by, about: folderOf(path), path, line, typed, expression: expressionOf(typed) };
}

function expressionOf(typed: string): string | undefined {
  return normalizeLicense(typed) ?? licenseMeant(typed);
}

const LICENSE_KEY = /^licen[cs]es?$/i;

/** The text of a mapping's `license` key, in any spelling. The value may be a string, a list or a mapping. */
function licenseField(mapping: unknown): string | undefined {
  if (!isMapping(mapping)) return undefined;
  const value = mapping[Object.keys(mapping).find((key) => LICENSE_KEY.test(key)) ?? 'license'];
  if (typeof value !== 'object') return typeof value === 'string' ? value : undefined;
  const items = [value].flat().flatMap((item) => (isMapping(item) ? Object.values(item) : item));
  const words = items.filter((item) => typeof item === 'string');
  return words.length === 0 ? undefined : words.join(Array.isArray(value) ? ' AND ' : ', ');
}

/**
 * The claims in a SKILL.md's front matter, at the top level and under `metadata`. Invalid front matter is searched too.
 */
export function skillClaims(file: PackFile, frontMatter: Record<string, unknown> | undefined): Claim[] {
  const fields = frontMatter
    ? [licenseField(frontMatter), licenseField(frontMatter.metadata)]
    : [yamlLicense(textOf(intendedFrontMatter(asUtf8(file.bytes))))];
  return [...new Set(fields)].flatMap((field) => (field === undefined ? [] : fieldClaim('skill', file, field)));
}

/** Like `skillClaims`, for a SKILL.md whose front matter has not been parsed yet. */
export function unparsedSkillClaims(file: PackFile): Claim[] {
  return skillClaims(file, readFrontMatter(decodeText(file.bytes), { lastKeyWins: true }).data);
}

/** Matches a short field such as "Acme Proprietary", where the word "proprietary" can only mean the licence. */
const SHORT_PROPRIETARY = /^(?!no[nt]\b)(?:[\w.]+ ){0,3}proprietary(?: licen[cs]e)?(?:\W*$|\. )/i;

/** The bans on redistribution or commercial use in a claim's own words. */
export function forbiddenByClaim({ typed }: Claim): Restriction[] {
  const isClosed = grantsNothing(typed) || SHORT_PROPRIETARY.test(typed);
  return isClosed ? [{ code: 'license/no-redistribution', offset: 0 }] : restrictionsIn(typed);
}

/** Whether a field grants no rights. npm uses "UNLICENSED" for that (see "license" in `npm help package.json`). */
export function grantsNothing(typed: string): boolean {
  return /^\W*(?:all rights reserved|unlicensed)\W*$/i.test(typed);
}

function isSpecific(found: Claim): boolean {
  return found.expression !== undefined || forbiddenByClaim(found).length > 0;
}

/** The one licence that a free-text field names. Undefined if it names several, or adds a ban of its own. */
const licenseMeant = memoized((field) => {
  if (field.length > 400) return undefined;
  // "MIT. See LICENSE.txt" and "Apache-2.0 (see LICENSE)" name a licence before they point at a file.
  const opening = field.replace(/[.,;]? [(-]? ?(?:see|complete terms|full terms|LICENSE\S* has)\b.*$/i, '');
  const [named = normalizeLicense(opening), ...others] = normalizeLicense(opening) ? [] : licensesNamed(field);
  const isUnexplained = ({ code }: Restriction): boolean =>
    code !== 'license/non-commercial' || !traitsOf(named ?? '').nonCommercial;
  return others.length > 0 || restrictionsIn(field).some(isUnexplained) ? undefined : named;
});

const DATA_FILE = /\.(?:(?:geo)?json(?:ld)?|(ya?ml|cff)|(toml))$/i;

/** What a package's manifest or a data file says of its licence. */
export function keyClaim({ path, bytes, executable }: PackFile): Claim | undefined {
  if (!DATA_FILE.test(path)) return undefined;
  const file = { path, executable, bytes: asUtf8(bytes) };
  if (!(file.bytes.includes('icen') || file.bytes.includes('ICEN'))) return undefined;
  if (PACKAGE_FILE.test(path)) return packageClaim(file);
  if (PROJECT_FILE.test(path))
    return manifestClaim(folderOf(path), path, TOML_LICENSE.exec(textOf(file.bytes))?.[1] ?? '');
  return baseName(path) === 'distribution.yaml' ? distributionClaim(file) : dataClaim(file);
}

function distributionClaim(file: PackFile): Claim | undefined {
  const text = textOf(file.bytes);
  const field = licenseField(readYaml(text, { lastKeyWins: true }).value) ?? yamlLicense(text);
  return field ? fieldClaim('distribution', file, field) : undefined;
}

const PROJECT_FILE = /(?:^|\/)(?:pyproject|Cargo)\.toml$/;
const TOML_LICENSE =
  /^[ \t]*(?:license(?:\.text)? *= *(?:\{ *text *= *)?|\[project\.license\]\s+text *= *)["']([^"'\n]{1,200})/m;

function manifestClaim(about: string, path: string, typed: string): Claim | undefined {
  const found = { ...claim('package', about, path, typed), expression: expressionOf(typed) };
  return isSpecific(found) ? found : undefined;
}

const LARGEST_PACKAGE_FILE = 1024 * 1024;
const PACKAGE_FILE = /(?:^|\/)(?:package|\.[\w]+-plugin\/plugin)\.json$/;

/** Reads the claim in npm's package.json, or in the plugin.json of an agent's plugin. */
function packageClaim({ path, bytes }: PackFile): Claim | undefined {
  if (bytes.length > LARGEST_PACKAGE_FILE) return undefined;
  const manifest = jsonOf(textOf(bytes));
  if (!isMapping(manifest)) return undefined;
  const { license, licenses, licence, author } = manifest;
  const typed = [license ?? licenses ?? licence]
    .flat()
    .map((entry) => (isMapping(entry) ? entry.type : entry))
    .filter((entry) => typeof entry === 'string')
    .join(' OR ');
  const found = manifestClaim(path.replace(PACKAGE_FILE, ''), path, typed);
  const name = isMapping(author) ? author.name : author;
  return found && { ...found, author: typeof name === 'string' ? name.replace(/[<(].*/, '') : '' };
}

const READ_ELSEWHERE = /(?:^|\/)(?:pack\.yaml|package-lock\.json)$/;
const YAML_LICENSE = /^["']?licen[cs]es?["']?:.*(?:\r?\n(?!---)[ -].*){0,20}/im;

/**
 * Reads the top-level `license` of a data file, unless it is permissive. A `license` key deeper in the file describes
 * something else, such as an item of a list.
 */
function dataClaim(file: PackFile): Claim | undefined {
  const { path, bytes } = file;
  const [, isYaml, isToml] = DATA_FILE.exec(path) ?? [];
  if (path === MANIFEST_PATH || READ_ELSEWHERE.test(path)) return undefined;
  const text = textOf(bytes);
  const typed = isToml
    ? TOML_LICENSE.exec(text.split(/^\[/m, 1).join())?.[1]
    : isYaml
      ? yamlLicense(text)
      : jsonLicense(text);
  const found: Claim | undefined = typed ? { ...fieldClaim('data', file, typed), about: path } : undefined;
  return found && isSpecific(found) && !isPermissiveClaim(found) ? found : undefined;
}

/** Parses only the `license` key. That is quicker, and it works in an invalid file or one with several documents. */
function yamlLicense(text: string): string | undefined {
  const entry = YAML_LICENSE.exec(text)?.[0];
  if (entry === undefined) return undefined;
  const { value, fault } = readYaml(entry);
  return fault ? /:[ \t]*(\S.*)/.exec(entry)?.[1] : licenseField(value);
}

/** Most data that has the word has no such key, and need not be parsed. An escape could hide a letter of the key. */
function jsonLicense(text: string): string | undefined {
  return /licen[cs]es?"\s*[:/]/i.test(text) || /\\u00[4-7]/.test(text) ? licenseField(jsonOf(text)) : undefined;
}

/** Parses JSON, allowing the comments and trailing commas that hand-edited files often have. */
function jsonOf(text: string): unknown {
  return (
    attempt(() => JSON.parse(text)) ??
    attempt(() => JSON.parse(text.replace(/^[ \t]*\/\/.*/gm, '').replace(/,(?=\s*[}\]])/g, '')))
  );
}
