import { availableParallelism } from 'node:os';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { MIB } from '../../src/core/limits.js';
import { FileTree, textFile } from '../../src/core/tree.js';
import { expectWork, startJob } from '../../src/host/pool.js';
import { NO_CONTEXT, withCredentials } from '../../src/scrub/context.js';
import { scanAhead, takeOverScans } from '../../src/scrub/scan-ahead.js';
import { SCAN_TASK } from '../../src/scrub/scan-task.js';
import { scanScopes, scanTree } from '../../src/scrub/scan-tree.js';
import { pdf, shown, stream } from './pdfs.js';
import { fillRecipe } from './support.js';

// Through the CLI, how many files are scanned ahead depends on timing. These tests wait until all of them are.

const ADDRESS = fillRecipe('ingrid.solvang«»@ravensgate.io');
const WORDS = 'otter plum harbour';
const AUTHORS = { ...NO_CONTEXT, authors: [`Ingrid <${ADDRESS}>`] };

const sampleFiles = () => [
  textFile('mail.md', `Send it to ${ADDRESS} today.\n`),
  textFile('plain.md', `Say ${WORDS} twice.\n`),
  textFile('large.md', 'Seven dinners.\n'.repeat(0.2 * MIB)),
];

async function scannedAhead(context, files = sampleFiles()) {
  expectWork(Infinity);
  files.forEach(scanAhead(context));
  // A thread takes its jobs in order, so it gets to this one only when no file of the earlier one is left.
  await startJob(SCAN_TASK, NO_CONTEXT, [textFile('last.md', '')]).results();
  return files;
}

const codesIn = (scans) => scans.flatMap(({ findings }) => findings.map(({ code, path }) => `${code} ${path}`));

describe.skipIf(availableParallelism() === 1)('scanning files while others are still being read', () => {
  test('only a file with findings is scanned again when an author becomes known', async () => {
    const { others, finish } = takeOverScans(await scannedAhead(NO_CONTEXT), AUTHORS);
    const { valid, toRepeat } = await finish();
    expect(others).toEqual([]);
    expect(valid.map(({ path }) => path)).toEqual(['plain.md', 'large.md']);
    expect(toRepeat.map(({ path }) => path)).toEqual(['mail.md']);
  });

  test.each([
    ['nothing changes', NO_CONTEXT, NO_CONTEXT, ['identity/email mail.md']],
    ['an author is added', NO_CONTEXT, AUTHORS, []],
    ['an author is dropped', AUTHORS, NO_CONTEXT, ['identity/email mail.md']],
    ['a file is pinned', NO_CONTEXT, { ...NO_CONTEXT, pinnedFiles: ['mail.md'] }, []],
    ['a pin is dropped', { ...NO_CONTEXT, pinnedFiles: ['mail.md'] }, NO_CONTEXT, ['identity/email mail.md']],
    ['a credential is added', AUTHORS, withCredentials(AUTHORS, [WORDS]), ['secret/known-credential plain.md']],
  ])('the result is that of a plain scan if %s', async (_, early, complete, expected) => {
    const scans = await scanTree(new FileTree(await scannedAhead(early)), complete);
    expect(codesIn(scans)).toEqual(expected);
    expect(scans).toEqual(await scanTree(new FileTree(sampleFiles()), complete));
  });

  test('files that were scanned together may belong to different packs', async () => {
    const files = await scannedAhead(NO_CONTEXT);
    const scopes = files.map((file) => ({ tree: new FileTree([file]), context: NO_CONTEXT }));
    const scans = await scanScopes(scopes, []);
    expect(scans.map(({ path }) => path)).toEqual(['mail.md', 'plain.md', 'large.md']);
    expect(codesIn(scans)).toEqual(['identity/email mail.md']);
  });

  test('a PDF inside another file waits until the input has been read', async () => {
    const bytes = gzipSync(pdf(stream(shown(`Write to ${ADDRESS} today.`))));
    const withPdf = () => [{ path: 'paper.gz', bytes: Buffer.from(bytes), executable: false }, ...sampleFiles()];
    const { toRepeat } = await takeOverScans(await scannedAhead(NO_CONTEXT, withPdf()), NO_CONTEXT).finish();
    expect(toRepeat.map(({ path }) => path)).toEqual(['paper.gz']);
    const scans = await scanTree(new FileTree(await scannedAhead(NO_CONTEXT, withPdf())), NO_CONTEXT);
    expect(codesIn(scans)).toEqual(['identity/email mail.md', 'identity/email paper.gz']);
  });

  test('a file that was renamed, or read a second time, is scanned afresh', async () => {
    const [mail, plain] = await scannedAhead(NO_CONTEXT);
    const changed = [
      { ...mail, path: 'AUTHORS' },
      { ...plain, bytes: Buffer.from(plain.bytes) },
    ];
    expect(takeOverScans(changed, NO_CONTEXT).others).toEqual(changed);
  });
});
