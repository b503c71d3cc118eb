import type { Command, CommonFlags } from '../../core/command.js';
import { flag, PRIVATE_FLAG, reply, WITH_FLAG } from '../../core/command.js';
import { areaOf } from '../../core/finding.js';
import { plural, shellWord } from '../../core/text.js';
import type { View } from '../../core/view.js';
import type { WaiveOptions, WaiveResult } from './waive.js';
import { waive } from './waive.js';

export const commands: Command[] = [
  {
    usage: 'waive <pack> [place...]',
    description: 'record why a finding is acceptable; a place is PATH[:LINE[:COLUMN]]',
    examples: ['waive helper README.md:12 --reason "Our support address"'],
    flags: [
      flag('--reason <text>', 'why; without it, the findings are only listed'),
      flag('--rule <code>', 'only findings with this code, or of this area', { repeatable: true }),
      flag('--all', 'waive every finding that matches'),
      flag('--dry-run', 'show what would be waived, and write nothing'),
      PRIVATE_FLAG,
      WITH_FLAG,
    ],
    run: async (flags: CommonFlags & WaiveOptions, pack: string, at: string[]) =>
      reply(await waive(pack, { ...flags, at }), (result) => waiveView(result, pack)),
  },
];

function waiveView({ findings, waived, written, remaining }: WaiveResult, typedPack: string): View {
  const pack = shellWord(typedPack);
  const left = remaining > 0 ? [`${plural(remaining, 'error')} would still block a build`] : [];
  if (written > 0)
    return { verdict: `Wrote ${plural(written, 'waiver')} to pack.yaml`, details: left, next: `pack build ${pack}` };
  if (waived.length > 0)
    return {
      verdict: 'Nothing was written',
      details: left,
      next: 'to waive all of these, pass --all in place of --dry-run',
    };
  const [first] = findings;
  if (!first) return { verdict: 'There is nothing to waive', details: left };
  const place = shellWord([first.path, first.line, first.column].filter((part) => part !== null).join(':'));
  return {
    verdict: 'Nothing was waived',
    next:
      areaOf(first.code) === 'source'
        ? undefined
        : `pack waive ${pack} ${place} --reason "why it is harmless", or --all for every one listed`,
  };
}
