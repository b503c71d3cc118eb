import { scrub } from 'packwright';
import { expand } from '../../scripts/evaluate-scrub/recipes.js';
import { folder } from '../support/trees.js';

/** Draws the recipes of a line, as the evaluation does. */
export function drawn(recipe, seed = 'test') {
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
    recipes.map((recipe) => `${drawn(recipe)}\n`),
    options,
  );
  return Object.fromEntries(recipes.map((recipe, index) => [recipe, found[index].map(({ code }) => code).join(' ')]));
}

export function privateList(yaml) {
  return { privateFile: `${folder({ 'list.yaml': yaml })}/list.yaml` };
}
