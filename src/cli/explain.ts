import { type Command, type CommonFlags, reply } from '../core/command.js';
import { PackError } from '../core/errors.js';
import { CATALOGUE, type Code } from '../core/finding.js';
import { conclude } from '../core/outcome.js';
import { didYouMean } from '../core/suggest.js';
import { redactor } from '../scrub/redactor.js';

/** `pack explain`, which prints the catalogue's entry for a finding code. */
export const commands: Command[] = [
  {
    usage: 'explain <code>',
    description: "print a finding's cause and remedy",
    examples: ['explain identity/home-path', 'explain secret'],
    async run({ format }: CommonFlags, typed: string) {
      const unmasked = (text: string): string => redactor().clear(text);
      const entries = codesFor(typed.trim().toLowerCase()).map((code) => {
        const { severity, summary, hint } = CATALOGUE[code];
        return { code, severity, summary: unmasked(summary), hint: unmasked(hint) };
      });
      const pages = entries.map(
        ({ code, severity, summary, hint }) =>
          `${code} (${severity})\n  Cause:  ${summary}\n  Remedy: ${hint.replaceAll('\n', '\n          ')}\n`,
      );
      const text = (): string | undefined => (format === 'text' ? pages.join('\n') : undefined);
      return reply({ ...conclude([]), entries }, () => ({ verdict: typed }), text);
    },
  },
];

/** The codes that match a whole code such as `secret/token`, or one half of a code such as `secret`. */
function codesFor(typed: string): Code[] {
  const all = Object.keys(CATALOGUE) as Code[];
  const named = all.filter((code) => code === typed || code.split('/').includes(typed));
  if (named.length > 0) return named;
  throw new PackError(
    'not-found',
    `there is no finding code "${typed}"${didYouMean(typed, all)}`,
    `To list a group of codes, give its name: ${[...new Set(all.map((code) => code.split('/')[0]))].sort().join(', ')}.`,
  );
}
