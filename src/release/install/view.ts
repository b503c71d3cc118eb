import type { CommonFlags } from '../../core/command.js';
import { plural, shellWord } from '../../core/text.js';
import { columns, firstLines, type View } from '../../core/view.js';
import { behaviourRows } from '../../hermes/behaviour/summary.js';
import { whatChangedIn } from '../installed/change-note.js';
import { answerRows, listRows, verifyView, warningRows } from '../verify/command.js';
import type { InstallOptions, InstallPlan, InstallResult } from './result.js';

const VERBS: Record<InstallPlan['action'], [planned: string, done: string]> = {
  install: ['install', 'Installed'],
  upgrade: ['upgrade to', 'Upgraded to'],
  downgrade: ['go back to', 'Went back to'],
  reinstall: ['reinstall', 'Reinstalled'],
  'take-over': ['take over the profile with', 'Took over the profile with'],
  none: ['keep', 'Already installed:'],
};

export const FOLLOW_THE_HINTS = 'follow the hint under each finding above';

export type ViewFlags = CommonFlags & InstallOptions;

/**
 * Makes the `confirm` callback that prints a plan and asks at the terminal. `wasShown` collects the profiles whose
 * plans it printed, so that the final report does not repeat them.
 */
export function askingAtTerminal(flags: ViewFlags): { confirm: InstallOptions['confirm']; wasShown: Set<unknown> } {
  const wasShown = new Set<unknown>();
  const confirm = async (result: InstallResult): Promise<boolean> => {
    if (!flags.ask) return false;
    wasShown.add(result.plan?.profile);
    return flags.ask(result, installView(result, flags), 'Go ahead?');
  };
  return { confirm, wasShown };
}

/** The text output of `pack install`: what was or would be changed, or else why the release was refused. */
export function installView(result: InstallResult, flags: ViewFlags): View {
  const { ok, plan, installed } = result;
  const pack = result.name === null ? (plan?.profile ?? result.archive.path) : `${result.name} ${result.version}`;
  const refused = {
    verdict: `Not installed: ${pack}; nothing was changed`,
    next: FOLLOW_THE_HINTS,
  };
  if (plan === null)
    return result.findings.some(({ code }) => code.startsWith('install/'))
      ? refused
      : verifyView(result, flags.verbose);
  const [planned, done] = VERBS[plan.action];
  const from = plan.from !== null && plan.from !== result.version ? `, from ${plan.from}` : '';
  return {
    body: columns(planRows(result, flags.verbose)),
    verdict: ok ? `${installed ? done : `Would ${planned}`} ${pack}${from}` : refused.verdict,
    details: columns(detailRows(result, flags)),
    next: installed ? nextStep(plan) : ok ? undefined : refused.next,
  };
}

const NOTE_LINES_SHOWN = 40;

/**
 * The rows that show what the release does and changes. For an upgrade, they list only the behaviour that changed,
 * because the operator has already accepted the rest.
 */
export function planRows(
  { plan, changeNote, behaviour, behaviourChanges }: InstallResult,
  verbose: boolean,
): string[][] {
  if (plan === null || plan.action === 'none') return [];
  const note = verbose ? (changeNote?.trim().split(/\r?\n/) ?? []) : whatChangedIn(changeNote ?? '');
  const changes =
    behaviourChanges?.length === 0 ? ['no change found in settings, jobs, hooks or scripts'] : (behaviourChanges ?? []);
  return [
    ...listRows('changeNote', firstLines(note, verbose, NOTE_LINES_SHOWN), true),
    ...listRows('behaviour', changes, true),
    ...(behaviourChanges === null || verbose ? behaviourRows(behaviour, verbose) : []),
    ...changeRows(plan, verbose),
  ];
}

export function detailRows(result: InstallResult, flags: ViewFlags): string[][] {
  const { plan, installed, originals } = result;
  if (plan === null) return [];
  const kept = new Set(result.findings.filter(({ code }) => code === 'install/kept').map(({ path }) => path));
  const enabling = (plugin: string): string => `hermes -p ${plan.profile} plugins enable ${shellWord(plugin)}`;
  const back =
    installed && plan.previous && `pack install ${shellWord(plan.previous)} ${flagsToGoBack(result, plan, flags)}`;
  return [
    ['profile', plan.path],
    ...originRows(result),
    ['checked against', result.restsOn],
    ...answerRows(result),
    ...warningRows(result),
    ...(plan.hermes ? [['needs', `Hermes ${plan.hermes}`]] : []),
    ...listRows('to set in .env', plan.variablesToSet.map(variableLine), true),
    ...listRows('to enable a plugin', installed ? result.pluginsToEnable.map(enabling) : [], true),
    ...listRows('kept as you left it', [...kept], flags.verbose),
    ...(originals ? [['your originals', originals]] : []),
    ...(back ? [['to go back', back]] : []),
    ...(plan.gatewayRunning && !installed ? [['gateway', 'running; it must be stopped if a job changes']] : []),
  ];
}

function originRows({ origin, earlierOrigin: earlier }: InstallResult): string[][] {
  const withEarlier = (now: string | null | undefined, before: string | null | undefined): string =>
    `${now ?? 'none'}${before && before !== now ? ` (was ${before})` : ''}`;
  const [key, earlierKey] = [origin?.signer?.fingerprint, earlier?.signer?.fingerprint];
  return [
    ['source', withEarlier(origin?.source, earlier?.source)],
    ...(key || earlierKey ? [['signing key', withEarlier(key, earlierKey)]] : []),
  ];
}

function flagsToGoBack({ origin, earlierOrigin }: InstallResult, { profile }: InstallPlan, flags: ViewFlags): string {
  const [key, earlierKey] = [origin?.signer?.fingerprint, earlierOrigin?.signer?.fingerprint];
  const repeated = [
    flags.acceptWaivers && '--accept-waivers',
    flags.anyHermes && '--any-hermes',
    flags.foreign && '--foreign',
    key && key !== earlierKey && (earlierKey ? `--accept-key ${earlierKey}` : '--accept-unsigned'),
  ];
  return ['--name', profile, ...repeated.filter(Boolean)].join(' ');
}

function variableLine({ name, required, description }: InstallPlan['variablesToSet'][number]): string {
  return `${name}${required ? '' : ' (optional)'}${description ? `: ${description}` : ''}`;
}

function changeRows({ action: overall, changes }: InstallPlan, verbose: boolean): string[][] {
  return (['add', 'update', 'remove'] as const).flatMap((action) => {
    const these = changes.filter((change) => change.action === action);
    const files = these.filter(({ kind }) => kind === 'file').map(({ name }) => name);
    const others = these
      .filter(({ kind }) => kind !== 'file')
      .map(({ kind, name }) => `${kind} ${name}${kind === 'job' && action === 'add' ? ' (paused)' : ''}`);
    const listed = overall === 'install' && action === 'add' && !verbose ? [plural(files.length, 'file')] : files;
    return [...listRows(action, others, true), ...listRows(others.length > 0 ? '' : action, listed, verbose)];
  });
}

export function nextStep({ action, profile, changes, variablesToSet, gatewayRunning }: InstallPlan): string {
  const steps = [
    variablesToSet.some(({ required }) => required) && 'set the variables above',
    action === 'install' && `choose a model with \`hermes -p ${profile} model\``,
    changes.some(({ kind, action }) => kind === 'job' && action === 'add') &&
      `start a paused job with \`hermes -p ${profile} cron resume <name>\``,
    `run \`hermes -p ${profile} ${gatewayRunning && action !== 'none' ? 'gateway restart' : 'chat'}\``,
  ];
  return steps.filter(Boolean).join('; ');
}
