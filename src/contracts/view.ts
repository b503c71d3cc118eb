import { plural } from '../core/text.js';
import { columns, type View } from '../core/view.js';
import type { RouteMatch } from './capability/route.js';
import type { DetectResult } from './operations/detect.js';
import type { FingerprintsResult } from './operations/fingerprint.js';
import type { RouteResult } from './operations/route.js';
import type { SelectResult } from './operations/select.js';
import type { ValidateReportsResult } from './operations/validate-reports.js';

// This file turns the results of the contract commands into their text output for the terminal.

export function selectView({ ok, skills, decisions }: SelectResult, verbose: boolean): View {
  const shown = decisions.filter(({ selected }) => selected || verbose);
  const rows = shown.map(({ name, selected, reasons }) => [
    ...(verbose ? [selected ? 'yes' : 'no'] : []),
    name,
    reasons.join('; '),
  ]);
  return {
    body: columns(rows),
    verdict: `Selected ${skills.length} of ${plural(decisions.length, 'skill')}`,
    next: ok && shown.length < decisions.length ? 'add --verbose to see why the others do not apply' : undefined,
  };
}

export function routeView({ candidates, topic }: RouteResult): View {
  const [match, ...others] = candidates;
  if (match === undefined) return { verdict: 'No capability matches' };
  if (others.length > 0) {
    const details = columns(candidates.map((each) => [each.capability, matchReason(each)]));
    return { verdict: `${candidates.length} capabilities compete`, details };
  }
  return {
    verdict: `${match.capability}, ${matchReason(match)}`,
    details: [...(match.via === 'name' && topic !== '' ? [`topic: ${topic}`] : []), `read: ${match.instructions}`],
  };
}

function matchReason({ via, trigger, priority, pattern }: RouteMatch): string {
  if (via === 'trigger') return `by trigger ${trigger} "${pattern}" (${priority} priority)`;
  return via === 'fallback' ? 'as the fallback' : `by ${via}`;
}

export function detectView(result: DetectResult): View {
  const { language, confidence, packageManager, lockfile, commands, candidates } = result;
  const rows = Object.entries(commands).map(([name, found]) =>
    found ? [name, found.command, `${found.source} (${found.from})`] : [name, '-'],
  );
  return {
    body: columns(rows),
    verdict: `${language}, confidence ${confidence}`,
    details: [
      ...(packageManager === null
        ? []
        : [`package manager: ${packageManager} (${lockfile ?? "the adapter's default"})`]),
      ...candidates.map(
        (each) => `${each.language === language ? 'found' : `also ${each.language}`}: ${each.files.join(', ')}`,
      ),
    ],
  };
}

export function reportsView({ ok, level, reports }: ValidateReportsResult, wanted: string): View {
  const rows = reports.map((report) => [report.path, report.level ?? 'invalid']);
  const body = reports.length > 1 ? columns(rows) : [];
  if (level === null) return { body, verdict: 'Not valid' };
  const reached = `${reports.length > 1 ? 'every report reaches' : 'the report reaches'} ${level}`;
  return { body, verdict: !ok && level < wanted ? `Below ${wanted}: ${reached}` : `Valid: ${reached}` };
}

export function fingerprintsView({ fingerprints }: FingerprintsResult): View {
  return {
    body: columns(fingerprints.map((fingerprint, index) => [`report.warnings[${index}]`, fingerprint ?? '-'])),
    verdict: `Fingerprinted ${fingerprints.filter(Boolean).length} of ${plural(fingerprints.length, 'warning')}`,
  };
}
