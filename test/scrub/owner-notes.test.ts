import { expect, test } from 'vitest';
import { skill } from '../support/trees.js';
import { scrubFiles } from './support.js';

test("an agent's notes about its owner are reported wherever they lie, and templates and manuals are not", async () => {
  const notes = {
    'USER.md': '- Name: Ilse Varnak\n- Lives in:\n',
    'memory.md': 'Prefers short answers.\n',
    'a/b/MEMORY.md': '# Memory\n\n- **Moves to Tartu in May**, with two cats\n',
    'a/user.md': 'Has two cats.\n§\nLives in Tartu.\n',
    'a/memory/2026-03-01.md': 'Met the landlord.\n',
    'b/USER.md': Buffer.from('\ufeff**Name:** Ilse\r\n', 'utf16le'),
    'memories/people.json': '{"sister": "Dagny"}',
  };
  const others = {
    'c/USER.md':
      '# About you\n\n_Fill this in._\n\n- **Name:**\n- **Pronouns:** _(optional)_\n- City: <city>\n\nAdd more as you learn.\n',
    'c/MEMORY.md': '# Memory\n\n<!-- The agent\nwrites here. -->\n(empty)\n',
    'c/memory/log.json': '[]',
    'references/memory.md': 'How the allocator works.\n',
    'skills/memory/SKILL.md': skill('memory'),
    'skills/memory/usage.md': 'Call the tool.\n',
  };
  const { findings } = await scrubFiles({ ...notes, ...others });
  expect(findings.map(({ code, path }) => `${code} ${path}`).sort()).toEqual(
    Object.keys(notes)
      .map((path) => `identity/owner-notes ${path}`)
      .sort(),
  );
});

/** The texts that raise a question as a file of this name. */
async function asked(texts, name = 'USER.md') {
  const { findings } = await scrubFiles(Object.fromEntries(texts.map((text, index) => [`${index}/${name}`, text])));
  const paths = findings
    .filter(({ code, question }) => code === 'identity/owner-notes' && question)
    .map(({ path }) => path);
  return texts.filter((_, index) => paths.includes(`${index}/${name}`));
}

const FORM = '# Owner\n\nTell the agent who you are.\n\n- **Name:**\n- **City:** _(optional)_\n\n## Context\n\n';
const TEMPLATES = [
  `${FORM}---\n\nKeep what helps you. Drop the rest.\n`,
  `${FORM}_Habits and plans go here,\nas they come up._\n`,
  `${FORM}> Short entries work best.\n`,
  `${FORM}Describe a usual day here.\n\n- What matters this month?\n`,
  `${FORM}- [ ] Short answers\n- [ ] Long answers\n`,
  'Name: Your name here\nZone: (a zone, e.g. UTC+10)\nPets: none yet\nWork: Not set\n',
  '**Name:** {{ owner.name }}\n**Work:** [ROLE] at [FIRM]\n1. [Goal 1] - [Why it matters]\n',
  '| Field | Value |\n|---|---|\n| Name | |\n| City | <city> |\n',
  '| Date | Who | What |\n| :-- | --- | --- |\n| YYYY-MM-DD | [person] | ... |\n',
  '# 主人\n\n请写下你的情况。\n\n- 姓名：\n- 城市：（可选）\n',
  '- Name:\n- Preferred language: English\n- **Timezone:** UTC\n',
  '# Perfil\n\nEscribe aquí tus datos.\n\n- Nombre: [nombre]\n',
  '# Omanik\n\n_Täida allolevad väljad._\n\n- Nimi:\n',
];

test('an unfilled template is silent, also with a BOM and CRLF', async () => {
  expect(await asked([...TEMPLATES, ...TEMPLATES.map((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`)])).toEqual([]);
});

test.each([
  'Is recovering from surgery.',
  'Wants you to mention the rent.',
  'Has two cats. Ask about them?',
  '住在海边，养了两只猫。',
  '**Is changing jobs**',
  '**Name:** _Ilse_',
  '- City: Tartu (for now)',
  '- Sister: [Dagny](people/dagny.md)',
  '- Moves house on [date]',
  '- Wakes at 6:30',
  '- [x] Short answers',
  '| Name | Ilse |',
  '| Dagny | sister | |',
  '_Lives in Tartu._',
  '## 2026-03-01: met the landlord',
  '> Born in 1984.',
  '(married to Oskar)',
])('any template raises a question once it holds %s', async (note) => {
  const texts = TEMPLATES.map((text) => `${text}\n${note}\n`);
  expect(await asked(texts)).toEqual(texts);
});

test('a note raises a question even where guidance could appear', async () => {
  const texts = [
    '# Owner\n\nHas two cats.\n\n- Name:\n',
    '# Owner\n\nYou work for Ilse.\n\n- Name:\n',
    '# Owner\n\nWants you to mention the rent.\n',
    `${FORM}---\n\nHas two cats.\n`,
  ];
  expect(await asked(texts)).toEqual(texts);
});

test('an unticked task counts as a note', async () => {
  expect(await asked(['- [ ] Call the clinic\n', '- [ ] [task]\n'], 'MEMORY.md')).toEqual(['- [ ] Call the clinic\n']);
});
