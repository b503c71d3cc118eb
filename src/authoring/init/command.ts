import type { Command, CommonFlags } from '../../core/command.js';
import { flag, reply } from '../../core/command.js';
import { areaOf } from '../../core/finding.js';
import type { Outcome } from '../../core/outcome.js';
import { isError } from '../../core/question-parts.js';
import { plural, shellWord } from '../../core/text.js';
import { columns, type View } from '../../core/view.js';
import { someOf } from '../changes-view.js';
import { JOBS } from '../profile/read-profile.js';
import type { InitOptions, InitResult } from './init.js';
import { init } from './init.js';

export const FROM_FLAG = flag('--from <profile>', 'a Hermes profile: its name, its folder or its export');

/** `pack init`, and the text that it prints for a starter pack or for a copy of a profile. */
export const commands: Command[] = [
  {
    usage: 'init <name>',
    description: 'start packs/<name>, empty or from a Hermes profile, or adopt an existing repository',
    examples: ['init helper', 'init helper --from default', 'init ./repository'],
    flags: [
      FROM_FLAG,
      flag('--skill <name>', 'copy only this skill or category of the profile', { repeatable: true }),
      flag('--description <text>', 'what the agent does'),
      flag('--license <id>', "the licence of your own content (default: the profile's, else MIT)"),
      flag('--author <name>', 'an author, as it is to be published', { repeatable: true }),
    ],
    run: async (flags: CommonFlags & InitOptions, name: string) =>
      reply(await init(name, flags), (result) =>
        flags.from === undefined ? starterView(result) : copyView(result, flags.verbose),
      ),
  },
];

const ORIGINS = { own: '', hermes: 'from Hermes', hub: 'from a hub' } as const;

function starterView(result: InitResult): View {
  const { ok, folder, pack, files, adopted } = result;
  if (adopted) {
    const details = [
      'check the description, licence and authors in pack.yaml',
      `a build scrubs only what ships; \`pack scrub ${shellWord(pack)}\` also reads the other files of the repository`,
    ];
    return { verdict: `Wrote ${files.join(' and ')} in ${folder}`, details, next: stepsToBuild(result, pack) };
  }
  return {
    verdict: `Created ${folder}`,
    details: files,
    next: ok
      ? `edit pack.yaml, SOUL.md and the skill, then \`pack build ${shellWord(pack)}\``
      : `correct pack.yaml, then \`pack build ${shellWord(pack)}\``,
  };
}

function copyView(result: InitResult, verbose: boolean): View {
  const { folder, files, skills, variables, leftOut } = result;
  const reasons = [...new Set(leftOut.map(({ reason }) => reason))];
  const pathsFor = (why: string): string[] => leftOut.filter(({ reason }) => reason === why).map(({ path }) => path);
  return {
    body: [
      ...columns(skills.map(({ path, origin }) => ['copied  ', path, ORIGINS[origin]])),
      ...files.filter((path) => /^(?:cron|hooks|scripts)\//.test(path)).map((path) => `copied    ${path}`),
      ...reasons.map((reason) => {
        const paths = pathsFor(reason);
        // A long list, such as that of Hermes's bundled skills, needs only a sample.
        return `left out  ${reason}: ${someOf(paths, verbose, paths.length > 12 ? 2 : 12)}`;
      }),
    ],
    verdict: `Created ${folder} with ${plural(skills.length, 'skill')}; the profile was not changed`,
    details: [
      'check the description, licence and authors in pack.yaml',
      'add the names of people, clients and projects to pack.private.yaml: no rule can guess them',
      ...(files.includes(JOBS) ? [`read ${JOBS}, and delete the jobs that are only useful to you`] : []),
      ...(variables.length > 0 ? [`users will be asked for ${someOf(variables, verbose, 12)}`] : []),
    ],
    next: stepsToBuild(result, result.pack),
  };
}

/** The "Next:" line after `init` or `sync`: the steps that remain before the pack can be built. */
export function stepsToBuild({ findings, questions }: Outcome, typedPack: string): string {
  const pack = shellWord(typedPack);
  const errors = findings.filter(isError);
  const fixable = errors.filter(({ code }) => areaOf(code) === 'scrub');
  const steps = [
    ...(fixable.length > 0 ? [`\`pack scrub ${pack} --fix\``] : []),
    ...(fixable.length < errors.length ? [`correct the ${fixable.length > 0 ? 'other ' : ''}errors above`] : []),
    ...(questions.length > 0 ? ['answer the questions'] : []),
    `\`pack build ${pack}\``,
  ];
  return steps.join(', then ');
}
