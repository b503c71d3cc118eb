import type { Command, CommonFlags } from '../core/command.js';
import { flag, REVIEWS_FLAG, reply } from '../core/command.js';
import { byteSize, plural, shellWord } from '../core/text.js';
import { columns, type View } from '../core/view.js';
import { behaviourRows } from '../hermes/behaviour/summary.js';
import { VERIFY_FLAGS, verifyView } from '../release/verify/command.js';
import { type ApproveOptions, approve } from './approve.js';
import { approveView } from './approve-view.js';
import type { ReviewOptions } from './gather.js';
import { sourceVerdict } from './page/summary.js';
import type { ReviewResult } from './review.js';
import { review } from './review.js';

/** The `pack review` and `pack approve` commands. */
export const commands: Command[] = [
  {
    usage: 'review <target>',
    description: 'verify an archive or a pack source, and write one HTML page about it',
    examples: ['review dist/sitebase-1.0.0.tgz', 'review sitebase'],
    flags: [
      ...VERIFY_FLAGS,
      flag('--out <file>', 'the page (default: <name>-<version>.review.html, beside an archive, or in dist/)'),
      flag(
        '--previous <archive|dir|remote>',
        'show what changed since this archive or pack, or since the last release in this folder or git remote',
      ),
    ],
    run: async (flags: CommonFlags & ReviewOptions, target: string) =>
      reply(await review(target, flags), (result) => reviewView(result, flags.verbose)),
  },
  {
    usage: 'approve <target> [place...]',
    description: 'list what needs your decision, or approve the places that you name from that list',
    examples: ['approve dist/sitebase-1.0.0.tgz --reviews reviews.yaml --reason "Read in full" --all'],
    flags: [
      flag('--reviews <file>', 'your file of decisions, which is created if it does not exist', { required: true }),
      flag('--reason <text>', 'why you accept it; this is recorded with each decision'),
      flag('--all', 'approve everything that has no decision yet'),
      flag('--licenses', 'list and approve only licences and the findings about them'),
      flag('--by <name>', 'who decides (default: your name in git, or else your login)'),
      flag('--previous <archive|dir|remote>', 'the release that you approved, to show what changed since then'),
      ...VERIFY_FLAGS.filter((each) => each !== REVIEWS_FLAG),
    ],
    run: async (flags: CommonFlags & ApproveOptions, target: string, at: string[]) =>
      reply(await approve(target, { ...flags, at }), (result) => approveView(result, flags.verbose)),
  },
];

function reviewView(result: ReviewResult, verbose: boolean | undefined): View {
  const { path, bytes, withheld } = result.page;
  const gaps = withheld > 0 ? `; ${plural(withheld, 'file')} without a preview` : '';
  const next = `open ${shellWord(path)} in a browser (${byteSize(bytes)}${gaps})`;
  if (!result.isSource) return { ...verifyView(result, verbose), next, answerIn: null };
  const subject = result.name === null ? result.archive.path : `${result.name} ${result.version}`;
  return {
    verdict: `${sourceVerdict(result.ok)}: ${subject}`,
    details: columns(behaviourRows(result.behaviour, verbose)),
    next: result.questions.length > 0 ? `${next}; before a build, the pack's author must answer the questions` : next,
  };
}
