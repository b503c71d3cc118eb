import type { VendoredRecord } from '../../core/record.js';
import { markdownCode, markdownText } from '../../core/text.js';
import { declaredState, UNRECORDED } from '../../license/provenance-files.js';

export type ThirdPartyWording = Record<'folder' | 'copyright' | 'license' | 'state' | 'changes' | 'origin', string>;

const PIN_WORDS = { git: 'at commit', npm: 'with integrity', https: 'with sha256', record: 'at' } as const;

/** How the README, the LICENSE rider and the changeNote all describe one vendored folder. */
export function thirdPartyWording(record: VendoredRecord): ThirdPartyWording {
  const { path, type, source, pin, license, copyright = UNRECORDED.copyright, modified } = record;
  const pinned = pin === undefined ? '' : ` ${PIN_WORDS[type]} ${markdownText(pin)}`;
  return {
    folder: markdownCode(`${path}/`),
    copyright: markdownText(copyright.replace(/^(?:copyright\s*)?(?:\(c\)|©)?\s*/i, '')),
    license: markdownText(license ?? UNRECORDED.license),
    state: declaredState(record),
    changes: modified === undefined ? '' : ` (${markdownText(modified)})`,
    origin: `From ${markdownText(source ?? 'a repository with no public address')}${pinned}`,
  };
}
