import { plural } from '../../model/text.js';
import type { CheckResult } from '../../operations/check.js';
import type { View } from '../view.js';

export function checkView({ ok, checked, findings }: CheckResult): View {
  const parts = [
    ...(checked.soul ? ['SOUL.md'] : []),
    ...(checked.skills > 0 ? [plural(checked.skills, 'skill')] : []),
    ...checked.settings,
    ...(checked.contracts ? ['contracts'] : []),
    ...checked.nested.map((folder) => `${folder}/`),
  ];
  const blocksSoul = findings.some(({ code }) => code.startsWith('soul/blocked'));
  return {
    verdict: `${checked.name} ${ok ? 'passes' : 'fails'} the check`,
    details: parts.length > 0 ? [`checked: ${parts.join(', ')}`] : [],
    next:
      blocksSoul && checked.kind === 'pack'
        ? 'reword the SOUL and fix any other error, then run this again; `pack waive` records a deliberate exception'
        : undefined,
  };
}
