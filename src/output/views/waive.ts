import { plural, shellWord } from '../../model/text.js';
import type { WaiveResult } from '../../operations/waive.js';
import type { View } from '../view.js';

export function waiveView({ findings, waived, written, remaining }: WaiveResult, typedPack: string): View {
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
    next: first.code.startsWith('source/')
      ? undefined
      : `pack waive ${pack} ${place} --reason "why it is harmless", or --all for every one listed`,
  };
}
