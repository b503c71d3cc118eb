import { readdirSync, readFileSync } from 'node:fs';

/** The licences of the packages whose code is bundled, which must travel with the bundle. */
export function noticesFor(moduleIds: readonly string[]): string {
  const folders = moduleIds.flatMap(
    (id) => /^[^\0].*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/')) ?? [],
  );
  return [...new Set(folders)]
    .map(noticeOf)
    .sort()
    .join(`\n${'-'.repeat(80)}\n`);
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(?:licen[sc]e|notice)/i.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
  return `${[`${name} ${version} (${license})`, ...texts].join('\n\n')}\n`;
}
