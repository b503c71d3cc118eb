import type { Command, CommonFlags } from '../core/command.js';
import { ACCEPT_WAIVERS_FLAG, POLICY_FLAG, REVIEWS_FLAG, reply, WITH_FLAG } from '../core/command.js';
import { isWaitingForAnswers } from '../core/question-parts.js';
import { plural } from '../core/text.js';
import { verdictTable } from '../core/verdict-table.js';
import { columns, type View } from '../core/view.js';
import type { Component, InputVerdict, LicensesResult } from './component.js';
import { differences, holderLabel, licenseLabel, markdownDocument, pinLabel, stateLabel } from './component.js';
import type { LicensesOptions } from './operations/licenses.js';
import { licenses } from './operations/licenses.js';
import { cycloneDxDocument, spdxDocument } from './sbom.js';

const DOCUMENTS: Readonly<Record<string, (result: LicensesResult) => string>> = {
  markdown: markdownDocument,
  cyclonedx: cycloneDxDocument,
  spdx: spdxDocument,
};

/** `pack licenses` prints the licences of a pack's parts as a table, a Markdown page or a bill of materials. */
export const commands: Command[] = [
  {
    usage: 'licenses <path...>',
    alias: 'licences',
    description: 'show the licence and provenance of each component',
    examples: ['licenses sitebase', 'licenses dist/sitebase-1.0.0.tgz --format spdx'],
    formats: Object.keys(DOCUMENTS),
    flags: [POLICY_FLAG, REVIEWS_FLAG, WITH_FLAG, ACCEPT_WAIVERS_FLAG],
    run: async (flags: CommonFlags & LicensesOptions, paths: string[]) => {
      const found = await licenses(paths, {
        ...flags,
        inventory: flags.format === 'json' || flags.format in DOCUMENTS,
      });
      return reply(found, (result) => licensesView(result, flags.verbose), DOCUMENTS[flags.format]);
    },
  },
];

const MOST_DIFFERENCES = 6;

function licensesView(result: LicensesResult, verbose: boolean): View {
  const { ok, name, components, inputs = [] } = result;
  if (inputs.length > 1 && !verbose) return inputsView(inputs);
  const refused = components.filter(({ verdict }) => verdict === 'error').length;
  const count = plural(components.length, 'component');
  const isPinned = components.some(({ pin }) => pin !== null);
  return {
    body: components.length === 0 ? [] : [...table(result, verbose), ...obligations(components)],
    verdict: ok
      ? `${name}: ${count}, none refused`
      : isWaitingForAnswers(result)
        ? `${name}: ${count}, waiting for answers`
        : `${name}: ${refused > 0 ? `${refused} of ${count} refused` : 'not accepted'}`,
    details: isPinned
      ? [
          'Sources and pins are shown as recorded. To compare the files with their upstream, run `pack verify --upstream`.',
        ]
      : [],
  };
}

function inputsView(inputs: readonly InputVerdict[]): View {
  const rows = inputs.map(({ verdict, path, holding, licenses }) => ({
    verdict,
    path,
    remark: holding || licenses.join(', '),
  }));
  return {
    verdict: `The licences of ${inputs.filter(({ ok }) => ok).length} of ${inputs.length} pass`,
    details: [...verdictTable(rows), '--verbose lists every component.'],
  };
}

function table(result: LicensesResult, verbose: boolean): string[] {
  const { components } = result;
  const held = isWaitingForAnswers(result) ? 'question' : 'error';
  const rows = components.map((component) => [
    component.verdict === 'error' ? held : component.verdict,
    component.path,
    licenseLabel(component),
    holderLabel(component),
  ]);
  const [heading = '', ...lines] = columns([['VERDICT', 'COMPONENT', 'LICENCE', 'HOLDER'], ...rows]);
  const notes = components.map((component) => notesOn(component, verbose).map((note) => `           ${note}`));
  return [heading, ...lines.flatMap((line, at) => [line, ...(notes[at] ?? [])])];
}

function notesOn(component: Component, verbose: boolean): string[] {
  const pin = pinLabel(component);
  const origin = `from ${component.source ?? 'an unstated source'}${pin && ` at ${pin}`}, ${stateLabel(component)}`;
  const all = differences(component).map(([kind, words]) => `${kind}: ${words}`);
  const shown = verbose ? all : all.slice(0, MOST_DIFFERENCES);
  return [
    ...(component.kind === 'vendored' ? [origin] : []),
    ...shown,
    ...(shown.length < all.length ? [`and ${all.length - shown.length} more (--verbose shows all)`] : []),
  ];
}

function obligations(components: readonly Component[]): string[] {
  const byLicense = new Map(components.map(({ license, obligations: duties }) => [license, duties]));
  const rows = [...byLicense]
    .filter(([, duties]) => duties.length > 0)
    .map(([license, duties]) => [`  ${license}`, duties.join('; ')]);
  return rows.length === 0 ? [] : ['', 'Obligations', ...columns(rows)];
}
