import { CATALOGUE, type Code } from '../../core/finding.js';
import type { RepeatedValue, ScrubContext } from '../context.js';
import { plainLetters } from '../readers/typesetting.js';
import { asBytes, type Detail, endOf, type Rule, startsWord } from '../rule.js';
import { DISTINCTIVE, isMidWord, termRules } from './terms.js';

/** Finds ticket numbers such as ACME-123, given the project's key from the private list. */
function projectRule(key: string): Rule {
  const prefix = asBytes(plainLetters(key).replace(/-$/, ''));
  return {
    triggers: ['-', '_', '#', ...'\u2010\u2011\u2013'].map((mark) => prefix + asBytes(mark)),
    check({ text, report }, at, trigger) {
      const end = endOf(/\d{1,9}/y, text, at + trigger.length);
      if (end !== -1 && startsWord(text, at)) report('identity/private-project', at, end);
      return undefined;
    },
  };
}

/**
 * How the value appears inside longer base64. There are three forms, one for each offset within a group of three bytes.
 */
function base64Forms(value: string): string[] {
  if (value.length < 12) return [];
  // The groups of four characters at the ends are cut off where they may depend on the bytes around the value.
  return [0, 1, 2].map((shift) =>
    Buffer.from(' '.repeat(shift) + value)
      .toString('base64')
      .slice(shift && 4, -4),
  );
}

function secretRule(code: Code, value: string, detail?: Detail): Rule {
  // The round trip through UTF-8 replaces lone surrogates, on which `encodeURIComponent` would throw.
  const plain = Buffer.from(value).toString();
  // The scrub decodes escapes before it searches, which would also alter a value that itself contains one, such as
  // "%41". The escaped forms of such a value are therefore searched for directly.
  const escaped = /[%&\\]/.test(plain) ? [JSON.stringify(plain).slice(1, -1), encodeURIComponent(plain)] : [];
  return {
    triggers: value === '' ? [] : [...new Set([plain, ...escaped, ...base64Forms(plain)].map(asBytes))],
    check({ text, report }, at, form) {
      const end = at + form.length;
      if (!text.startsWith(form, at) || (form.length < DISTINCTIVE && (isMidWord(text, at) || isMidWord(text, end))))
        return;
      report(code, at, end, detail);
      return end;
    },
  };
}

function identityRule(value: string, detail: Detail): Rule {
  return {
    triggers: [asBytes(value)],
    check({ text, report }, at, form) {
      const end = at + form.length;
      const isWhole = startsWord(text, at) && endOf(/[A-Za-z\d]|\.\d/y, text, end) === -1;
      if (isWhole) report('identity/repeated', at, end, detail);
      return end;
    },
  };
}

function repeatRule(given: RepeatedValue): Rule {
  const detail = { message: `the value of ${given.code} in ${given.path} appears here too`, repeatOf: given.digest };
  return CATALOGUE[given.code].leak === 'secret'
    ? secretRule('secret/repeated', given.value, detail)
    : identityRule(given.value, detail);
}

/**
 * Makes the rules for the context's credentials, repeats and private names. The `words` rules are also run on text
 * whose accents and typesetting have been removed.
 */
export function localRules({ local, authors, repeated = [] }: ScrubContext): { values: Rule[]; words: Rule[] } {
  // A name that appears in `authors` is published on purpose.
  const credited = authors.join('\n').toLowerCase();
  const isCredited = (identity: string): boolean => credited.includes(identity.toLowerCase());
  const given = repeated.filter(({ code, value }) => CATALOGUE[code].leak === 'secret' || !isCredited(value));
  return {
    values: [
      ...local.credentials.map((value) => secretRule('secret/known-credential', value)),
      ...given.map(repeatRule),
    ],
    words: [
      ...local.terms.flatMap((term) => termRules('identity/private-term', term)),
      ...local.projects.map(projectRule),
      ...local.identities.flatMap((identity) => (isCredited(identity) ? [] : termRules('identity/builder', identity))),
    ],
  };
}
