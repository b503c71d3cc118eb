import type { Finding } from '../../core/finding.js';
import { markdownText } from '../../core/text.js';
import type { Component, LicensesResult } from '../component.js';
import { differences, holderLabel, licenseLabel, pinLabel, stateLabel } from './wording.js';

const COLUMNS: readonly [string, (component: Component) => string][] = [
  ['Component', ({ path }) => path],
  ['Licence', licenseLabel],
  ['Holder', holderLabel],
  ['Source', ({ source }) => source ?? ''],
  ['Pin', pinLabel],
  ['State', stateLabel],
  ['Obligations', ({ obligations }) => obligations.join('; ')],
  ['Verdict', ({ verdict }) => verdict],
];

/** A page to publish beside a pack. */
export function markdownDocument({ name, version, components, findings, waived }: LicensesResult): string {
  const row = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const changes = components.flatMap((component) =>
    differences(component).map(([kind, words]) => `In ${component.path}, ${kind}: ${words}`),
  );
  const lines = [
    `# Licences of ${markdownText(`${name} ${version ?? ''}`)}`,
    '',
    row(COLUMNS.map(([title]) => title)),
    row(COLUMNS.map(() => '---')),
    ...components.map((component) => row(COLUMNS.map(([, cell]) => markdownText(cell(component))))),
    ...section('Differences from the listed texts', changes),
    ...section('Findings', findings.map(describe)),
    ...section(
      'Waived',
      waived.map((found) => `${describe(found)}. Reason: ${found.reason}`),
    ),
  ];
  return `${lines.join('\n')}\n`;
}

function describe({ severity, code, path, message }: Finding): string {
  return `${severity} ${code} in ${path}: ${message}`;
}

function section(title: string, items: readonly string[]): string[] {
  return items.length === 0 ? [] : ['', `## ${title}`, '', ...items.map((item) => `- ${markdownText(item)}`)];
}
