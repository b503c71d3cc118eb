import type { Check } from '../../core/check.js';
import { isInTests } from '../../core/file-roles.js';
import { type Code, finding, type RawFinding, type Severity } from '../../core/finding.js';
import { baseName, lineage } from '../../core/paths.js';
import { DEFAULT_OUTPUT } from '../../core/release-names.js';
import { SOUL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { locator, words } from '../../core/text.js';
import { unwantedPart } from '../../core/unwanted.js';
import { ownedPaths } from '../config/distribution.js';
import { isProfile, SETTINGS_PATHS } from '../settings-paths.js';
import { PICTURE } from '../skill/links.js';
import { dropWarningsInCopies } from '../skill/skills.check.js';
import { expectationOf, mayBeAbsent, PLACE_MARKS } from './expectation.js';
import { Marks } from './marks.js';
import { namedPaths, quotedPaths } from './named-paths.js';
import { type Document, type Need, needsOf, README, rootDocuments, skillDocuments } from './needs.js';
import { type ScriptNeed, scriptNeeds } from './script-needs.js';
import { type ShippedPaths, shippedPathsOf } from './shipped-paths.js';

/**
 * Finds files that the SOUL, a skill, a script, a job or the config refers to, but that an installed profile will not
 * have. Such a file is either left out of the release, or does not exist at all.
 */
export const check: Check = { area: 'hermes', run: checkNeeded };

interface Fault {
  code: Code;
  problem: string;
  severity: Severity;
}

/** Most projects have these files, so a text that names one may mean the user's own, or be written for contributors. */
const COMMON_NAMES =
  words(`agents.md claude.md contributing.md security.md code_of_conduct.md package.json package-lock.json tsconfig.json
  pyproject.toml requirements.txt dockerfile makefile docs docs/readme.md src examples build`);
const MOST_SAME_NAMED_FILES = 100;
const MOST_SEARCHES = 100;

function checkNeeded(subject: Subject): RawFinding[] {
  const shipped = shippedPathsOf(subject);
  const owned = ownedPaths(subject);
  const omitted = omittedNames(subject, owned);
  const marks = new Marks([...PLACE_MARKS, ...omitted]);
  const omittedMarks = new Marks(omitted.flatMap((name) => (name.includes('.') ? name : [`${name}/`, `${name}\\`])));
  // The shipped files that the documents refer to. `faultOf` fills this in, so documents must be checked before
  // scripts.
  const named = new Set<string>();
  const ships = (path: string): boolean => shipped.hasFile(path) || shipped.hasFolder(path);
  // A "need" is a path that a text names. Its `places` are the paths in the pack that it could refer to.
  const faultOf = (need: Need): Fault | undefined => {
    const place = need.places.find(ships);
    if (place === undefined) return leftOut(subject, shipped, need) ?? missing(subject, shipped, need);
    if (need.document.path !== README) named.add(place);
    return owned.size > 0 && shipped.hasFile(place) ? notOwned(owned, need, place) : undefined;
  };
  const omission = (need: Need): Fault | undefined =>
    need.places.some(ships) ? undefined : leftOut(subject, shipped, need);
  const findingsIn = (document: Document): RawFinding[] => {
    if (shipped.isVendored(document.path)) return [];
    const quoted = omitted.length > 0 ? quotedPaths(document.text, omittedMarks) : [];
    return [
      ...needsOf(document, namedPaths(document.text, marks)).flatMap((need) => toFindings(need, faultOf(need))),
      ...needsOf(document, quoted).flatMap((need) => toFindings(need, omission(need))),
    ];
  };
  // A script is checked only for files that were left out. A path that does not exist in the source may belong to the
  // user, or be created at run time.
  const ofScript = (need: ScriptNeed): RawFinding[] => {
    const fault = omission(need);
    return toFindings(need, fault?.severity === 'error' && !need.isSure ? { ...fault, severity: 'warning' } : fault);
  };
  return [
    ...rootDocuments(subject).flatMap(findingsIn),
    ...dropWarningsInCopies(subject, Array.from(skillDocuments(subject, omitted), findingsIn).flat()),
    ...Array.from(scriptNeeds(subject, omitted, named), ofScript).flat(),
  ];
}

function toFindings({ document, mention: { target, offset } }: Need, fault: Fault | undefined): RawFinding[] {
  if (!fault) return [];
  document.locate ??= locator(document.text);
  const detail = { ...document.locate(offset), message: `${target} ${fault.problem}`, severity: fault.severity };
  return [finding(fault.code, document.path, { ...detail, value: target })];
}

/** The names of the files and folders that the source has, and that an installed profile will lack. */
function omittedNames({ leftOut, inSource, tree }: Subject, owned: ReadonlySet<string>): string[] {
  const unshipped = (inSource ? leftOut : []).flatMap(({ path }) => (isOmission(path) ? path.replace(/\/$/, '') : []));
  const unowned = (owned.size > 0 ? tree.files : []).map(({ path }) => path).filter((path) => !isOwned(owned, path));
  return [...unshipped, ...unowned].map(baseName);
}

function isOwned(owned: ReadonlySet<string>, path: string): boolean {
  return lineage(path).some((part) => owned.has(part));
}

/**
 * Whether leaving a path out can be a mistake. Credentials, state and build output are meant to be created after
 * install.
 */
function isOmission(path: string): boolean {
  return unwantedPart(path) === undefined && path.split('/', 1)[0] !== DEFAULT_OUTPUT;
}

function leftOut({ inSource }: Subject, shipped: ShippedPaths, need: Need): Fault | undefined {
  const place = need.places.find((path) => shipped.whyLeftOut(path) && isOmission(path) && inSource?.(path));
  if (place === undefined) return undefined;
  return {
    code: need.document.skill ? 'skill/link-not-shipped' : 'files/not-shipped',
    problem: `is in the source, but does not ship (${shipped.whyLeftOut(place)})`,
    severity: severityOf(need, place),
  };
}

/** A left-out file is an error if the agent is told to use it, and the path is too specific to mean some other file. */
function severityOf({ document: { path }, mention: { target, anchor } }: Need, place: string): Severity {
  if (anchor !== undefined) return 'error';
  const isForDevelopers = place.startsWith('.') || isInTests(`${place.split('/', 1)[0]}/`);
  if (isForDevelopers || (path === README && PICTURE.test(place))) return 'note';
  if (COMMON_NAMES.includes(place.toLowerCase()))
    return path === SOUL_FILE || (path === README && place === 'requirements.txt') ? 'warning' : 'note';
  return path === README || target.endsWith('/') ? 'warning' : 'error';
}

/**
 * Reports a file that ships, but that `distribution_owned` does not list. Paths in the README are skipped, because
 * people read it in the repository, which has every file.
 */
function notOwned(owned: ReadonlySet<string>, need: Need, place: string): Fault | undefined {
  const isRootFile = place === README || place === SETTINGS_PATHS.distribution;
  if (isOwned(owned, place) || isRootFile || need.document.path === README || !isOwned(owned, need.document.path))
    return undefined;
  if (severityOf(need, place) !== 'error') return undefined;
  const problem = 'is not under `distribution_owned`, so newer releases of Hermes do not install it';
  return { code: 'files/not-shipped', problem, severity: 'warning' };
}

/** Reports a path that exists nowhere in the source, if the text seems to mean a file of the pack. */
function missing(subject: Subject, shipped: ShippedPaths, need: Need): Fault | undefined {
  const { document, mentions, mention, places } = need;
  const { skill, path } = document;
  // Of a skill's pages only SKILL.md is checked, because too many paths in the others are just examples.
  if (skill && skill.path !== path) return undefined;
  const expectations = mentions.map((named) => expectationOf(named, skill, shipped, isProfile(subject)));
  if (expectations.every((expectation) => expectation === undefined) || mentions.some(mayBeAbsent)) return undefined;
  if (places.some((place) => unwantedPart(place) ?? shipped.whyLeftOut(place))) return undefined;
  const owners = foldersWith(shipped, mention.target);
  // The text may mean a file of another skill that it names, or of a project that it tells the user to clone.
  if (owners.some((folder) => !skill || hasWord(document, baseName(folder)))) return undefined;
  const isSure = expectations.includes('sure') || owners.length > 0;
  if (!isSure && hasWord(document, 'git clone')) return undefined;
  const otherCase = shipped.withOtherCase(places[0] ?? '');
  const elsewhere = owners[0] === undefined ? '' : `; there is one in ${owners[0]}/`;
  return {
    code: skill ? 'skill/broken-link' : 'files/missing',
    problem: otherCase ? `differs in letter case from ${otherCase}` : `does not exist${elsewhere}`,
    severity: isSure || isProfile(subject) ? 'warning' : 'note',
  };
}

function hasWord(document: Document, word: string): boolean {
  // A search is quicker than listing the words, but there must be few searches if the time is to stay linear.
  document.searches = (document.searches ?? 0) + 1;
  if (document.searches <= MOST_SEARCHES && !document.text.includes(word)) return false;
  document.vocabulary ??= new Set(document.text.match(/git clone|[\w-]+/g));
  return document.vocabulary.has(word);
}

/** The folders from which a path does lead to a file. */
function foldersWith(shipped: ShippedPaths, target: string): string[] {
  return shipped
    .withName(baseName(target))
    .slice(0, MOST_SAME_NAMED_FILES)
    .flatMap((path) => (path.endsWith(`/${target}`) ? path.slice(0, -target.length - 1) : []));
}
