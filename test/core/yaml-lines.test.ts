import fc from 'fast-check';
import { EVENT_ID, type Event, getScalarValue, parseEvents } from 'js-yaml';
import { expect, test } from 'vitest';
import { eventsByLine } from '../../src/core/yaml-lines.js';

/** `fast` only tells how a scalar's text is got. */
function meaningOf(text: string, events: Event[] | undefined): unknown {
  return events?.map((event) =>
    event.type === EVENT_ID.SCALAR ? { ...event, fast: null, text: getScalarValue(text, event) } : event,
  );
}

test('ordinary front matter is read by line, as the parser reads it', () => {
  const text = `name: maps
# Shown to the model.
description: Draws maps (and routes) from https://maps.example, à la carte.

metadata:
  hermes:
    tags: [geo, "two words", 'it']
    config:
    - key: maps.unit
      default: "km"
platforms:
  - linux
`;
  expect(eventsByLine(text)).toEqual(parseEvents(text, {}));
});

const oneOf = (...choices: string[]) => fc.constantFrom(...choices);
const noise = fc.string({ unit: oneOf(...'ab1 :#-,.[]{}"\'\\&*!|>?%\t\r\u00a0\u2028é'), maxLength: 4 });
const item = fc.oneof(oneOf('a', 'a b', '1.0', '"a, b"', "'x'", "''", '..'), noise);
const value = fc.oneof(
  oneOf('', 'v', '...', 'x:y', 'a#b'),
  item,
  noise.map((rest) => `a${rest}`),
  fc.array(item, { maxLength: 3 }).map((items) => `[${items.join(', ')}]`),
);
const line = fc
  .tuple(oneOf('', '', '', ' ', '  ', '  ', '    '), oneOf('', '', '- '), oneOf('k: ', 'j: ', 'k:', ''), value)
  .map((parts) => `${parts.join('')}\n`);
const shape = oneOf('k:\n', 'k: v\n', '- v\n', '- k:\n', '  k:\n', '  k: v\n', '  - v\n', '    k: v\n', ' # c\n', '\n');

test('whatever is read by line gives the events of the parser', () => {
  const documents = fc.array(fc.oneof(line, shape, shape), { maxLength: 5 }).map((lines) => lines.join(''));
  const read = fc.sample(documents, { numRuns: 5000, seed: 1 }).filter((text) => eventsByLine(text));
  expect(read.length).toBeGreaterThan(500);
  for (const text of read)
    expect(meaningOf(text, eventsByLine(text)), text).toEqual(meaningOf(text, parseEvents(text, {})));
});
