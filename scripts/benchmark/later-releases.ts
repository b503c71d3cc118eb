import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Input } from './inputs.js';
import { type Case, emptyFolder, library } from './measure.js';

/**
 * The commands that need a history: two releases on a remote, the first of them installed, and a source that has
 * changed again. Each run starts from a copy of that state.
 */
export async function laterReleaseCases(input: Input, work: string): Promise<Case[]> {
  const [out, saved] = [join(work, 'out'), join(work, `${input.label}-history`)];
  const [source, remote, lock] = [join(out, 'source'), join(out, 'remote.git'), join(out, 'packs.lock')];
  const to = pathToFileURL(remote).href;
  const change = (): void => appendFileSync(join(source, 'SOUL.md'), '\nAnswer briefly.\n');
  emptyFolder(out);
  execFileSync('git', ['init', '--quiet', '--bare', remote]);
  cpSync(input.source, source, { recursive: true });
  await library.publish(input.archive, { to });
  await library.install(to, { yes: true });
  await library.list({ save: lock });
  change();
  await library.bump(source, { level: 'minor' });
  const { archive, version } = await library.build(source, { out });
  await library.publish(archive?.path ?? '', { to });
  change();
  renameSync(out, saved);

  const restore = (): void => cpSync(saved, out, { recursive: true });
  const withoutProfiles = (): void => {
    restore();
    rmSync(join(out, 'hermes'), { recursive: true });
  };
  const [bad, reason] = [version ?? '', 'Timing'];
  return [
    ['bump', [source, '--previous', to], () => library.bump(source, { previous: to }), restore],
    ['withdraw', [bad, '--to', to, '--reason', reason], () => library.withdraw(bad, { to, reason }), restore],
    ['list', [], () => library.list(), restore],
    ['upgrade', ['--yes'], () => library.upgrade([], { yes: true }), restore],
    ['install --from', [lock, '--yes'], () => library.installFrom(lock, { yes: true }), withoutProfiles],
  ];
}
