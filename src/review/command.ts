import type { Command, CommonFlags } from '../core/command.js';
import { flag, reply } from '../core/command.js';
import { byteSize, plural, shellWord } from '../core/text.js';
import type { View } from '../core/view.js';
import { VERIFY_FLAGS, verifyView } from '../release/verify/command.js';
import type { ReviewOptions } from './gather.js';
import type { ReviewResult } from './review.js';
import { review } from './review.js';

export const commands: Command[] = [
  {
    usage: 'review <archive>',
    description: 'verify an archive, and write one HTML page about it',
    examples: ['review dist/sitebase-1.0.0.tgz'],
    flags: [
      ...VERIFY_FLAGS,
      flag('--out <file>', 'the page (default: <name>-<version>.review.html, beside the archive)'),
      flag('--previous <archive>', 'show what changed since this archive or pack'),
    ],
    run: async (flags: CommonFlags & ReviewOptions, archive: string) =>
      reply(await review(archive, flags), (result) => reviewView(result, flags.verbose)),
  },
];

function reviewView(result: ReviewResult, verbose: boolean | undefined): View {
  const { path, bytes, withheld } = result.page;
  const gaps = withheld > 0 ? `; ${plural(withheld, 'file')} without a preview` : '';
  return { ...verifyView(result, verbose), next: `open ${shellWord(path)} in a browser (${byteSize(bytes)}${gaps})` };
}
