// The main step of the GitHub Action. action.yml passes the inputs as environment variables.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { renderForCodeHost } from '../../src/cli/code-host.js';
import { asPackError } from '../../src/core/errors.js';
import type { Outcome } from '../../src/core/outcome.js';
import { printable } from '../../src/core/text.js';
import { buildAll } from '../../src/release/build/all.js';
import { build } from '../../src/release/build/build.js';
import type { BuildResult } from '../../src/release/build/result.js';
import { publishAll } from '../../src/release/publish/all.js';
import { type PublishResult, publishOrSkip } from '../../src/release/publish/publish.js';
import { runOperation } from '../../src/scrub/boundary.js';
import { report } from './report.js';

const COULD_NOT_RUN = 2;

const { env } = process;
const target = env.PACK || '.';
const previous = env.PREVIOUS || env.PUBLISH_TO || undefined;
const strict = env.STRICT === 'true';
const isWorkspace = target === '.' && existsSync('packs') && !['pack.yaml', 'distribution.yaml'].some(existsSync);
const temporary = env.RUNNER_TEMP || tmpdir();
const out = mkdtempSync(join(temporary, 'pack-dist-'));
const secrets = mkdtempSync(join(temporary, 'pack-secrets-'));
process.on('exit', () => rmSync(secrets, { recursive: true, force: true }));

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

type Run<Result> = Outcome & { packs: Result[]; annotations: string };

/**
 * Runs an operation on one pack or on all of them. It runs in this process, because the step needs both its result and
 * its annotations, and the CLI prints only one format.
 */
function run<Result>(operation: () => Promise<Outcome>, pack?: string): Promise<Run<Result>> {
  return runOperation([target], async (redactor) => {
    const raw = await operation();
    const shown = redactor.redact(raw);
    return { packs: [shown as Result], ...shown, annotations: renderForCodeHost('github', raw, shown, pack) };
  });
}

async function buildPacks(): Promise<Run<BuildResult>> {
  const options = { out, previous, strict, sign: secretFile('key', env.SIGNING_KEY) };
  const built = await (isWorkspace
    ? run<BuildResult>(() => buildAll(options))
    : run<BuildResult>(() => build(target, options), target));
  process.stdout.write(built.annotations);
  return built;
}

/** The waivers are the author's own, because the archive was built just before. */
async function publishPacks(built: Run<BuildResult>, to: string): Promise<Run<PublishResult>> {
  const options = { to, strict, branch: env.BRANCH || undefined };
  const sent = await run<PublishResult>(() =>
    isWorkspace
      ? publishAll({ ...options, from: out })
      : publishOrSkip(`${built.packs[0]?.archive?.path}`, { ...options, acceptWaivers: true }),
  );
  const shown = new Set(built.findings.map(({ code }) => code));
  if (!sent.ok || sent.findings.some(({ code }) => !shown.has(code))) process.stdout.write(sent.annotations);
  return sent;
}

async function main(): Promise<number> {
  const built = await buildPacks();
  const sent = built.ok && env.PUBLISH_TO ? await publishPacks(built, env.PUBLISH_TO) : undefined;
  report(out, built.packs, sent?.packs);
  return (sent ?? built).ok ? 0 : 1;
}

if (env.PRIVATE_LIST) env.PACK_PRIVATE_FILE = secretFile('private.yaml', env.PRIVATE_LIST);
if (previous && env.TOKEN) offerToken();
process.exitCode = await main().catch((thrown) => {
  const { message, hint = '' } = asPackError(thrown);
  console.error(`pack: ${message}\n${hint}`.trim().split('\n').map(printable).join('\n  '));
  return COULD_NOT_RUN;
});
