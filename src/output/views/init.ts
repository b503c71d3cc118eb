import { plural, shellWord } from '../../model/text.js';
import type { InitResult } from '../../operations/init/init.js';
import { columns, type View } from '../view.js';
import { someOf } from './changes.js';

const ORIGINS = { own: '', hermes: 'from Hermes', hub: 'from a hub' } as const;

export function starterView({ ok, folder, pack, files }: InitResult): View {
  return {
    verdict: `Created ${folder}`,
    details: files,
    next: ok
      ? `edit pack.yaml, SOUL.md and the skill, then \`pack build ${shellWord(pack)}\``
      : `correct pack.yaml, then \`pack build ${shellWord(pack)}\``,
  };
}

export function copyView(result: InitResult, verbose: boolean): View {
  const { folder, skills, variables, leftOut } = result;
  const reasons = [...new Set(leftOut.map(({ reason }) => reason))];
  const pathsFor = (why: string): string[] => leftOut.filter(({ reason }) => reason === why).map(({ path }) => path);
  return {
    body: [
      ...columns(skills.map(({ path, origin }) => ['copied  ', path, ORIGINS[origin]])),
      ...reasons.map(
        (reason) => `left out  ${reason}: ${someOf(pathsFor(reason), verbose, reason.startsWith('bundled') ? 2 : 12)}`,
      ),
    ],
    verdict: `Created ${folder} with ${plural(skills.length, 'skill')}; the profile was not changed`,
    details: [
      'check the description, licence and authors in pack.yaml',
      'add the names of people, clients and projects to pack.private.yaml: no rule can guess them',
      ...(variables.length > 0 ? [`users will be asked for ${someOf(variables, verbose, 12)}`] : []),
    ],
    next: stepsToBuild(result, result.pack),
  };
}

export function stepsToBuild({ findings }: Pick<InitResult, 'findings'>, typedPack: string): string {
  const pack = shellWord(typedPack);
  const errors = findings.filter(({ severity }) => severity === 'error');
  const fixable = errors.filter(({ code }) => /^(?:secret|identity|unicode)\//.test(code));
  const steps = [
    ...(fixable.length > 0 ? [`\`pack scrub ${pack} --fix\``] : []),
    ...(fixable.length < errors.length ? [`correct the ${fixable.length > 0 ? 'other ' : ''}errors above`] : []),
    `\`pack build ${pack}\``,
  ];
  return steps.join(', then ');
}
