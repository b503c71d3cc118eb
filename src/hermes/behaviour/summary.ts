import { groupBy } from '../../core/groups.js';
import { plural } from '../../core/text.js';
import { BEHAVIOUR_KINDS, type Behaviour, type BehaviourKind } from './fact.js';

export const KIND_LABELS: Readonly<Record<BehaviourKind, string>> = {
  setting: 'setting',
  hook: 'hook',
  plugin: 'plugin',
  'mcp-server': 'MCP server',
  'cron-job': 'cron job',
  script: 'script',
  'install-script': 'install script',
  package: 'package',
  'package-index': 'package index',
  host: 'host',
  variable: 'variable',
};

const NAMES_SHOWN = 5;
const DETAIL_SHOWN = 80;

/** Whether an item is identified by its name alone, so that the same name in several files counts once. */
export function isMention({ kind, detail }: Behaviour): boolean {
  // An install script with no command of its own is downloaded, and its name is the URL.
  if (kind === 'install-script') return detail === undefined;
  return kind === 'host' || kind === 'variable' || kind === 'package';
}

/** Describes one thing that a pack does, such as "MCP server search: npx -y search@latest". */
export function describeBehaviour({ kind, name, detail, pinned, effect, note }: Behaviour): string {
  const remark = pinned === false ? 'not pinned' : effect === 'unknown' ? 'not known to this tool' : note;
  return `${KIND_LABELS[kind]} ${name}${detail ? `: ${detail}` : ''}${remark ? ` (${remark})` : ''}`;
}

/**
 * The summary of behaviour for the terminal, as rows for `columns`. What runs automatically comes first, and most of it
 * gets a line for each item. Secrets must already be masked in `behaviour`, because long details are shortened here.
 */
export function behaviourRows(behaviour: readonly Behaviour[], verbose = false): string[][] {
  const hasOwnLine = (item: Behaviour): boolean => verbose || needsOwnLine(item);
  const line = (item: Behaviour): string => {
    const { kind, detail = '', path } = item;
    const shown =
      verbose || detail.length <= DETAIL_SHOWN ? item : { ...item, detail: `${detail.slice(0, DETAIL_SHOWN)}...` };
    return describeBehaviour(shown) + (kind === 'script' ? '' : `  (${path}:${item.line})`);
  };
  return [true, false].flatMap((automatic) => {
    const items = behaviour.filter((item) => item.automatic === automatic);
    const byKind = groupBy(
      items.filter((item) => !hasOwnLine(item)),
      ({ kind }) => kind,
    );
    const lines = [
      ...items.filter(hasOwnLine).map(line),
      ...BEHAVIOUR_KINDS.flatMap((kind) => namesLine(kind, byKind.get(kind))),
    ];
    return lines.map((text, index) => [index > 0 ? '' : automatic ? 'automatic' : 'on request', text]);
  });
}

function needsOwnLine(item: Behaviour): boolean {
  if ((item.kind === 'install-script' && !isMention(item)) || item.kind === 'package-index') return true;
  return (
    item.note !== undefined ||
    (item.automatic && item.kind !== 'script' && !isMention(item) && item.effect !== 'unknown')
  );
}

function namesLine(kind: BehaviourKind, items: readonly Behaviour[] | undefined): string[] {
  if (items === undefined) return [];
  const namesOf = (some: readonly Behaviour[]): string[] => [...new Set(some.map(({ name }) => name))];
  const names = namesOf(items);
  const unpinned = namesOf(items.filter(({ pinned }) => pinned === false)).length;
  const shown = names.slice(0, kind === 'script' ? 2 : NAMES_SHOWN);
  const more = names.length > shown.length ? ` and ${names.length - shown.length} more (--verbose lists them)` : '';
  const label = items.every(({ effect }) => effect === 'unknown') ? 'unknown setting' : KIND_LABELS[kind];
  return [
    `${plural(names.length, label)}${unpinned > 0 ? ` (${unpinned} not pinned to a version)` : ''}: ${shown.join(', ')}${more}`,
  ];
}
