import { expect, test } from 'vitest';
import { packFindings } from '../hermes/support.js';
import { fillRecipe, scrubFiles } from '../scrub/support.js';

const ADDRESSES = fillRecipe('noor@«»tidewell.co ilse@«»varnak.no lars@«»thornfield.io');
const SCRIPT = `import os\nkey = os.environ["PANTRY_KEY"]\nto = "${ADDRESSES}"\n`;

test.each([
  ['tests/send.py', true],
  ['fixtures/send.py', true],
  ['evals/send.py', true],
  ['samples/send.py', true],
  ['scripts/send_test.py', true],
  ['scripts/send.py', false],
  ['scripts/eval_model.py', false],
])('the scrub and the Hermes check agree whether %s is a test or an example', async (path, isMadeUp) => {
  const files = { [`skills/meals/${path}`]: SCRIPT };
  expect((await scrubFiles(files)).questions).toHaveLength(isMadeUp ? 1 : 3);
  expect((await packFindings(files)).some(({ code }) => code === 'config/undeclared-variable')).toBe(!isMadeUp);
});
