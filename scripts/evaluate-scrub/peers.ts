import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

/** Scans `<scratch>/lines` and returns the names of the files flagged, or undefined if the program is not on PATH. */
export type Peer = (scratch: string) => Set<string> | undefined;

function run<T>(program: string, args: string[], scratch: string): T | undefined {
  const { error, status, stderr } = spawnSync(program, args, { cwd: scratch, encoding: 'utf8' });
  if (error) return undefined;
  if (status !== 0 && status !== 1) throw new Error(`${program} failed: ${stderr}`);
  return JSON.parse(readFileSync(join(scratch, `${program}.json`), 'utf8')) as T;
}

const gitleaks: Peer = (scratch) => {
  const args = ['dir', 'lines', '--no-banner', '--max-decode-depth', '2', '--report-path', 'gitleaks.json'];
  const report = run<{ File: string }[]>('gitleaks', args, scratch);
  return report && new Set(report.map(({ File }) => basename(File)));
};

const secretlint: Peer = (scratch) => {
  const config = { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend' }] };
  writeFileSync(join(scratch, '.secretlintrc.json'), JSON.stringify(config));
  const args = ['lines/*', '--format', 'json', '--output', 'secretlint.json'];
  const report = run<{ filePath: string; messages: unknown[] }[]>('secretlint', args, scratch);
  return (
    report && new Set(report.filter(({ messages }) => messages.length > 0).map(({ filePath }) => basename(filePath)))
  );
};

export const PEERS: Readonly<Record<string, Peer>> = { gitleaks, secretlint };
