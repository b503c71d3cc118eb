import { join } from 'node:path';
import { finding } from '../../core/finding.js';
import type { Recipe } from '../../core/recipe.js';
import type { SchemaFault } from '../../core/schema.js';
import { SOUL_FILE } from '../../core/skills.js';
import { isMapping, readYaml, type YamlDocument } from '../../core/yaml.js';
import { kindOf, listFolder, readIfPresent, readText } from '../../host/files.js';
import { normalizeLicense } from '../../license/expression.js';
import { readTerms } from '../../vendor/terms.js';
import { DISTRIBUTION_PATH } from '../assemble/distribution.js';
import { isPlumbing } from '../git/plumbing.js';
import { inLayout, LEGAL_FILE } from '../layout.js';
import { recipeFrom } from './recipe.js';
import type { Settings } from './settings.js';

/** The key in distribution.yaml for each key of pack.yaml that is named differently. */
const DISTRIBUTION_KEYS: Readonly<Record<string, string>> = {
  authors: 'author',
  hermes: 'hermes_requires',
  env: 'env_requires',
  include: 'distribution_owned',
};

/**
 * Derives a recipe, which is what a pack.yaml would say, from a Hermes distribution that has none. Faults are reported
 * at their lines in distribution.yaml.
 */
export function loadDistribution(root: string): Settings<Recipe> {
  const yaml = distributionYaml(root);
  if (yaml.fault) {
    const detail = { ...yaml.fault, message: `not valid YAML: ${yaml.fault.reason}` };
    return { findings: [finding('source/invalid-recipe', DISTRIBUTION_PATH, detail)] };
  }
  const keys = distributionKeys(root);
  const lineOf: Recipe['lineOf'] = ([key = '']) => yaml.lineOf([DISTRIBUTION_KEYS[key] ?? key]) ?? 1;
  // The recipe is written with one key per line, so that the line of a fault identifies its key.
  const text = Object.entries(keys).map(([key, value]) => `${key}: ${JSON.stringify(value ?? '')}\n`);
  const { value, findings } = recipeFrom(DISTRIBUTION_PATH, Buffer.from(text.join('')), hintFor);
  const placed = findings.map((found) => {
    const key = Object.keys(keys)[(found.line ?? 1) - 1] ?? '';
    return { ...found, column: null, line: lineOf([key]) };
  });
  return { value: value && { ...value, lineOf }, findings: placed };
}

function hintFor({ keys, missingKey }: SchemaFault): string {
  return (keys[0] ?? missingKey) === 'license'
    ? 'Give an SPDX id there, such as `license: MIT`, or add a LICENSE file.'
    : 'Correct it there, or write a pack.yaml with `pack init <folder>`.';
}

function distributionYaml(root: string): YamlDocument {
  return readYaml(readText(join(root, DISTRIBUTION_PATH)), { allText: true, lastKeyWins: true });
}

/** The keys of the equivalent pack.yaml. */
export function distributionKeys(root: string): Record<string, unknown> {
  const { value } = distributionYaml(root);
  const own = isMapping(value) ? value : {};
  const name = textIn(own.name)?.toLowerCase();
  const declared = textIn(own.license);
  const terms = rootTerms(root, declared && normalizeLicense(declared));
  const author = [own.author].flat().flatMap((each) => textIn(isMapping(each) ? each.name : each) ?? []);
  return {
    name,
    // 0.1.0 is Hermes's own default (hermes_cli/profile_distribution.py).
    version: textIn(own.version)?.replace(/^v(?=\d)/, '') ?? '0.1.0',
    description: textIn(own.description) ?? `The ${name} agent.`,
    license: declared && normalizeLicense(declared) ? declared : (terms.license ?? declared),
    authors: [author, terms.holders].find((names) => names.length > 0) ?? [`The ${name} authors`],
    hermes: textIn(own.hermes_requires),
    env: Array.isArray(own.env_requires) ? own.env_requires.map(variableOf) : undefined,
    repository: true,
    include: includesOf(root, own.distribution_owned),
  };
}

const YEARS = /^(?:\d{4}(?: ?[-–] ?(?:\d{2,4}|present))?[, ]*)+/i;

/** The licence and the copyright holders, according to the licence files at a folder's root. */
export function rootTerms(root: string, declared?: string): { license: string | undefined; holders: string[] } {
  const files = listFolder(root).flatMap((name) => {
    const bytes = LEGAL_FILE.test(name) ? readIfPresent(join(root, name)) : undefined;
    return bytes ? [[name, bytes] as const] : [];
  });
  const { license, copyright } = readTerms(new Map(files), declared);
  return { license, holders: holdersIn(copyright) };
}

export function holdersIn(copyright: string | undefined): string[] {
  return [...new Set(copyright?.split('; ').map((line) => line.replace(YEARS, '')))].filter(Boolean);
}

function textIn(value: unknown): string | undefined {
  const text = typeof value === 'string' ? value.replace(/\s+/g, ' ').trim() : '';
  return ['', '~', 'null'].includes(text) ? undefined : text;
}

function variableOf(entry: unknown): unknown {
  if (!isMapping(entry)) return entry;
  const required = textIn(entry.required) && !/^(?:false|no|off)$/i.test(String(entry.required));
  return { name: entry.name, description: textIn(entry.description), required, default: textIn(entry.default) };
}

/** The `include` globs that a distribution implies, and that `init` copies into its pack.yaml. */
export function impliedIncludes(root: string): string[] {
  if (kindOf(join(root, DISTRIBUTION_PATH)) !== 'file') return [];
  const { value } = distributionYaml(root);
  return includesOf(root, isMapping(value) ? value.distribution_owned : undefined);
}

/**
 * The `include` globs for a distribution. Later Hermes releases copy only what `distribution_owned` lists, so that list
 * is followed. The standard layout always ships, and so do the root files that it mentions.
 */
function includesOf(root: string, owned: unknown): string[] {
  const listed = [owned].flat().flatMap((path) => textIn(path)?.replace(/^\.?\/|\/$/g, '') ?? []);
  if (listed.length === 0) return ['**'];
  const ships = (path: string): boolean => kindOf(join(root, path)) !== 'missing' && !isPlumbing(path);
  return [...new Set([...listed, ...namedAtRoot(root)])]
    .filter((path) => !inLayout(path) && ships(path))
    .map((path) => path.replace(/[*?[\]{}()!+@]/g, '[$&]'));
}

/**
 * The root entries that the SOUL, config, cron jobs or README mention. For the README only files count, because it also
 * mentions folders that only developers need.
 */
function namedAtRoot(root: string): string[] {
  const wordsIn = (...paths: string[]): Set<string> =>
    new Set(
      paths.flatMap(
        (path) =>
          readIfPresent(join(root, path))
            ?.toString()
            .match(/[\w.-]*\w\/?/g) ?? [],
      ),
    );
  const [byAgent, byReadme] = [wordsIn(SOUL_FILE, 'config.yaml', 'cron/jobs.json'), wordsIn('README.md')];
  return listFolder(root).filter((name) =>
    kindOf(join(root, name)) === 'folder' ? byAgent.has(`${name}/`) : byAgent.has(name) || byReadme.has(name),
  );
}
