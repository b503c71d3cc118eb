// The main step of the GitHub Action. action.yml passes the inputs as environment variables.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Outcome } from '../../src/core/outcome.js';
import type { BuildResult } from '../../src/release/build/result.js';
import { report, type Sent } from './report.js';

const CLI = fileURLToPath(new URL('../../dist/lib/cli/main.cjs', import.meta.url));
const COULD_NOT_RUN = 2;
const VERSION_IS_TAKEN = ['manifest/version-reused', 'release/withdrawn'];

const { env } = process;
const target = env.PACK || '.';
const previous = env.PREVIOUS || env.PUBLISH_TO;
const isWorkspace = target === '.' && existsSync('packs') && !['pack.yaml', 'distribution.yaml'].some(existsSync);
const temporary = env.RUNNER_TEMP || tmpdir();
const out = mkdtempSync(join(temporary, 'pack-dist-'));
const secrets = mkdtempSync(join(temporary, 'pack-secrets-'));
process.on('exit', () => rmSync(secrets, { recursive: true, force: true }));

function flag(name: string, value: string | undefined): string[] {
  return value ? [`--${name}=${value}`] : [];
}

function secretFile(name: string, text: string | undefined): string | undefined {
  if (!text) return undefined;
  // ssh-keygen refuses a key with Windows line endings, or without a last one.
  writeFileSync(join(secrets, name), `${text.replaceAll('\r\n', '\n')}\n`, { mode: 0o600 });
  return join(secrets, name);
}

/** Git sends the token to this GitHub server alone. */
function offerToken(): void {
  const at = Number(env.GIT_CONFIG_COUNT || 0);
  const login = Buffer.from(`x-access-token:${env.TOKEN}`).toString('base64');
  env[`GIT_CONFIG_KEY_${at}`] = `http.${env.GITHUB_SERVER_URL}/.extraheader`;
  env[`GIT_CONFIG_VALUE_${at}`] = `Authorization: Basic ${login}`;
  env.GIT_CONFIG_COUNT = String(at + 1);
}

/** If the command could not run, it has said why on stderr, and the step ends. */
function pack(args: string[], format: 'json' | 'github'): string {
  const strict = env.STRICT === 'true' ? ['--strict'] : [];
  const { status, stdout } = spawnSync(process.execPath, [CLI, ...args, ...strict, '--format', format], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status !== 0 && status !== 1) process.exit(COULD_NOT_RUN);
  return stdout;
}

type Run<Result> = Outcome & { packs: Result[] };

function resultOf<Result>(args: string[]): Run<Result> {
  const result = JSON.parse(pack(args, 'json'));
  return { packs: [result], ...result };
}

/** A run prints one format, so one that has findings is repeated for its annotations. */
function build(): Run<BuildResult> {
  const key = secretFile('key', env.SIGNING_KEY);
  const flags = [...flag('out', out), ...flag('previous', previous), ...flag('sign', key)];
  const args = ['build', isWorkspace ? '--all' : target, ...flags];
  const built = resultOf<BuildResult>(args);
  if (built.findings.length + built.waived.length > 0) process.stdout.write(pack(args, 'github'));
  return built;
}

/**
 * `publish --all` skips a pack that nobody changed, and so does this for one pack. Its release may have been withdrawn,
 * or built by an earlier version of this tool, and neither should fail every later run.
 */
function reasonToSkip({ findings }: Outcome): Sent['skipped'] {
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (errors.length === 0 || errors.some(({ code }) => !VERSION_IS_TAKEN.includes(code))) return undefined;
  const { status } = JSON.parse(pack(['bump', target, '--dry-run', ...flag('previous', env.PUBLISH_TO)], 'json'));
  return status === 'unchanged' || (status === 'withdrawn' && env.STRICT !== 'true') ? status : undefined;
}

/** The waivers are the author's own, because the archive was built just before. */
function publish(built: Run<BuildResult>): Run<Sent> {
  const what = isWorkspace ? ['--all', `--from=${out}`] : [`${built.packs[0]?.archive?.path}`, '--accept-waivers'];
  const args = ['publish', ...what, ...flag('to', env.PUBLISH_TO), ...flag('branch', env.BRANCH)];
  const result = resultOf<Sent>(args);
  const skipped = isWorkspace || result.ok ? undefined : reasonToSkip(result);
  if (skipped) return { ...result, ok: true, packs: result.packs.map((each) => ({ ...each, skipped })) };
  const shown = new Set(built.findings.map(({ code }) => code));
  if (!result.ok || result.findings.some(({ code }) => !shown.has(code)))
    process.stdout.write(pack([...args, '--dry-run'], 'github'));
  return result;
}

if (env.PRIVATE_LIST) env.PACK_PRIVATE_FILE = secretFile('private.yaml', env.PRIVATE_LIST);
if (previous && env.TOKEN) offerToken();
const built = build();
const sent = built.ok && env.PUBLISH_TO ? publish(built) : undefined;
report(out, built.packs, sent?.packs);
process.exitCode = (sent ?? built).ok ? 0 : 1;
