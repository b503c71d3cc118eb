import { check } from 'packwright';
import { demoPack, folder } from '../support/trees.js';

/** The findings on a plain folder holding these files. */
export async function findingsIn(files) {
  return (await check(folder(files))).findings;
}

/** Each finding as "severity code". */
export function labels(findings) {
  return findings.map(({ severity, code }) => `${severity} ${code}`);
}

export function withFrontMatter(yaml, body = 'List seven dinners.\n') {
  return `---\n${yaml}\n---\n${body}`;
}

export const NAMED = 'name: meals\ndescription: Plans meals.';

/** The findings on a sound pack with these files added. */
export async function packFindings(files) {
  return (await check(demoPack(files))).findings;
}

export async function packLabels(files) {
  return labels(await packFindings(files));
}
