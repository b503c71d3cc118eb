import { CATALOGUE, hasErrors } from '../../core/finding.js';
import { groupBy } from '../../core/groups.js';
import { baseName } from '../../core/paths.js';
import { isWaitingForAnswers } from '../../core/question-parts.js';
import { byteSize, plural } from '../../core/text.js';
import type { VerifyResult } from '../../release/verify/verify.js';
import type { Review } from '../gather.js';
import { type ListedFinding, tally } from './findings.js';
import { badge, facts, type Html, html, listCard } from './html.js';
import type { FileLink } from './places.js';

/** The tiles under the verdict, each with the prefixes of its finding codes. All other codes go under "Structure". */
const AREAS: Readonly<Record<string, readonly string[]>> = {
  Archive: ['archive', 'manifest', 'signature', 'source'],
  Secrets: ['secret'],
  'Private details': ['identity'],
  'Hidden text': ['unicode'],
  Licences: ['license', 'provenance'],
  Structure: [],
};

export function titleOf({ result: { name, version }, fileName }: Review): string {
  return name === null ? fileName : `${name} ${version}`;
}

export function sourceVerdict(ok: boolean): string {
  return ok ? 'Would verify' : 'Would not verify';
}

export function verdictOf({ isSource, result: { ok } }: Review): string {
  return isSource ? sourceVerdict(ok) : ok ? 'Verified' : 'Not verified';
}

/** Whether the verdict would pass once the reviewer has decided. */
function onlyAwaitsDecisions({ findings }: VerifyResult): boolean {
  const errors = findings.filter(({ severity }) => severity === 'error');
  return errors.length > 0 && errors.every(({ code }) => CATALOGUE[code].pending);
}

function advice({ isSource, result, pending }: Review): string {
  if (!hasErrors(result.findings)) return 'It has warnings, which block because you passed --strict.';
  if (onlyAwaitsDecisions(result)) return `Your decision is needed on ${plural(pending.length, 'item')}.`;
  if (result.profile) return 'This is an installed profile. Each finding below says what you can do about it.';
  if (isWaitingForAnswers(result))
    return `It has ${plural(result.questions.length, 'open question')}. Do not install or publish it yet.`;
  return isSource
    ? 'This is the source as it would ship. Fix the findings below.'
    : 'Do not install or publish it. Send the findings below to its author.';
}

/** Says whether the archive was checked against anything outside itself, such as a pin or a signature. */
function proof({ result, isSource, isPinGiven }: Review): Html {
  if (isSource || result.basis.some((each) => each !== 'self-consistent' && each !== 'upstream'))
    return html`What was checked: ${result.restsOn}.`;
  const pin = isPinGiven
    ? html`<strong>The pin or signature that you gave does not vouch for these files.</strong>`
    : html`No pin or signature was checked. To check one, add <code>--sha256</code> or <code>--signers</code>.`;
  return html`${result.basis.length > 0 && html`<span class="block">What was checked: ${result.restsOn}.</span>`}${pin}`;
}

/** The top of the page: the verdict, what to do next, and a tile for each kind of check. */
export function verdictHeader(review: Review, remarks: readonly ListedFinding[]): Html {
  const { result } = review;
  const isWaiting = isWaitingForAnswers(result) || onlyAwaitsDecisions(result);
  const [tone, seal] = result.ok ? ['good', '✓'] : isWaiting ? ['question', '?'] : ['error', '✕'];
  return html`<header class="verdict ${tone}"><div class="page">
    <span class="seal" aria-hidden="true">${seal}</span>
    <div><h1>${verdictOf(review)}<span class="subject">: ${titleOf(review)}</span></h1>
      ${!result.ok && html`<p>${advice(review)}</p>`}<p id="proof">${proof(review)}</p></div>
  </div></header>
  <ul class="page checks" aria-label="Checks">${checks(review, remarks)}</ul>`;
}

function checks({ readable, result, isFolder }: Review, remarks: readonly ListedFinding[]): Html[] {
  const areaFor = ({ code }: ListedFinding): string =>
    Object.keys(AREAS).find((area) => AREAS[area]?.includes(code.split('/')[0] ?? '')) ?? 'Structure';
  const { notDecoded, takenOnTrust } = result;
  const gaps: Record<string, string | false> = {
    Secrets: notDecoded.length > 0 && `${notDecoded.length} not decoded`,
    'Private details': takenOnTrust.length > 0 && `${plural(takenOnTrust.length, 'folder')} on trust`,
  };
  const byArea = groupBy(
    remarks.filter(({ level }) => level !== 'pending'),
    areaFor,
  );
  return Object.keys(AREAS).map((area) => {
    const found = byArea.get(area);
    const state = found ? tally(found) : readable ? badge('good', 'no problems') : badge('plain', 'not checked');
    const gap = gaps[area];
    return html`<li class="card"><strong>${isFolder && area === 'Archive' ? 'Folder' : area}</strong><span>${state}${gap && badge('plain', gap)}</span></li>`;
  });
}

/** The Overview section: the pack's description and details, its variables, and the files that were not decoded. */
export function overviewSection(review: Review, link: FileLink): Html {
  const { record, result } = review;
  const variables = (record?.env ?? []).map(
    ({ name, description, required }) =>
      html`<code>${name}</code> ${badge('plain', required === false ? 'optional' : 'required')} ${description}`,
  );
  const notDecoded = result.notDecoded.map((path) => link(path));
  return html`<section id="overview"><h2>Overview</h2><div class="columns">
    <div><div class="card">${record && html`<p class="lead">${record.description}</p>`}${identity(review)}</div></div>
    <div>${listCard('Asks for these variables', variables)}${listCard('Not decoded, so look at these yourself', notDecoded)}</div>
  </div></section>`;
}

function identity({ record, result, fileName, files, readable, isSource, isFolder }: Review): Html {
  const { archive } = result;
  const unpacked = files.reduce((sum, { size }) => sum + size, 0);
  const classes = [...(record?.classification?.skills ?? []), ...(record?.classification?.domains ?? [])];
  return facts({
    [isSource ? 'Source' : isFolder ? 'Folder' : 'Archive']: html`<span class="path">${fileName}</span>`,
    Size:
      archive.bytes > 0 &&
      byteSize(archive.bytes) + (readable ? `; ${plural(archive.files, 'file')}, ${byteSize(unpacked)} unpacked` : ''),
    [isSource ? 'sha256, once built' : isFolder ? 'sha256, once packed' : 'sha256']:
      archive.bytes > 0 && html`<code class="whole">${archive.sha256}</code>`,
    'Signed by': result.signer,
    Authors: record?.authors.join(', '),
    Licence: record?.license,
    Released: record?.released,
    Hermes: record?.hermes,
    'Built with': record?.with.join(', '),
    Classified:
      classes.length > 0 &&
      html`<span class="tags">${classes.map((name) => badge('plain', baseName(name).replaceAll('_', ' ')))}</span>`,
  });
}
