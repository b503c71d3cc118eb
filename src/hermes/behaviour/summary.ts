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
  package: 'package',
  host: 'host',
  variable: 'variable',
};

const NAMES_SHOWN = 5;
const DETAIL_SHOWN = 100;

/** Hosts, variables and packages are known by their names, wherever they stand. */
export function isMention({ kind }: Behaviour): boolean {
  return kind === 'host' || kind === 'variable' || kind === 'package';
}

/** Such as "MCP server search: npx -y search@latest". */
export function describeBehaviour({ kind, name, detail, pinned }: Behaviour): string {
  return `${KIND_LABELS[kind]} ${name}${detail ? `: ${detail}` : ''}${pinned === false ? ' (not pinned)' : ''}`;
}

/** Rows for `columns`, from a list that has been redacted. What runs without being asked comes first, and in full. */
export function behaviourRows(behaviour: readonly Behaviour[], verbose = false): string[][] {
  const isSingled = (item: Behaviour): boolean =>
    verbose || (item.automatic && item.kind !== 'script' && !isMention(item));
  const line = (item: Behaviour): string => {
    const text = describeBehaviour(item);
    const place = item.kind === 'script' ? '' : `  (${item.path}:${item.line})`;
    return (verbose || text.length <= DETAIL_SHOWN ? text : `${text.slice(0, DETAIL_SHOWN)}...`) + place;
  };
  return [true, false].flatMap((automatic) => {
    const items = behaviour.filter((item) => item.automatic === automatic);
    const byKind = groupBy(
      items.filter((item) => !isSingled(item)),
      ({ kind }) => kind,
    );
    const lines = [
      ...items.filter(isSingled).map(line),
      ...BEHAVIOUR_KINDS.flatMap((kind) => namesLine(kind, byKind.get(kind))),
    ];
    return lines.map((text, index) => [index > 0 ? '' : automatic ? 'unasked' : 'on request', text]);
  });
}

function namesLine(kind: BehaviourKind, items: readonly Behaviour[] | undefined): string[] {
  if (items === undefined) return [];
  const namesOf = (some: readonly Behaviour[]): string[] => [...new Set(some.map(({ name }) => name))];
  const names = namesOf(items);
  const loose = namesOf(items.filter(({ pinned }) => pinned === false)).length;
  const shown = names.slice(0, kind === 'script' ? 2 : NAMES_SHOWN);
  const more = names.length > shown.length ? ` and ${names.length - shown.length} more (--verbose lists them)` : '';
  return [
    `${plural(names.length, KIND_LABELS[kind])}${loose > 0 ? `, ${loose} not pinned` : ''}: ${shown.join(', ')}${more}`,
  ];
}
