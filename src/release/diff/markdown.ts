import { markdownCode, markdownText, plural } from '../../core/text.js';
import { CHANGE_KINDS, describeContent, describeDifference, isLostSafeguard } from './changes.js';
import type { DiffResult } from './diff.js';

// GitHub refuses a comment of over 65,536 characters.
const ITEMS_SHOWN = 100;
const ITEM_LENGTH = 200;

/**
 * The diff as a comment for a pull request. All text from a pack is in code spans, so it cannot make a link or mention
 * a user.
 */
export function markdownDiff({ changes, findings }: DiffResult): string {
  if (changes === null)
    return `## Could not compare\n\n${list(findings.map(({ message }) => code(message))).join('\n')}\n`;
  const { versions, suggestedBump, bumpReasons, files } = changes;
  const title =
    versions.from === versions.to ? 'Changes' : `${versions.from ?? 'No version'} to ${versions.to ?? 'no version'}`;
  const behaviour = CHANGE_KINDS.flatMap((change) => changes.behaviour[change].map((item) => ({ change, ...item })))
    .sort((a, b) => Number(b.automatic) - Number(a.automatic))
    .map(({ change, ...item }) => {
      const place = item.kind === 'script' ? '' : ` in ${code(`${item.path}:${item.line}`)}`;
      const guard = isLostSafeguard(change, item) ? ' **safeguard**' : '';
      return `${change}${guard}${item.automatic ? ', **automatic**' : ''}: ${code(describeDifference(item))}${place}`;
    });
  const content = describeContent(changes).map(code);
  const fileLines = files.map(({ change, path }) => `${change}: ${code(path)}`);
  const blocks = [
    [`## ${markdownText(title)}`],
    [`Suggested version bump: **${suggestedBump}**${bumpReasons.length > 0 ? ` (${bumpReasons.join('; ')})` : ''}`],
    ...section(
      'Faults',
      findings.map(({ path, message }) => code(`${path}: ${message}`)),
    ),
    ...(behaviour.length > 0 ? section('Behaviour', behaviour) : [['No change in behaviour was found.']]),
    ...section('Content', content),
    ...(files.length > 0
      ? [[`<details><summary>${plural(files.length, 'file')}</summary>`], list(fileLines), ['</details>']]
      : []),
  ];
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}

function code(text: string): string {
  return markdownCode(text.length > ITEM_LENGTH ? `${text.slice(0, ITEM_LENGTH)}...` : text);
}

function section(title: string, items: readonly string[]): string[][] {
  return items.length === 0 ? [] : [[`### ${title}`], list(items)];
}

function list(items: readonly string[]): string[] {
  const more =
    items.length > ITEMS_SHOWN ? [`and ${items.length - ITEMS_SHOWN} more (\`--format json\` lists all)`] : [];
  return [...items.slice(0, ITEMS_SHOWN), ...more].map((item) => `- ${item}`);
}
