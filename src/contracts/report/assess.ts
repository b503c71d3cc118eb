import { listAt, missingFields, type Problem, problemsIn, valueAt } from '../../core/shape.js';
import { envelope } from './fields.js';

export interface Assessment {
  /** The highest level that the report reaches. Null if the report is invalid. */
  level: ReportLevel | null;
  /** Fields that have the wrong form, and missing fields that every report needs. */
  invalid: Problem[];
  /** What the report still needs in order to reach the level that was asked for. */
  lacking: Problem[];
  /** Things that are valid, but probably not what the sender meant. */
  doubts: Problem[];
}

/** Validates a report, and works out which conformance level it reaches. */
export function assessReport(report: unknown, wanted: ReportLevel): Assessment {
  const invalid = problemsIn(report, envelope);
  const gaps = REPORT_LEVELS.map((level) =>
    GAPS[level](report).map(({ at, message }) => ({ at, message: `${message} (${level} needs it)` })),
  );
  const firstUnmet = gaps.findIndex((problems) => problems.length > 0);
  const reached = REPORT_LEVELS.at(firstUnmet === -1 ? -1 : firstUnmet - 1) as ReportLevel;
  return {
    level: invalid.length > 0 ? null : reached,
    invalid,
    lacking: gaps.slice(0, REPORT_LEVELS.indexOf(wanted) + 1).flat(),
    doubts: invalid.length > 0 ? [] : missingVersion(report).concat(reversedTimes(report)),
  };
}

const WARNINGS = ['report', 'warnings'];
const PATTERNS = ['memory', 'learned_patterns'];

/** For each level, finds what a report lacks of the things that this level adds to the one before. */
const GAPS: Record<ReportLevel, (report: unknown) => Problem[]> = {
  L0: () => [],
  L1: (report) => missingInEach(report, WARNINGS, ['severity', 'category', 'status']),
  L2: (report) => missingInEach(report, WARNINGS, ['fingerprint', 'first_seen', 'last_seen', 'count']),
  L3: (report) =>
    listAt(report, ...PATTERNS).length === 0
      ? [{ at: PATTERNS, message: 'holds no pattern' }]
      : missingInEach(report, PATTERNS, ['fingerprint', 'status']),
  L4: (report) =>
    describesItself(report) ? [] : [{ at: ['telemetry'], message: 'or project_info.skills must hold something' }],
};

/** Finds the missing fields in each item of a list. It stops at about 1,000 problems, to limit the work. */
function missingInEach(report: unknown, list: string[], fields: string[]): Problem[] {
  const problems: Problem[] = [];
  for (const [index, item] of listAt(report, ...list).entries()) {
    if (problems.length < 1000) problems.push(...missingFields(item, fields, [...list, index]));
  }
  return problems;
}

function describesItself(report: unknown): boolean {
  const signals = ['spans', 'metrics', 'events'].map((kind) => listAt(report, 'telemetry', kind));
  return [...signals, listAt(report, 'project_info', 'skills')].some((list) => list.length > 0);
}

export function statesVersion(report: unknown): boolean {
  return ['arp_version', 'ars_version'].some((key) => valueAt(report, key) !== undefined);
}

function missingVersion(report: unknown): Problem[] {
  return statesVersion(report) ? [] : [{ at: ['arp_version'], message: 'is missing, so a reader has to guess it' }];
}

function reversedTimes(report: unknown): Problem[] {
  const time = (item: unknown, key: string): number => Date.parse(String(valueAt(item, key)));
  return [WARNINGS, PATTERNS].flatMap((list) =>
    listAt(report, ...list).flatMap((item, index) =>
      time(item, 'last_seen') < time(item, 'first_seen')
        ? [{ at: [...list, index, 'last_seen'], message: 'is earlier than first_seen' }]
        : [],
    ),
  );
}

export type ReportLevel = 'L0' | 'L1' | 'L2' | 'L3' | 'L4';

/** The conformance levels of the AgentMinds Reporting Profile. Each level includes all those before it. */
export const REPORT_LEVELS: readonly ReportLevel[] = ['L0', 'L1', 'L2', 'L3', 'L4'];
