import { withChanges } from '../authoring/changes-view.js';
import type { CheckFixOptions } from '../authoring/repair/repair.js';
import { checkFix } from '../authoring/repair/repair.js';
import type { Command, CommonFlags } from '../core/command.js';
import { ACCEPT_WAIVERS_FLAG, flag, reply, WITH_FLAG } from '../core/command.js';
import { plural } from '../core/text.js';
import type { View } from '../core/view.js';
import type { CheckResult } from './operations/check.js';
import { check } from './operations/check.js';

/** The `pack check` command. */
export const commands: Command[] = [
  {
    usage: 'check <path...>',
    description: 'say whether Hermes will load a pack, an archive or skills',
    examples: ['check sitebase', 'check ./skills --fix'],
    flags: [
      flag('--facts <file>', 'the fact registry that `applies_when` is checked against'),
      WITH_FLAG,
      ACCEPT_WAIVERS_FLAG,
      flag('--fix', 'repair the faults that have only one possible fix, and back up the original files'),
      flag('--dry-run', 'with --fix: show the changes, and write nothing'),
    ],
    async run(flags: CommonFlags & CheckFixOptions & { fix?: boolean }, paths: string[]) {
      if (!flags.fix) return reply(await check(paths, flags), checkView);
      return reply(await checkFix(paths, flags), (result) => withChanges(afterFixView(result), result, flags.verbose));
    },
  },
];

function afterFixView(result: CheckResult): View {
  const view = checkView(result);
  const byHand = 'fix the findings above by hand, because --fix repairs only a fault that has one possible fix';
  return { ...view, next: view.next ?? (result.ok ? undefined : byHand) };
}

function checkView({ ok, checked, findings }: CheckResult): View {
  const parts = [
    ...(checked.soul ? ['SOUL.md'] : []),
    ...(checked.skills > 0 ? [plural(checked.skills, 'skill')] : []),
    ...checked.settings,
    ...(checked.contracts ? ['contracts'] : []),
    ...checked.nested.map((folder) => `${folder}/`),
  ];
  const blocksSoul = findings.some(({ code }) => code === 'soul/blocked-phrase' || code === 'soul/blocked-character');
  return {
    verdict: `${checked.name} ${ok ? 'passes' : 'fails'} the check`,
    details: parts.length > 0 ? [`checked: ${parts.join(', ')}`] : [],
    next:
      blocksSoul && checked.kind === 'pack'
        ? 'reword the SOUL and fix any other error, then run this again; `pack waive` records a deliberate exception'
        : undefined,
  };
}
