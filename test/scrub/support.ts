import { scrub } from 'packwright';
import { expand } from '../../scripts/evaluate-scrub/recipes.js';
import { folder } from '../support/trees.js';

/** Fills a recipe with random values, as the evaluation does. */
export function fillRecipe(recipe, seed = 'test') {
  return expand(recipe, seed);
}

export function scrubFiles(files, options = {}) {
  return scrub(folder(files), options);
}

/** Scans each text as a file of its own, and returns each one's findings. */
export async function findingsOfEach(texts, options = {}) {
  const { findings } = await scrubFiles(Object.fromEntries(texts.map((text, index) => [`${index}.md`, text])), options);
  const found = texts.map(() => []);
  for (const finding of findings) found[Number.parseInt(finding.path, 10)]?.push(finding);
  return found;
}

/** The codes raised by each recipe, keyed by the recipe so that a failure names its line. */
export async function codesOfEach(recipes, options = {}) {
  const found = await findingsOfEach(
    recipes.map((recipe) => `${fillRecipe(recipe)}\n`),
    options,
  );
  return Object.fromEntries(recipes.map((recipe, index) => [recipe, found[index].map(({ code }) => code).join(' ')]));
}

export function privateList(yaml) {
  return { privateFile: `${folder({ 'list.yaml': yaml })}/list.yaml` };
}

/** One line for each kind of leak, with its private value between ⟦ and ⟧. */
const KINDS = [
  ['secret/token', 'Use ⟦ghp_«a36»⟧ now.'],
  ['secret/unknown-token', 'Use ⟦qv_live_«a32»⟧ now.'],
  ['secret/jwt', 'Send eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJrMSJ9.⟦«a43»⟧ along.'],
  ['secret/private-key', '-----BEGIN PRIVATE«» KEY-----⏎⟦«a64»⟧⏎«b64»⏎-----END PRIVATE KEY-----'],
  ['secret/webhook-url', 'Post to https://hooks.slack.com/services/T0«L8»/B0«L8»/⟦«a24»⟧ daily.'],
  ['secret/url-password', 'Open postgres://app:⟦«a20»⟧@db.example.com/x first.'],
  ['secret/literal', 'api_key = "⟦«h32»⟧"'],
  ['identity/home-path', 'It is in /Users/⟦dbrak«»hage⟧/notes now.'],
  ['identity/home-path', 'It is in C:\\Users\\⟦nvelds«»ink⟧\\notes now.'],
  ['identity/email', 'Ask ⟦tovrin@«»thornfield⟧.io first.'],
  ['identity/phone', 'My phone is +⟦44783«»1904726⟧ today.'],
  ['identity/private-host', 'Open http://⟦kestrel.tail7c«»2e9⟧.ts.net/ first.'],
  ['identity/shell-prompt', '⟦mvoskuij«»len⟧@kestrelbox:~$ ls'],
  ['identity/chat-id', 'chat_id: -100⟦27483«»91650⟧'],
  ['identity/private-link', 'See https://docs.google.com/document/d/1⟦«a43»⟧/edit today.'],
  ['identity/task-reference', 'See ticket ⟦KEST«»-4817⟧ today.'],
  ['identity/private-term', 'We met ⟦Quillonby⟧ today.'],
  ['identity/private-project', 'Then ⟦WRENX-58⟧ was done.'],
];

/** The private list that the last two kinds of leak need. */
export const KINDS_LIST = 'terms: [Quillonby]\nprojects: [WRENX]\n';

export function leakKinds(seed = 'test') {
  return KINDS.map(([code, recipe]) => {
    const line = fillRecipe(recipe, seed);
    return { code, text: line.replace(/[⟦⟧]/g, ''), value: /⟦(.*)⟧/.exec(line)[1] };
  });
}
