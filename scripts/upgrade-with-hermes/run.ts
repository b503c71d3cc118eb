// npm run build && npx tsx scripts/upgrade-with-hermes/run.ts --python PYTHON [--earlier MAIN.cjs] [--seed N] [--count N]
// PYTHON must be able to import Hermes. MAIN.cjs is the CLI of pack 0.2.0.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import fc from 'fast-check';
import { parse } from 'yaml';
import type { InstallResult } from '../../src/index.js';
import { library } from '../benchmark/measure.js';
import { differing, faultsOf, isMigrated, type Resolved } from './judge.js';
import { type Change, FILES, fileText, JOB_FIELDS, packFiles, type Scenario, scenario } from './scenario.js';

const { build, install } = library;
const text = { type: 'string' } as const;
const { values: flags } = parseArgs({ options: { python: text, earlier: text, seed: text, count: text, only: text } });
const scratch = mkdtempSync(join(tmpdir(), 'pack-upgrades-'));
const newFolder = (): string => mkdtempSync(join(scratch, 'x'));
Object.assign(process.env, { HOME: newFolder(), HERMES_HOME: newFolder(), PACK_STATE_DIR: newFolder() });

// The made-up keys show whose key Hermes would send to which host.
const { PATH, HOME, HERMES_HOME } = process.env;
const env = { PATH, HOME, HERMES_HOME, OPENROUTER_API_KEY: 'for-openrouter', DEEPSEEK_API_KEY: 'for-deepseek' };
const python = spawn(flags.python ?? 'python3', [join(import.meta.dirname, 'hermes.py')], {
  env,
  stdio: ['pipe', 'pipe', 'ignore'],
});
const answers = createInterface(python.stdout)[Symbol.asyncIterator]();

async function hermes(...request: unknown[]): Promise<{ settings: object; endpoint: string }> {
  python.stdin.write(`${JSON.stringify(request)}\n`);
  const { result, error } = JSON.parse((await answers.next()).value);
  if (error) throw new Error(`Hermes failed at ${JSON.stringify(request)}: ${error}`);
  return result;
}

function write(root: string, files: Record<string, string>): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

function read(root: string, path: string): string | undefined {
  return existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : undefined;
}

function digestOf(root: string): string {
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const hash = createHash('sha256');
  for (const { parentPath, name } of files) hash.update(name).update(readFileSync(join(parentPath, name)));
  return hash.digest('hex');
}

async function resolved(root: string): Promise<Resolved> {
  const { settings, endpoint } = await hermes(root, 'resolve');
  const places: Resolved = new Map([['endpoint', endpoint]]);
  for (const [key, value] of Object.entries(settings)) {
    const isBlock = value && typeof value === 'object' && !Array.isArray(value);
    if (isBlock) for (const [inner, each] of Object.entries(value)) places.set(`${key}.${inner}`, each);
    else if (value !== '') places.set(key, value);
  }
  for (const { id, prompt, model } of JSON.parse(read(root, 'cron/jobs.json') ?? '{}').jobs ?? [])
    places.set(`${id}.prompt`, prompt).set(`${id}.model`, model ?? undefined);
  // Hermes's own files count as none, since its next sync brings them back.
  for (const path of FILES)
    places.set(
      path,
      /\b(?:Step|#|description:) (one|two|three)\b|^# (one|two|three)/.exec(read(root, path) ?? '')?.[0],
    );
  return places;
}

async function release(version: string, values: ReadonlyMap<string, string>): Promise<string | undefined> {
  const result = await build(write(newFolder(), packFiles(version, values)), { out: newFolder() });
  return result.ok ? result.archive?.path : undefined;
}

function useHome(root = join(newFolder(), 'profiles', 'demo')): string {
  process.env.HERMES_HOME = dirname(dirname(root));
  return root;
}

/** What a release means by itself. Hermes's migration must leave that alone. */
async function meaningOf(archive: string, faults: string[]): Promise<Resolved> {
  const root = useHome();
  await install(archive, { yes: true });
  const fresh = await resolved(root);
  await hermes(root, 'migrate');
  faults.push(...differing(fresh, await resolved(root)).map((place) => `a fresh install was migrated at ${place}`));
  return fresh;
}

async function operatorEdits(root: string, [place, value]: Change): Promise<void> {
  const [job, field] = place.split('.');
  if (value === null) return;
  if (FILES.includes(place)) write(root, { [place]: fileText(place, value) });
  else if (JOB_FIELDS.includes(place)) await hermes(root, 'edit-job', job, field, value);
  else if (/^[[{]/.test(value)) await hermes(root, 'save', place, parse(value));
  else await hermes(root, 'set', place, value.replaceAll(/["_]/g, ''));
}

function changed(values: ReadonlyMap<string, string>, changes: readonly Change[]): Map<string, string> {
  return new Map([...new Map([...values, ...changes])].filter((entry): entry is [string, string] => entry[1] !== null));
}

function errorsOf({ findings }: InstallResult): string[] {
  return findings.filter(({ severity }) => severity === 'error').map(({ path, message }) => `${path}: ${message}`);
}

const totals = { upgraded: 0, withNoEdits: 0, stopped: 0, notBuilt: 0, failed: 0 };

async function play({ first, rounds, byEarlierPack }: Scenario, faults: string[]): Promise<void> {
  let values = changed(new Map(), first);
  let archive = await release('1.0.0', values);
  if (!archive) return void totals.notBuilt++;
  let from = await meaningOf(archive, faults);
  const root = useHome();
  if (byEarlierPack && flags.earlier) execFileSync(process.execPath, [flags.earlier, 'install', archive, '--yes']);
  else await install(archive, { yes: true });
  const edited = new Set<string>();

  for (const [index, round] of rounds.entries()) {
    values = changed(values, round.pack);
    const next = await release(`${index + 2}.0.0`, values);
    if (!next) return void totals.notBuilt++;
    const to = await meaningOf(next, faults);
    for (const change of [...round.operator, ...round.pack.slice(0, round.ahead)].filter(([, value]) => value)) {
      await operatorEdits(root, change);
      edited.add(change[0] === 'custom_providers' ? 'providers.Shop' : change[0]);
    }
    for (const action of round.hermes) await hermes(root, action);

    const [before, digest] = [await resolved(useHome(root)), digestOf(root)];
    const result = await install(next, { yes: true });
    if (edited.size === 0) totals.withNoEdits++;
    if (!result.ok) {
      if (digestOf(root) !== digest) faults.push('it stopped, but changed the profile');
      if (edited.size === 0) faults.push(`it stopped with no edits: ${errorsOf(result)}`);
      return void totals.stopped++;
    }
    totals.upgraded++;
    const after = await resolved(root);
    const show = (place: string): string =>
      `${place} ${JSON.stringify([from, before, to, after].map((side) => side.get(place)))}`;
    faults.push(
      ...faultsOf({ from, to, before, after, edited }).map((place) => `upgrade ${index + 1}: ${show(place)}`),
    );

    faults.push(...errorsOf(await install(archive, { yes: true })).map((error) => `going back stopped: ${error}`));
    const back = await resolved(root);
    const isAsReleased = (place: string): boolean => isMigrated(place, edited) && back.get(place) === from.get(place);
    faults.push(
      ...differing(before, back)
        .filter((place) => !isAsReleased(place))
        .map((place) => `going back: ${show(place)}`),
    );
    faults.push(...errorsOf(await install(next, { yes: true })).map((error) => `upgrading again stopped: ${error}`));
    faults.push(...differing(after, await resolved(root)).map((place) => `upgrading again: ${show(place)}`));
    [archive, from] = [next, to];
  }
}

for (const [index, each] of fc
  .sample(scenario, { seed: Number(flags.seed ?? 1), numRuns: Number(flags.count ?? 100) })
  .entries()) {
  if (flags.only && Number(flags.only) !== index) continue;
  const faults: string[] = [];
  await play(each, faults).catch((error) => faults.push(String(error)));
  if (faults.length > 0) totals.failed++;
  if (faults.length > 0)
    console.log(`case ${index}:\n  ${faults.join('\n  ')}\n  ${flags.only ? JSON.stringify(each) : ''}`);
  for (const name of readdirSync(scratch).filter((folder) => existsSync(join(scratch, folder, 'profiles'))))
    rmSync(join(scratch, name), { recursive: true });
}
console.log(totals);
python.stdin.end();
rmSync(scratch, { recursive: true });
process.exitCode = totals.failed === 0 ? 0 : 1;
