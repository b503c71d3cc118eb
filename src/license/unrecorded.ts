import { digestOf, finding, type RawFinding } from '../core/finding.js';
import { comparePaths, folderOf, lineage } from '../core/paths.js';
import { unicodePattern } from '../core/unicode-pattern.js';
import { isOthersWork } from './checks/attribution.js';
import { INSTALLER_LOCKS, jsonIn, type Origin, originOf, repositoryOf } from './origins.js';
import { type CheckInput, copyrightOf, licenseOf, type Part, placeOf } from './parts.js';
import { statingSkills } from './stating-skills.js';
import { topic } from './topics.js';

/** Third-party content that has no provenance record. We know it by its own licence (`part`), its `origin`, or both. */
export interface Unrecorded {
  path: string;
  part?: Part | undefined;
  origin?: Origin | undefined;
}

/** Finds such content. Only the outermost folder is listed, since its record will cover everything inside it. */
export function findUnrecorded(input: CheckInput): Unrecorded[] {
  const { subject, parts } = input;
  const found = new Map<string, Unrecorded>();
  for (const part of parts.all) if (isOthersWork(part, input)) found.set(part.path, { path: part.path, part });
  const owners = [...(subject.record?.authors ?? []), copyrightOf(parts.root) ?? ''];
  for (const skill of statingSkills(subject).skills) {
    if (skill.folder === '' || parts.recordOver(skill.folder)) continue;
    const origin = originOf(skill, subject.tree, subject.installerLocks ?? subject.tree);
    const known = found.get(skill.folder);
    if (origin && (known || !isOwn(origin, owners, subject.record?.name ?? subject.name)))
      found.set(skill.folder, { ...known, path: skill.folder, origin });
  }
  const isCertain = (other: Unrecorded | undefined): boolean => other !== undefined && !isDoubtful(other);
  return [...found.values()]
    .filter(({ path }) => !lineage(folderOf(path)).some((above) => isCertain(found.get(above))))
    .sort((a, b) => comparePaths(a.path, b.path));
}

/** Whether the only sign of third-party content is a link, which may not point to an upstream at all. */
export function isDoubtful({ part, origin }: Unrecorded): boolean {
  return part === undefined && origin?.evidence === 'link';
}

/** A name shorter than this would match inside unrelated logins. */
const SHORTEST_NAME = 4;
const WORD = unicodePattern(String.raw`[\p{L}\d]+`, 'g');

/** Whether the repository belongs to the pack's authors. If the only evidence is a link, a similar name is enough. */
function isOwn({ source, evidence }: Origin, authors: readonly string[], packName: string): boolean {
  const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD(text)) ?? [];
  const login = wordsIn(repositoryOf(source)?.owner ?? '').join('');
  if (login === '') return false;
  const names = authors.map((author) =>
    wordsIn(author).filter((word) => !/^(?:the|copyright|c|\d{4}|authors)$/.test(word)),
  );
  const spells = (words: readonly string[]): boolean =>
    words.some((_, at) => [1, 2, 3].some((count) => words.slice(at, at + count).join('') === login));
  if (names.some(spells)) return true;
  const resembles = (word: string): boolean => word.length >= SHORTEST_NAME && login.includes(word);
  return evidence === 'link' && (names.flat().some(resembles) || source.toLowerCase().endsWith(`/${packName}`));
}

/** Reports third-party content that has no provenance record, and installers' lock files that cannot be read. */
export function checkRecorded(unrecorded: readonly Unrecorded[], input: CheckInput): RawFinding[] {
  const { subject, parts } = input;
  // A plain folder has no records. There we report only installed skills with no licence, which the root's would seem
  // to cover.
  const isPlain = !subject.record && subject.kind !== 'archive';
  const isBare = ({ path, origin }: Unrecorded): boolean => origin?.evidence === 'installer' && !parts.at(path);
  const asked = { severity: 'warning', hint: 'Ask the author where it came from, and under which licence.' } as const;
  const locks = subject.installerLocks ?? subject.tree;
  return [
    ...(isPlain ? unrecorded.filter(isBare) : unrecorded)
      .map(unrecordedFinding)
      .map((found) => (subject.record ? found : { ...found, ...asked, topic: undefined })),
    ...INSTALLER_LOCKS.filter((path) => locks.get(path) && !jsonIn(locks, path)).map((path) =>
      finding('provenance/unreadable-origins', path),
    ),
  ];
}

const SAYS: Readonly<Record<Origin['evidence'], string>> = {
  installer: 'was installed from',
  upstream: 'names its upstream as',
  link: 'gives its source as',
};

export function unrecordedFinding(unrecorded: Unrecorded): RawFinding {
  const { path, part, origin } = unrecorded;
  if (origin === undefined || part !== undefined) return licensedFinding(part as Part);
  const accordingTo = origin.evidence === 'installer' ? `, as ${origin.path} says,` : '';
  const skillFile = `${path}/SKILL.md`;
  return finding('license/unrecorded', skillFile, {
    message: `${path} ${SAYS[origin.evidence]} ${origin.source}${accordingTo} and has no provenance record`,
    line: origin.path === skillFile ? origin.line : undefined,
    value: `${path} ${origin.source}`,
    ...(isDoubtful(unrecorded) && { severity: 'warning' }),
  });
}

function licensedFinding(part: Part): RawFinding {
  const [copyright, license] = [copyrightOf(part), licenseOf(part)];
  const message = `${part.path} has its own licence${copyright === null ? '' : ` (${copyright})`} and no provenance record`;
  const asked = topic(`Is the content under ${copyright === null ? placeOf(part) : `"${copyright}"`} your own work?`);
  const value = (id: string | null | undefined): string => `${part.path} ${id} ${copyright}`;
  // Another version of pack may have judged differently whether the text is altered. Its waivers match this second
  // digest.
  const partDigest = digestOf(value(license ? null : part.evidence[0]?.reading.resembles));
  return {
    ...finding('license/unrecorded', placeOf(part), { message, value: value(license), topic: asked }),
    partDigest,
  };
}
