import { execFileSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { createServer, globalAgent } from 'node:https';
import { join } from 'node:path';
import { build, catalogStats, init, PackError, scrub, unpack, vendorAdd, vendorCheck, verify } from 'packwright';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { builtDemo } from '../support/builds.ts';
import { needsPosix } from '../support/posix.js';
import { demoPack, folder } from '../support/trees.ts';
import { contentsOf, MIT, read, TO } from '../vendor/fixtures.ts';

test.each([
  ['not-found', () => verify(join(folder(), 'absent.tgz'))],
  ['not-found', () => catalogStats({ db: join(folder(), 'absent.db') })],
  ['usage', async () => verify((await builtDemo()).archive.path, { sha256: 'short' })],
  ['conflict', () => init(demoPack())],
  ['conflict', async () => unpack((await builtDemo()).archive.path, { to: folder({ 'mine.txt': 'Mine.\n' }) })],
  ['invalid-input', () => catalogStats({ db: join(folder({ db: 'Not a database.\n'.repeat(50) }), 'db') })],
])('an operation that cannot run says why: %s', async (code, call) => {
  const error = await call().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(PackError);
  expect(error.code).toBe(code);
});

test("a refusal by the system keeps Node's code, and Node's error as the cause", async () => {
  needsPosix();
  const loop = join(folder(), 'loop');
  symlinkSync(loop, loop);
  await expect(build(demoPack(), { out: join(loop, 'dist') })).rejects.toMatchObject({
    name: 'PackError',
    code: 'ELOOP',
    cause: { code: 'ELOOP', syscall: expect.any(String) },
  });
});

describe('a signal', () => {
  test('that has fired stops an operation before it starts, and its reason is the cause', async () => {
    const [out, reason] = [folder(), new Error('enough')];
    const error = await build(demoPack(), { out, signal: AbortSignal.abort(reason) }).catch((thrown) => thrown);
    expect(error.code).toBe('aborted');
    expect(error.cause).toBe(reason);
    expect(readdirSync(out)).toEqual([]);
  });

  test('stops a build at any of its steps, with nothing written', async () => {
    const steps = [];
    await builtDemo({}, { onStep: (step) => steps.push(step) });
    expect(steps.length).toBeGreaterThan(1);
    for (const last of steps) {
      const [out, stop] = [folder(), new AbortController()];
      const onStep = (step) => step === last && stop.abort();
      await expect(build(demoPack(), { out, signal: stop.signal, onStep })).rejects.toMatchObject({ code: 'aborted' });
      expect(readdirSync(out), last).toEqual([]);
    }
  });

  test('stops a scan, and the next scan on the same threads is whole', async () => {
    const notes = Array.from({ length: 60 }, (_, at) => [`${at}.md`, `Dinner ${at} is soup.\n`.repeat(3000)]);
    const root = folder(Object.fromEntries(notes));
    const stop = new AbortController();
    const scanning = scrub(root, { signal: stop.signal });
    // This runs after the look at the signal that starts the operation, so only the scan can hear it.
    setImmediate(() => stop.abort());
    await expect(scanning).rejects.toMatchObject({ code: 'aborted' });
    expect(await scrub(root)).toMatchObject({ ok: true, findings: [] });
  });
});

describe('a signal during a fetch', () => {
  const keys = folder();
  const request =
    'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', request.split(' '), { cwd: keys, stdio: 'pipe' });
  const served = { '/LICENSE': MIT, '/seasons.json': '{"pear": 9}\n' };
  let stall: { path: string; stop: AbortController } | undefined;
  const server = createServer({ key: read(keys, 'key'), cert: read(keys, 'cert') }, ({ url }, response) => {
    if (url === stall?.path) response.write('{', () => stall?.stop.abort());
    else response.writeHead(url in served ? 200 : 404).end(served[url]);
  });
  let url = '';

  beforeAll(async () => {
    process.env.no_proxy = '127.0.0.1';
    globalAgent.options.ca = read(keys, 'cert');
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    url = `https://127.0.0.1:${server.address().port}/seasons.json`;
  });
  afterAll(() => server.close());

  test.each(['/seasons.json', '/LICENSE'])('of %s leaves the pack as it was', async (path) => {
    const root = demoPack();
    const before = contentsOf(root);
    stall = { path, stop: new AbortController() };
    const adding = vendorAdd(root, url, { to: TO, license: 'MIT', copyright: 'Orchard', signal: stall.stop.signal });
    await expect(adding).rejects.toMatchObject({ code: 'aborted' });
    expect(contentsOf(root)).toEqual(before);
  });

  test('is not taken for an upstream that cannot be reached', async () => {
    const root = demoPack();
    stall = undefined;
    expect(await vendorAdd(root, url, { to: TO })).toMatchObject({ ok: true });
    stall = { path: '/seasons.json', stop: new AbortController() };
    await expect(vendorCheck(root, { signal: stall.stop.signal })).rejects.toMatchObject({ code: 'aborted' });
  });
});
