import { family, normalizeLicense } from './expression.js';
import { listedId } from './spdx-list.js';

const CC_ELEMENTS = String.raw`((?:[ -]?(?:non-?commercial|no-?deriv(?:ative)?s|share-?alike|nc|nd|sa)\b){0,2})`;

/**
 * The ways in which people name a licence. Each row has keywords for a quick first test, the pattern, and the id that a
 * match means. In the id, `$1` is the pattern's first group.
 */
const WORDINGS: readonly [string, RegExp, string | ((match: string[]) => string)][] = [
  ['creativecommons', /creativecommons\.org\/licenses\/([a-z-]{2,8})\/(\d\.\d)/gi, 'CC-$1-$2'],
  ['zero|cc0', /creativecommons\.org\/publicdomain\/zero|\bCC0\b/gi, 'CC0-1.0'],
  [
    'attribution|cc by|cc-by',
    new RegExp(String.raw`\b(?:attribution|cc[ -]by)${CC_ELEMENTS} (?:license,? )?v?(\d\.\d)`, 'gi'),
    creativeCommons,
  ],
  [
    'apache',
    /\bapache(?: software)?(?: licen[cs]e)?,? \(?(?:version |v)?(\d(?:\.\d)?)|apache\.org\/licenses\/LICENSE-(\d\.\d)/gi,
    'Apache-$1$2',
  ],
  ['mozilla', /\bmozilla public licen[cs]e,? (?:version |v\.? ?)?(\d\.\d)/gi, 'MPL-$1'],
  ['font|ofl', /\b(?:open font licen[cs]e|OFL),? (?:version |v\.? ?)?(\d\.\d)/gi, 'OFL-$1'],
  // An address alone gives no version, so we take it to mean the current one.
  [
    'sil.org|openfont',
    /^(?:https?:\/\/)?(?:www\.)?(?:scripts\.sil\.org\/\S{0,80}OFL|openfontlicense\.org)(?:\/\S{0,60}| web)?$/gi,
    'OFL-1.1',
  ],
  [
    'gnu',
    /\bGNU (affero |lesser |library )?general public licen[cs]e[^.\d]{0,90}(\d(?:\.\d)?)([^.]{0,70}later)?/gi,
    gnu,
  ],
  [
    'opensource.|spdx.',
    /\b(?:opensource|spdx)\.org\/licenses?\/([\w.-]{2,40}?)(?:-license)?(?:\.php|\.html)?(?![\w-]|\.\d)/gi,
    '$1',
  ],
  [
    ' mit|(mit|[mit|isc|zlib|wtfpl|unlicense',
    /\b(MIT|ISC|zlib|WTFPL)[ -]licen[cs]e|\b(?:under|licen[cs]e:?) (?:the )?(MIT|ISC|WTFPL|Unlicense)\b/gi,
    '$1$2',
  ],
  [
    ' mit|(mit|isc|zlib|wtfpl|unlicense|0bsd',
    /(?<=[,(] ?)(MIT|ISC|Zlib|Unlicense|0BSD|WTFPL)(?=[,;.)]| \(| *$)/g,
    '$0',
  ],
  [
    ' licen',
    /\bthe ((?:[A-Z][\w-]{1,20} (?:and )?){1,7}Licen[cs]e),? (?:[Vv]ersion |v\.? ?)?(\d(?:\.\d){0,2})/g,
    '$1 $2',
  ],
  ['polyform', /\bPolyForm[ -]([a-z]+(?:[ -]Business)?)(?: Licen[cs]e)?[ -](\d\.\d\.\d)/gi, 'PolyForm-$1-$2'],
  ['business source', /\bBusiness Source Licen[cs]e/gi, 'BUSL-1.1'],
  ['server side', /\bServer Side Public Licen[cs]e/gi, 'SSPL-1.0'],
  ['bsd', /\bBSD[ -](\d)[ -]clause\b(?!-)|\b(\d)[ -]clause BSD/gi, 'BSD-$1$2-Clause'],
  ['-|gplv', /(?<![\w/.-])(?:[A-Z][A-Za-z\d]+-[A-Za-z\d.-]+|[AL]?GPLv\d)(?<!\.)(?![\w/-])/g, '$0'],
];

function creativeCommons([, elements = '', version]: string[]): string {
  const parts = [
    /comm|nc/i.test(elements) && 'NC',
    /deriv|nd/i.test(elements) && 'ND',
    /share|sa/i.test(elements) && 'SA',
  ];
  return ['CC-BY', ...parts.filter(Boolean), version].join('-');
}

function gnu([, kind = '', version, later]: string[]): string {
  const prefix = kind === '' ? '' : /^a/i.test(kind) ? 'A' : 'L';
  return `${prefix}GPL-${version}-${later ? 'or-later' : 'only'}`;
}

/** The listed licences that a short text names, by id, name or address. */
export function licensesNamed(text: string): string[] {
  const line = text.replace(/[\s*_]+/g, ' ');
  const lower = ` ${line.toLowerCase()}`;
  const likely = WORDINGS.filter(([keys]) => keys.split('|').some((key) => lower.includes(key)));
  const named = likely.flatMap(([, pattern, id]) =>
    [...line.matchAll(pattern)].map((match) =>
      typeof id === 'string' ? id.replace(/\$(\d)/g, (_, group) => match[group] ?? '') : id(match),
    ),
  );
  const ids = [...new Set(named)].flatMap((name) => listedId(name) ?? []);
  return ids.filter((id, at) => ids.findIndex((other) => family(other) === family(id)) === at);
}

/** The expression of an SPDX tag, or of a line that is nothing but a licence's name. */
export function statedExpression(text: string): string | undefined {
  const tagged = /SPDX-License-Identifier:[ \t]*([\w.+() -]{1,200})/.exec(text)?.[1]?.replace(/[ -]+$/, '');
  return normalizeLicense(tagged ?? /^[#\s]*(.*)/.exec(text)?.[1]?.trim() ?? '');
}
