import { posix } from 'node:path';
import type { Check } from '../../core/check.js';
import { defineCodes } from '../../core/codes.js';
import { type Code, finding, type RawFinding, type Severity } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { baseName, folderOf, lineage } from '../../core/paths.js';
import { DEFAULT_OUTPUT } from '../../core/release-names.js';
import { discoverSkills, filesBySkill, type Skill, SOUL_FILE } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { locator, textOf, words } from '../../core/text.js';
import { unwantedPart } from '../../core/unwanted.js';
import { isProfile, SETTINGS_PATHS } from '../settings-paths.js';
import { isGuidance } from '../skill/links.js';
import { outsideCopies } from '../skill/skills.check.js';
import { isExcused, isMeantToShip } from './expectation.js';
import { type NamedPath, namedPaths } from './named-paths.js';
import { ShippedPaths } from './shipped-paths.js';

export const check: Check = { area: 'hermes', run: checkNeeded };

export const codes = defineCodes('hermes', {
  'files/not-shipped': {
    severity: 'error',
    summary: 'the SOUL, the README, a job or the config names a file that does not ship',
    hint: 'Ship the file (see `include` and `exclude` in pack.yaml), or remove the mention.',
  },
  'files/missing': {
    severity: 'warning',
    summary: 'the SOUL, the README, a job or the config names a file of the pack that does not exist',
    hint: 'Correct the path, or add the file.',
  },
});

interface Document {
  path: string;
  text: string;
  skill?: Skill;
}

interface Fault {
  code: Code;
  problem: string;
  severity: Severity;
}

const README = 'README.md';
/** Most projects have these, so a text may well mean the user's, or speak to those who work on the pack. */
const COMMON_NAMES =
  words(`agents.md claude.md contributing.md security.md code_of_conduct.md package.json package-lock.json tsconfig.json
  pyproject.toml requirements.txt dockerfile makefile docs docs/readme.md src examples build`);
const DEVELOPMENT = /^(?:\.|tests?(?:\/|$)|evals?(?:\/|$))/;

function checkNeeded(subject: Subject): RawFinding[] {
  const shipped = new ShippedPaths(subject);
  const leavesOut = subject.inSource !== undefined && subject.leftOut.some(({ path }) => isOmission(path));
  const documents = documentsOf(subject, leavesOut).filter(({ path }) => !shipped.isVendored(path));
  return outsideCopies(
    subject,
    documents.flatMap((document) => checkDocument(subject, shipped, document, leavesOut)),
  );
}

/** Credentials, state and build output are made where they are used. */
function isOmission(path: string): boolean {
  return unwantedPart(path) === undefined && path.split('/', 1)[0] !== DEFAULT_OUTPUT;
}

/** A skill's other guides are read only where something is left out: for the rest, they hold too many examples. */
function documentsOf(subject: Subject, withGuides: boolean): Document[] {
  const { tree } = subject;
  const skills = discoverSkills(subject);
  const roots = isProfile(subject) ? [SOUL_FILE, README, SETTINGS_PATHS.jobs, ...SETTINGS_PATHS.configs] : [];
  const guides = (withGuides ? filesBySkill(tree, skills) : []).flatMap(({ skill, files }) =>
    files
      .filter(({ path }) => path !== skill.path && isGuidance(path, skill))
      .map(({ path, bytes }) => ({ path, text: textOf(bytes), skill })),
  );
  // In JSON a line break is two characters, which would join the path after it.
  const plain = (path: string): string => (tree.text(path) ?? '').replace(/\\[nt"]/g, '  ');
  return [
    ...roots.map((path) => ({ path, text: plain(path) })),
    ...skills.map((skill) => ({ path: skill.path, text: skill.text, skill })),
    ...guides,
  ];
}

function checkDocument(subject: Subject, shipped: ShippedPaths, document: Document, leavesOut: boolean): RawFinding[] {
  const { path, text, skill } = document;
  const locate = locator(text);
  const profile = isProfile(subject);
  const mentions = groupBy(namedPaths(text, leavesOut), ({ target }) => target);
  return [...mentions].flatMap(([target, named]) => {
    // A skill's links have a check of their own.
    if (skill && named.some(({ before }) => /\](?:\(|: )$/.test(before))) return [];
    const expected = named.find((mention) => isMeantToShip(mention, skill, shipped, profile));
    const mention = expected ?? named.find(({ anchor }) => anchor) ?? (named[0] as NamedPath);
    if (!expected && !leavesOut) return [];
    const places = placesOf(document, mention);
    if (places.some((place) => shipped.hasFile(place) || shipped.hasFolder(place))) return [];
    const isMissing = expected && (skill?.path ?? path) === path && !named.some(isExcused);
    const fault =
      leftOut(subject, shipped, document, mention, places) ??
      (isMissing ? missing(shipped, document, target, places) : undefined);
    if (!fault) return [];
    const { code, problem, severity } = fault;
    return finding(code, path, { ...locate(mention.offset), message: `${target} ${problem}`, severity, value: target });
  });
}

/** Where a path may lead. Skills in a plugin or a repository also give paths from the folders above them. */
function placesOf({ path, skill }: Document, { target, anchor }: NamedPath): string[] {
  const above = [folderOf(path), ...lineage(skill?.folder ?? ''), ''];
  const folders = anchor === 'profile' ? [''] : anchor === 'skill' && skill ? [skill.folder] : above;
  return folders.map((folder) => posix.join(folder, target).replace(/\/$/, ''));
}

function leftOut(
  subject: Subject,
  shipped: ShippedPaths,
  document: Document,
  mention: NamedPath,
  places: string[],
): Fault | undefined {
  const place = places.find((path) => shipped.whyLeftOut(path) && isOmission(path) && subject.inSource?.(path));
  if (place === undefined) return undefined;
  return {
    code: document.skill ? 'skill/link-not-shipped' : 'files/not-shipped',
    problem: `is in the source, but does not ship (${shipped.whyLeftOut(place)})`,
    severity: weightOf(document, mention, place),
  };
}

/** It is an error where the agent is sent to one file, and the path is too particular to be anyone else's. */
function weightOf({ path }: Document, { target, anchor }: NamedPath, place: string): Severity {
  if (anchor !== undefined) return 'error';
  const isCommon = COMMON_NAMES.includes(place.toLowerCase()) && !(path === README && place === 'requirements.txt');
  if (isCommon || DEVELOPMENT.test(place)) return 'note';
  return path === README || target.endsWith('/') ? 'warning' : 'error';
}

function missing(
  shipped: ShippedPaths,
  { text, skill }: Document,
  target: string,
  places: string[],
): Fault | undefined {
  if (places.some((place) => unwantedPart(place) ?? shipped.whyLeftOut(place))) return undefined;
  const owners = shipped
    .withName(baseName(target))
    .flatMap((path) => (path.endsWith(`/${target}`) ? path.slice(0, -target.length - 1) : []));
  // The text may be speaking of another skill's file.
  if (owners.slice(0, 20).some((folder) => !skill || text.includes(baseName(folder)))) return undefined;
  const twin = shipped.withOtherCase(places[0] ?? '');
  const elsewhere = owners[0] === undefined ? '' : `; there is one in ${owners[0]}/`;
  const problem = twin ? `differs in letter case from ${twin}` : `does not exist${elsewhere}`;
  return { code: skill ? 'skill/broken-link' : 'files/missing', problem, severity: 'warning' };
}
