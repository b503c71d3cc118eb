export type ReportLevel = 'L0' | 'L1' | 'L2' | 'L3' | 'L4';

/** ARP's conformance levels. Each includes all those before it. */
export const REPORT_LEVELS: readonly ReportLevel[] = ['L0', 'L1', 'L2', 'L3', 'L4'];
