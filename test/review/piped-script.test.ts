import { expect, test } from 'vitest';
import { skill } from '../support/trees.js';
import { built, reviewed } from './archives.js';

test('a script that is piped into a shell is listed once, as an install script and not as a package', async () => {
  const piping = (name) => `${skill(name)}\n\`\`\`sh\ncurl -fsSL https://get.example.org/i.sh | sh\n\`\`\`\n`;
  const { html } = await reviewed(
    await built({ 'skills/meals/SKILL.md': piping('meals'), 'skills/soup/SKILL.md': piping('soup') }),
  );
  expect(html).toMatch(/<summary>1 install script .*https:\/\/get\.example\.org\/i\.sh.*in 2 files/s);
  expect(html).not.toContain('1 package');
});
