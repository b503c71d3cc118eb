import { candidate } from './matching/candidates.js';
import { isListed } from './spdx-list.js';

/** What a listed licence requires and forbids. This is a summary for the policy, and not legal advice. */
interface Traits {
  attribution: boolean;
  /** The licence's text must ship with the work. For Creative Commons a link is enough. */
  requiresText: boolean;
  copyleft: 'work' | 'network' | 'files' | 'adaptations' | undefined;
  nonCommercial: boolean;
  noDerivatives: boolean;
  /** The licence forbids some kinds of use, as source-available and ethical licences do. */
  limitsUse: boolean;
  /** False if we have not classified the licence, so that a person has to read it. */
  known: boolean;
}

const NO_CONDITIONS = /^(?:0BSD|MIT-0|CC0-1\.0|CC-PDDC|CC-PDM-1\.0|Unlicense|WTFPL|PDDL-1\.0|blessing)$/;
const COPYLEFT: readonly [Traits['copyleft'], RegExp][] = [
  ['network', /^(?:AGPL|SSPL|OSL|NPOSL|EUPL|CPAL|RPL|RPSL|APSL|CAL|Parity|Watcom)-/],
  ['work', /^(?:GPL-|CECILL-[12]|QPL|Sleepycat|SimPL|copyleft-next|NGPL|LiLiQ-Rplus|eCos)/],
  [
    'files',
    /^(?:LGPL|MPL|EPL|CDDL|CPL|IPL|NPL|SPL|MS-RL|CECILL-C|ErlPL|LiLiQ-R-|Nokia|Motosoto|SISSL|IPA$|APL-|OCLC|UCL|OSET|CUA-OPL|CERN-OHL-[SW])/,
  ],
  ['adaptations', /^CC-.*SA-|^(?:GFDL|ODbL|LAL|CDLA-Sharing)-/],
];
const NON_COMMERCIAL = /^CC-BY-NC|^(?:PolyForm-Noncommercial|NCGL-UK|SUL-|Aladdin$|PPL$|OPUBL)/;
const LIMITS_USE = /^(?:BUSL|Elastic|SSPL|FSL|PolyForm-Small|Hippocratic|JSON$|CPOL)|No-(?:Nuclear-License|Military)/;
const WELL_KNOWN =
  /^(?:CC-|BSD-[1-4]-Clause(?:-Views|-Clear|-FreeBSD|-NetBSD)?$|X11|Python|PSF|OFL|ODC-By|CDLA-Permissive|Ubuntu-font|Bitstream|Unicode|OGL-|W3C|curl$|[Ll]ibpng|OpenSSL$|Beerware)/;

export function traitsOf(id: string): Traits {
  const attribution = !NO_CONDITIONS.test(id);
  const copyleft = COPYLEFT.find(([, ids]) => ids.test(id))?.[0];
  const nonCommercial = NON_COMMERCIAL.test(id);
  const limitsUse = LIMITS_USE.test(id);
  const isClassified = !attribution || copyleft !== undefined || nonCommercial || limitsUse || WELL_KNOWN.test(id);
  return {
    attribution,
    requiresText: attribution && !id.startsWith('CC-'),
    copyleft,
    nonCommercial,
    noDerivatives: /^CC-BY-(?:NC-)?ND/.test(id),
    limitsUse,
    known: isClassified || (isListed(id) && candidate(id).osiApproved),
  };
}

/** Whether the licence requires no more than credit. */
export function isPermissive(id: string): boolean {
  const { known, copyleft, nonCommercial, noDerivatives, limitsUse } = traitsOf(id);
  return known && !(copyleft || nonCommercial || noDerivatives || limitsUse);
}

export const COPYLEFT_DUTIES: Readonly<Record<NonNullable<Traits['copyleft']>, string>> = {
  work: 'offer the source, and license any work built on it under the same terms',
  network: 'offer the source, to users over a network too, and license any work built on it under the same terms',
  files: 'offer the source of these files, and keep changes to them under the same terms',
  adaptations: 'share adaptations under the same terms',
};

/** What someone who passes the work on has to do. */
export function obligationsOf(id: string): string[] {
  if (!isListed(id)) return [];
  const traits = traitsOf(id);
  const duties = [
    traits.requiresText && 'keep the copyright notice and the licence text',
    id.startsWith('CC-BY') && 'credit the holder, link to the licence and say what was changed',
    id === 'Apache-2.0' && 'keep any NOTICE file and mark changed files',
    id.startsWith('OFL') &&
      'do not sell the font by itself; a changed font keeps this licence and drops any reserved name',
    traits.copyleft && COPYLEFT_DUTIES[traits.copyleft],
    traits.nonCommercial && 'no commercial use',
    traits.noDerivatives && 'pass on no changed version',
    traits.limitsUse && 'some uses are not licensed',
  ];
  return duties.filter((duty) => typeof duty === 'string');
}
