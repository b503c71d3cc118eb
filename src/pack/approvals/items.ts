import { sha256 } from '../../core/bytes.js';
import { areaOf, CATALOGUE, digestOf as digestOfValue, type RawFinding } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { memoized } from '../../core/memoized.js';
import { lineage } from '../../core/paths.js';
import { discoverSkills } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { plural } from '../../core/text.js';
import { isMapping, readYaml } from '../../core/yaml.js';
import { type Fact, textDigest } from '../../hermes/behaviour/fact.js';
import { SETTINGS_PATHS } from '../../hermes/settings-paths.js';
import { type Component, licenseLabel } from '../../license/component.js';
import { ownLicense } from '../assemble/license-file.js';
import { type ItemKind, type Place, ruleFamily } from './decision.js';
import { authoredLicense } from './generated-text.js';
import type { Part } from './part.js';
import { partsOf } from './parts.js';

/** One thing for a reviewer to decide: a part of the pack, a licence or a finding. */
export interface Item {
  kind: ItemKind;
  /** A finding's code, a licence, or the name of a part. */
  name: string;
  path: string;
  line: number | null;
  column?: number | null;
  description: string;
  /** A decision counts for as long as this stays the same. It never depends on the wording of a message. */
  content: string;
  part?: Part;
  component?: Component;
  finding?: RawFinding;
}

/** The results of the checks, from which the items to decide are made. */
export interface Reviewable {
  findings: readonly RawFinding[];
  components: readonly Component[];
  facts: readonly Fact[];
  /** The files and settings need decisions too. A review of licences alone leaves them out. */
  withContent?: boolean;
}

/** The name and version that decisions are recorded under. A folder such as `meals-1.2.0` is split into the two. */
export function identityOf({ record, tree, name }: Subject): { name: string; version: string | undefined } {
  if (record) return record;
  const { value } = readYaml(tree.text(SETTINGS_PATHS.distribution) ?? '', { lastKeyWins: true });
  const declared = isMapping(value) ? value : {};
  const [, stem = name, version] = /^(.*?)-v?(\d+\.\d[\w.+-]*)$/.exec(name) ?? [];
  return {
    name: typeof declared.name === 'string' ? declared.name : stem,
    version: typeof declared.version === 'string' ? declared.version : version,
  };
}

/**
 * Whether the archive is damaged or fails its pin. Its bytes are then not the intended ones, so nothing can be
 * approved.
 */
export function isDamage({ code, severity }: RawFinding): boolean {
  return severity === 'error' && (CATALOGUE[code].area === 'archive' || CATALOGUE[code].pin === true);
}

function isDecidable({ code, severity }: RawFinding): boolean {
  const { area, reading, pin } = CATALOGUE[code];
  return severity !== 'note' && area !== 'archive' && area !== 'source' && !reading && !pin;
}

/** Lists everything that needs a decision: the parts of the pack, then its licences, then its findings. */
export function itemsOf(subject: Subject, { findings, components, withContent }: Reviewable): Item[] {
  const places = placesIn(subject);
  const values = new Set(findings.flatMap(({ digest, repeatOf }) => (digest && !repeatOf ? digest : [])));
  // A repeat is decided with the finding whose value it has.
  const own = findings.filter(({ repeatOf }) => repeatOf === undefined || !values.has(repeatOf)).filter(isDecidable);
  const similar = groupBy(own, ({ code, path }) => `${code} ${path}`);
  const license = ownLicense(subject.tree)?.path ?? '';
  const isLicenseText = ({ path }: Part): boolean =>
    path === license && components.some(({ licenseFiles }) => licenseFiles.includes(path));
  return [
    ...(withContent ? partsOf(subject) : []).filter((part) => !isLicenseText(part)).map(aboutPart),
    ...components.map((component) => aboutLicense(component, places)),
    ...own.map((found) => aboutFinding(found, similar.get(`${found.code} ${found.path}`)?.length ?? 0, places)),
  ];
}

/** Whether an item is a licence or a finding about one. `approve --licenses` handles only these. */
export function isAboutLicenses({ kind, finding }: Item): boolean {
  return kind === 'license' || (finding !== undefined && areaOf(finding.code) === 'license');
}

const LABELS: Readonly<Partial<Record<ItemKind, string>>> = {
  'mcp-server': 'MCP server',
  'cron-job': 'cron job',
};

export function isPackDetails({ kind, path }: Place): boolean {
  return kind === 'setting' && path === SETTINGS_PATHS.distribution;
}

export function describePart(place: Place): string {
  const { kind, name } = place;
  if (isPackDetails(place)) return "the pack's description and other details";
  return kind === 'soul' ? 'the SOUL' : `${LABELS[kind] ?? kind} ${name}`;
}

export function aboutPart(part: Part): Item {
  const { kind, name, path, line, content, files } = part;
  const size = files.length > 1 ? ` (${plural(files.length, 'file')})` : '';
  return { kind, name, path, line, description: describePart(part) + size, content, part };
}

interface Places {
  /** The digest of a file's text. It is empty for a folder or a missing file. */
  digestOf(path: string): string;
  /**
   * Identifies a path for a digest. A path in a skill is relative to the skill, so that the decision counts in any pack
   * with that skill. Any other path includes the pack's name, unless `inAnyPack` is true.
   */
  nameOf(path: string, inAnyPack: boolean): string[];
}

function placesIn(subject: Subject): Places {
  const pack = identityOf(subject).name;
  const skills = new Map(discoverSkills(subject).map(({ folder, name }) => [folder, name]));
  const [digests, licensePath] = [fileDigests(subject), ownLicense(subject.tree)?.path];
  return {
    digestOf(path) {
      const license = path === licensePath ? authoredLicense(subject, path) : undefined;
      return license === undefined ? digests(path) : sha256(license);
    },
    nameOf(path, inAnyPack) {
      const folder = lineage(path).find((above) => skills.has(above));
      if (folder !== undefined) return ['skill', skills.get(folder) as string, path.slice(folder.length)];
      return inAnyPack ? [path] : [pack, path];
    },
  };
}

export function fileDigests({ tree }: Subject): (path: string) => string {
  return memoized((path: string) => {
    const file = tree.get(path);
    return file ? textDigest(file.bytes) : '';
  });
}

export function licenseTerms(component: Component, digestOf: Places['digestOf']): string {
  const { license, declared, source, modified, licenseFiles } = component;
  return JSON.stringify([license, declared, source, modified, licenseFiles.map(digestOf)]);
}

/** A licence that the policy does not allow is approved for one pack only, and not for others with the same terms. */
function aboutLicense(component: Component, { digestOf, nameOf }: Places): Item {
  const { path, verdict } = component;
  const name = licenseLabel(component);
  const content = JSON.stringify([nameOf(path, verdict === 'ok'), licenseTerms(component, digestOf)]);
  const description = name === 'none' ? 'content with no licence' : `licence ${name}`;
  return { kind: 'license', name, path, line: null, description, content, component };
}

/** The digest of what a finding matched. Undefined for the few checks that use their own message as the value. */
export function matchedValue({ digest, message }: RawFinding): string | undefined {
  return digest === digestOfValue(message) ? undefined : digest;
}

/** If a finding has no value, its decision covers the whole file and the number of findings with that code in it. */
function aboutFinding(found: RawFinding, similar: number, { digestOf, nameOf }: Places): Item {
  const { code, path, line, column, severity, message } = found;
  const place = nameOf(path, digestOf(path) !== '' && areaOf(code) !== 'license');
  const content = JSON.stringify([ruleFamily(code), place, severity, matchedValue(found) ?? [digestOf(path), similar]]);
  return {
    kind: 'finding',
    name: code,
    path,
    line,
    column,
    description: `${code}: ${message}`,
    content,
    finding: found,
  };
}
