import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACK, REPOSITORY } from '../support/cli.js';
import { needsPosix } from '../support/posix.js';
import { folder } from '../support/trees.js';

const PROFILE = {
  '.hermes/profiles/chef/SOUL.md': 'You plan meals. The recipes are in /home/dbrakhage/recipes.\n',
  '.hermes/profiles/chef/skills/meals/SKILL.md': '---\nname: meals\ndescription: Plans a week.\n---\n\nAsk first.\n',
};

/** Runs a page's shell examples in order, as someone with nothing but a Hermes profile would. */
function follow(page, cwd) {
  const home = folder(PROFILE);
  const blocks = readFileSync(join(REPOSITORY, page), 'utf8').match(/(?<=^```sh\n).*?(?=^```)/gms);
  // The commands that set up a checkout have a test of their own.
  const lines = blocks
    .join('')
    .replace(/^npm ci .*\n/gm, '')
    .replace(/^(pack .*?) +# .*exits 1.*/gm, '$1 || [ $? = 1 ]');
  const script = `pack() { "${PACK.join('" "')}" "$@"; }\n${lines}`;
  const env = { ...process.env, HOME: home, HERMES_HOME: join(home, '.hermes') };
  return spawnSync('sh', ['-ec', script], { cwd: cwd ?? home, env, encoding: 'utf8' });
}

/** The lines that a page shows as the output of a shell example, directly below it. A line with "..." is cut short. */
function quotedOutput(page) {
  const blocks = readFileSync(join(REPOSITORY, page), 'utf8').matchAll(
    /^```sh\n(?!npm ci)(?:(?!```).*\n)*```\n\n```text\n((?:(?!```).*\n)*)/gm,
  );
  return [...blocks].flatMap(([, text]) => text.split('\n')).filter((line) => !line.includes('...'));
}

/** A line without what differs from run to run: full paths, keys, hashes, dates and sizes. */
function comparable(line) {
  return line
    .replace(
      /(?<![\w.])(?:file:\/\/|~)?\/[\w.-]+\/[^\s`'),]*|SHA256:\S{43}|\b[\da-f]{7,}\b|\d{4}-\d\d-\d\d[\w:.-]*|[\d.]+ (?:KiB|B)\b/g,
      '*',
    )
    .replace(/\s+/g, ' ')
    .trim();
}

test.each([
  ['README.md', /secret\/token.*question q816413.*Built meals.*Published meals.*Installed meals/s],
  [
    'docs/authors.md',
    /invalid-yaml.*Wrote the answer.*private-term.*Built meals 0.1.0.*0.1.0 -> 0.1.1.*Compared with 0.1.0/s,
  ],
  ['docs/syncing.md', /Created packs\/chef.*Built chef 0.1.0.*up to date.*Built chef 0.1.1/s],
  ['docs/pipelines.md', /Published sitebase.*release@example\.org.*"status": ?"unchanged"/s],
  ['docs/reviewers.md', /Verified meals.*review\.html.* 0 to decide.*3 to decide.*Removed safeguard/s],
  ['docs/operators.md', /Installed meals.*Upgraded 1 of 1.*other-key.*Installed 1 of 1.*Verified.*Unpacked meals/s],
  ['docs/checks.md', /soul\/blocked-phrase.*chef fails the check.*chef passes the check/s],
  ['docs/hygiene.md', /q596887.*1 other place: todo\.md.*qc38a7b.*2 questions/s],
  ['docs/licenses.md', /license\/non-commercial.*adds "Valid until 2030"/s],
  ['docs/vendoring.md', /Built demo 0\.1\.0.*outdated: v1\.3\.0.*license-changed.*Verified demo 0\.2\.0/s],
  ['docs/catalog.md', /content-schema-design/],
  ['docs/contracts.md', /by trigger.*write-changelog.*reaches L2/s, join(REPOSITORY, 'packs/repo-steward')],
])(
  'the commands of %s work as written',
  (page, output, cwd) => {
    needsPosix();
    const { status, stdout, stderr } = follow(page, cwd);
    expect(status, stdout + stderr).toBe(0);
    expect(stdout).toMatch(output);
    // That page quotes runs on a real Hermes profile, which has far more in it than ours.
    if (page === 'docs/syncing.md') return;
    const printed = new Set((stdout + stderr).split('\n').map(comparable));
    expect(quotedOutput(page).filter((line) => !printed.has(comparable(line)))).toEqual([]);
  },
  60_000,
);
