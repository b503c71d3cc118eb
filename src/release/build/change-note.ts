import { groupBy } from '../../core/groups.js';
import type { Manifest } from '../../core/record.js';
import { archiveName } from '../../core/release-names.js';
import { markdownText, plural } from '../../core/text.js';
import { render } from '../../pack/assemble/render.js';
import { thirdPartyWording } from '../../pack/assemble/third-party.js';
import type { Coverage, UnreadPart } from '../../scrub/context.js';
import { describeUnread, unreadFiles } from '../../scrub/unread.js';
import { changelogEntry } from './changelog.js';
import type { PreviousComparison } from './previous.js';

export interface NoteFacts {
  pins: { sha256: string; bytes: number; files: number; contentDigest: string };
  manifest: Omit<Manifest, 'files' | 'formatVersion' | 'tool'>;
  changelog: string | undefined;
  comparison: PreviousComparison['comparison'];
  coverage: readonly { path: string; coverage: Coverage; unread: UnreadPart[] }[];
  privateListUsed: boolean;
  /** How many waivers are for a match of the private list or of the builder's own details. Those waivers never ship. */
  localWaivers: number;
}

interface Line {
  section: string;
  text: string;
  /** Lower ranks are dropped first when the note must be shortened. */
  rank: number;
}

/**
 * Writes the changeNote: the release notes that go beside an archive. If the pack limits the note's length, the least
 * important lines are dropped. The archive's name, size and hashes always stay, so the result may still be too long.
 */
export function changeNote(facts: NoteFacts): string {
  const lines = [...summaryLines(facts), ...changeLines(facts), ...thirdPartyLines(facts), ...hygieneLines(facts)];
  const limit = facts.manifest.limits?.changeNoteChars ?? Number.POSITIVE_INFINITY;
  const byRank = lines.toSorted((a, b) => b.rank - a.rank);
  const noteWithBest = (count: number): string => {
    const kept = new Set(byRank.slice(0, count));
    return renderNote(
      facts,
      lines.filter((line) => kept.has(line)),
      count < lines.length,
    );
  };
  const whole = noteWithBest(lines.length);
  if (whole.length <= limit) return whole;
  // A binary search finds the most lines that fit.
  let [fitting, tooMany] = [0, lines.length];
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1;
    if (noteWithBest(middle).length <= limit) fitting = middle;
    else tooMany = middle;
  }
  return noteWithBest(fitting).length <= limit ? noteWithBest(fitting) : renderNote(facts, [], false);
}

function renderNote({ manifest, pins }: NoteFacts, lines: readonly Line[], shortened: boolean): string {
  const sections = [...new Set(lines.map(({ section }) => section))].map((title) => ({
    title,
    lines: lines.filter(({ section }) => section === title).map(({ text }) => text),
  }));
  const { name, version } = manifest;
  return render('changenote.md', { name, version, archiveName: archiveName(manifest), ...pins, sections, shortened });
}

function ranked(section: string, rank: number, texts: readonly string[]): Line[] {
  return texts.map((text) => ({ section, text, rank }));
}

function summaryLines({ manifest }: NoteFacts): Line[] {
  return ranked('About', 1, [`${markdownText(manifest.description)} Licence: ${markdownText(manifest.license)}.`]);
}

function changeLines({ changelog = '', comparison, manifest }: NoteFacts): Line[] {
  const entry = changelogEntry(changelog, manifest.version).map(changelogLine);
  if (!comparison)
    return ranked('What changed', 2, entry.length > 0 ? entry : ['No earlier archive was compared with this one.']);
  const title = `Compared with ${markdownText(comparison.version)}`;
  const items = (lines: readonly string[]): string[] => lines.map((line) => `- ${markdownText(line)}`);
  return [
    ...ranked('What changed', 2, entry),
    ...ranked(title, 2.5, items(comparison.behaviour)),
    ...ranked(title, 0, items(comparison.lines)),
  ];
}

/** Keeps a line's heading or list marker, and escapes the rest so that it is not read as Markdown. */
function changelogLine(line: string): string {
  const heading = /^#+\s(.*)/.exec(line)?.[1];
  if (heading !== undefined) return `### ${markdownText(heading)}`;
  const [marker = ''] = /^ {0,8}(?:[-*+] )?/.exec(line) ?? [];
  return marker.replace(/[*+]/, '-') + markdownText(line.slice(marker.length));
}

function thirdPartyLines({ manifest }: NoteFacts): Line[] {
  const lines = manifest.vendored.map((record) => {
    const { copyright, license, state, changes, origin } = thirdPartyWording(record);
    return `- ${markdownText(record.path)}: © ${copyright}, ${license}, ${state}${changes}. ${origin}.`;
  });
  return ranked('Third-party content', 4, lines.length > 0 ? lines : ['None declared.']);
}

function hygieneLines({ coverage, manifest, privateListUsed, localWaivers, pins }: NoteFacts): Line[] {
  const covered = (kind: Coverage): string[] =>
    coverage.filter((file) => file.coverage === kind).map(({ path }) => path);
  const unread = describeUnread(unreadFiles(coverage));
  const lines = [
    `Two scrub passes, over the source and over the archive as read back, each scanned all ${pins.files} files for secrets, identities and hidden Unicode. Their per-file sha256 lists are equal.`,
    privateListUsed
      ? 'A private list was used.'
      : 'No private list was used, so the scrub did not look for the names of people or clients.',
    ...(unread ? [`Not read: ${unread}.`] : []),
    ...covered('unopened').map((path) => `Not scanned inside: ${markdownText(path)}.`),
    ...[...groupBy(manifest.answers ?? [], ({ reason }) => reason)].map(([reason, answers]) => {
      const rules = markdownText([...new Set(answers.map(({ rule }) => rule))].join(', '));
      return `Answered by the author: ${plural(answers.length, 'value')} of ${rules} (${markdownText(reason)}).`;
    }),
    ...manifest.waivers.map(
      ({ rule, path = '', reason }) => `Waived: ${rule} in ${markdownText(path)} (${markdownText(reason)}).`,
    ),
    ...(localWaivers > 0
      ? [`Waived: ${plural(localWaivers, 'match', 'matches')} of the private list or the builder's own details.`]
      : []),
  ];
  // These count as one line, so that a shortened note never says what was scanned without saying what was not.
  return ranked('Hygiene', 3, [lines.map((line) => `- ${line}`).join('\n')]);
}
