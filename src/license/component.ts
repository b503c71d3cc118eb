import type { Finding } from '../core/finding.js';
import type { Outcome } from '../core/outcome.js';
import type { SourceType } from '../core/record.js';
import { markdownText } from '../core/text.js';
import { NOT_COMPARED } from './provenance-files.js';

export type Verdict = 'ok' | 'warning' | 'error';

/** What the licence of a component was read from. */
export type Basis = 'text' | 'notice' | 'altered text' | 'unknown text' | 'declaration' | 'none';

/** A part of a pack with terms of its own: the root, a vendored or separately licensed folder, a font or a file. */
export interface Component {
  /** The root is ".". */
  path: string;
  kind: 'root' | 'vendored' | 'folder' | 'font' | 'file';
  /** An SPDX expression; null when the text is not that of a listed licence. */
  license: string | null;
  /** What pack.yaml, a record, package.json or a skill says that the licence is. */
  declared: string | null;
  basis: Basis;
  /** The listed licence that an altered text comes closest to. */
  resembles: string | null;
  licenseFiles: string[];
  /**
   * The words that the licence file adds to the listed text, whether harmless or not, except copyright lines and
   * titles.
   */
  added: string[];
  removed: string[];
  copyright: string | null;
  source: string | null;
  sourceType: SourceType | null;
  ref: string | null;
  pin: string | null;
  /**
   * False if the files match a pin that was fetched from upstream. Null if nothing was compared and no change is
   * declared.
   */
  modified: boolean | null;
  obligations: string[];
  verdict: Verdict;
  /** The file's sha256, or for a folder that of its files' list of hashes. Only `licenses` sets it. */
  sha256?: string;
  /** The text of the terms, if they are not those of a listed licence. Only `licenses` sets it. */
  unlistedText?: string;
}

export interface LicensesResult extends Outcome {
  name: string;
  /** Null for a plain folder and for an archive without a manifest. */
  version: string | null;
  released: string | null;
  /** Empty if there is no pack.yaml or manifest to name them. */
  authors: string[];
  components: Component[];
  /** The verdict on each input, if several were given. */
  inputs?: InputVerdict[];
}

export interface InputVerdict {
  path: string;
  ok: boolean;
  /** Such as "ok" or "failed". */
  verdict: string;
  /** What stops the input from passing, such as "2 errors, 1 to decide". Empty when it passes. */
  holding: string;
  licenses: string[];
}

export function licenseLabel({ license, basis, resembles, declared }: Component): string {
  if (basis === 'notice') return `${license} (notice, not full text)`;
  if (basis === 'declaration') return `${license} (declared, no text)`;
  if (basis === 'altered text') return resembles ? `altered ${resembles}` : 'altered text';
  if (basis === 'unknown text') return declared ? `unlisted terms (declared ${declared})` : 'unlisted terms';
  return license ?? 'none';
}

export function holderLabel({ copyright }: Component): string {
  return copyright?.replace(/(?<=^|; )(?:copyright:? |\(c\) ?|© ?)+/gi, '') ?? '';
}

export function stateLabel({ modified, sourceType }: Component): string {
  if (modified === null) return sourceType === null ? '' : NOT_COMPARED;
  return modified ? 'modified' : 'unmodified';
}

export function pinLabel({ pin, ref }: Component): string {
  return [pin, ref !== null && ref !== pin && `(labelled ${ref})`].filter(Boolean).join(' ');
}

/** The words that the licence file adds to the listed text, and those that it lacks. */
export function differences({ added, removed }: Component): [string, string][] {
  return [
    ...added.map((words): [string, string] => ['added', words]),
    ...removed.map((words): [string, string] => ['removed', words]),
  ];
}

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

/** Formats the result as a Markdown page to publish beside a pack. */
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
