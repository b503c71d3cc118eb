// The searches that take a short cut for speed must find what the plain search finds.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { INSTALLERS, RUNNERS } from '../../src/hermes/behaviour/code.js';
import { ADDRESS, ARGUMENT_HOST, QUOTED_HOST } from '../../src/hermes/behaviour/hosts.js';
import { COMMAND, packagesIn } from '../../src/hermes/behaviour/packages.js';
import { READ, variablesIn } from '../../src/hermes/behaviour/variables.js';
import { Marks } from '../../src/hermes/files/marks.js';
import { oasfClass, oasfClasses } from '../../src/hermes/oasf.js';

/** A look-ahead or look-behind, with up to three levels of groups inside it. */
const LOOKAROUND = new RegExp(
  String.raw`\(\?<?[=!](${[0, 1, 2, 3].reduce((inner) => String.raw`(?:\\.|\[(?:\\.|[^\\\]])*\]|[^\\[()]|\(${inner}\))*`, '(?!)')})\)`,
  'g',
);

/** Texts made from a pattern's own source, so that an alternative that is added later is tested too. */
function textsLike({ source, ignoreCase }: RegExp): string[] {
  const parts = [source.replace(LOOKAROUND, ''), ...Array.from(source.matchAll(LOOKAROUND), ([, body = '']) => body)];
  const [whole, ...contexts] = parts.map((part) =>
    fc.stringMatching(new RegExp(`^(?:${part.replace(/\\b|\?<\w+>|\|\$$/g, '')})$`)),
  ) as [fc.Arbitrary<string>];
  // A look-behind may end with the match's first character.
  const lead = fc.oneof(
    fc.constant(' '),
    ...contexts.map((context: fc.Arbitrary<string>) => context.map((text) => text.slice(0, -1))),
  );
  const texts = fc.array(fc.tuple(lead, whole, fc.constantFrom('', ' ', '\n')), { minLength: 1, maxLength: 3 });
  return fc.sample(texts, { numRuns: 600, seed: 1 }).map((pieces, index) => {
    const text = pieces.flat().join('');
    return ignoreCase && index % 2 === 0 ? text.toUpperCase() : text;
  });
}

test.each(Object.entries({ ADDRESS, QUOTED_HOST, ARGUMENT_HOST, COMMAND, READ }))(
  'the cues of %s are complete',
  (_, pattern) => {
    const plain = new RegExp(pattern.sticky, pattern.sticky.flags.replace('y', 'g'));
    const offsets = (matches: Iterable<RegExpExecArray>) => Array.from(matches, ({ index }) => index);
    const texts = textsLike(pattern.sticky);
    const expected = texts.map((text) => offsets(text.matchAll(plain)));
    expect(expected.flat().length).toBeGreaterThan(200);
    expect(texts.map((text) => offsets(pattern.matchesIn({ text })))).toEqual(expected);
  },
);

test('every command that fetches a package has a cue', () => {
  const commands = fc.sample(fc.stringMatching(new RegExp(`^(?:${RUNNERS}|${INSTALLERS})$`)), {
    numRuns: 2000,
    seed: 1,
  });
  for (const command of new Set(commands)) {
    const text = `${command.replaceAll(' ', ' '.repeat(9))} tides`;
    expect(packagesIn({ language: 'shell', text, start: 0 }), command).toMatchObject([{ name: 'tides', offset: 0 }]);
  }
});

test.each([
  'environ["N"]',
  'ENV["N"]',
  'environ.setdefault("N")',
  'getEnv("N")',
  'ENV.fetch("N")',
  'Deno.env.get("N")',
  'LookupEnv("N")',
  'env_or_fail("N")',
  'process.env?.N',
  '$env:N',
  '$ENV{N}',
  '"N" not in os.environ',
])('%s has a cue, even with the longest name', (form) => {
  const name = 'A'.repeat(100);
  const text = form.replace(/\bN\b/, name);
  expect(variablesIn({ language: 'other', text, start: 0 })).toMatchObject([{ name, offset: 0 }]);
});

test('marks are found as a pattern of them finds them, whether they are few or many', () => {
  const word = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...'abé'), minLength, maxLength, size: 'max' });
  fc.assert(
    fc.property(fc.array(word(2, 6), { minLength: 1, maxLength: 24, size: 'max' }), word(0, 30), (names, text) => {
      const marks = new Marks(names);
      const next = marks.finder(text);
      const pattern = new RegExp(names.join('|'), 'g');
      for (let from = 0; from <= text.length; from += 3) {
        pattern.lastIndex = from;
        expect(next(from)).toBe(pattern.exec(text)?.index ?? -1);
      }
      expect(marks.areInBytes(Buffer.from(text))).toBe(text.search(pattern) !== -1);
    }),
  );
});

test.each(['skills', 'domains'] as const)('each OASF class of %s is found in its own branch', (kind) => {
  for (const [name, known] of oasfClasses(kind)) expect(oasfClass(kind, name)).toEqual(known);
  expect(oasfClass(kind, 'tides')).toBeUndefined();
});
