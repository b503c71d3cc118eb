import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { contenderFor, releaseCases } from './commands.js';
import type { Input } from './inputs.js';
import { type Contender, emptyFolder, FINDINGS_OR_NOT, isInstalled, pack, race } from './measure.js';

export interface Match {
  command: string;
  ours: Contender;
  peerName: string;
  /** The program that must be on PATH. */
  needs: string;
  peer: Contender;
  /** How many times the peer's speed we aim for, on a large input. */
  goal: number;
}

const NODE_ALONE: Contender = { argv: [process.execPath, '-e', '0'] };
const STARTUP_GOAL = 3.5;
const AFTER_VERIFY_GOAL = 2;

export function matchesFor({ source, archive, shipped }: Input, work: string): Match[] {
  const scratch = join(work, 'scratch');
  const prepare = (): void => emptyFolder(scratch);
  const gitleaks = 'gitleaks dir --no-banner';
  const byHand = `tar -xzf "$0" -C "$1" && find "$1" -type f -exec sha256sum {} + && ${gitleaks} "$1"`;
  return [
    {
      command: 'build',
      ours: { argv: pack('build', source, '--out', scratch), prepare },
      peerName: 'mcpb pack',
      needs: 'mcpb',
      peer: { argv: ['mcpb', 'pack', shipped, join(scratch, 'out.mcpb')], prepare },
      goal: 2,
    },
    {
      command: 'scrub',
      ours: { argv: pack('scrub', source) },
      peerName: 'gitleaks dir',
      needs: 'gitleaks',
      peer: { argv: [...gitleaks.split(' '), shipped], statuses: FINDINGS_OR_NOT },
      goal: 10,
    },
    {
      command: 'verify',
      ours: { argv: pack('verify', archive) },
      peerName: 'tar x + sha256sum + gitleaks dir',
      needs: 'gitleaks',
      peer: { argv: ['sh', '-c', byHand, archive, scratch], prepare, statuses: FINDINGS_OR_NOT },
      goal: 8,
    },
    {
      command: 'licenses',
      ours: { argv: pack('licenses', source) },
      peerName: 'reuse lint',
      needs: 'reuse',
      peer: { argv: ['reuse', '--root', shipped, 'lint'], statuses: FINDINGS_OR_NOT },
      goal: 8,
    },
  ];
}

function verdict(met: boolean): string {
  return met ? 'met' : 'MISSED';
}

export function peerRow(input: Input, match: Match, runs: number, work: string): string[] {
  const present = isInstalled(match.needs);
  const [ours = 0, peer = 0] = race(present ? [match.ours, match.peer] : [match.ours], runs, work);
  const start = [`\`${match.command}\``, input.label, `${ours.toFixed(0)} ms`];
  if (!present) return [...start, `${match.needs} is not on PATH`, '', ''];
  return [
    ...start,
    `\`${match.peerName}\` ${peer.toFixed(0)} ms`,
    `${(peer / ours).toFixed(1)}x as fast`,
    `${match.goal}x: ${verdict(peer / ours >= match.goal)}`,
  ];
}

export function startupRows({ label, source, archive }: Input, runs: number, work: string): string[][] {
  const commands = Object.entries({ verify: archive, scrub: source, check: source, licenses: source });
  const [node = 0, ...times] = race([NODE_ALONE, ...commands.map((args) => ({ argv: pack(...args) }))], runs, work);
  return times.map((time, index) => [
    `\`${commands[index]?.[0]}\``,
    label,
    `${time.toFixed(0)} ms`,
    `\`node -e 0\` ${node.toFixed(0)} ms`,
    `${(time / node).toFixed(1)} x its time`,
    `${STARTUP_GOAL} x: ${verdict(time / node <= STARTUP_GOAL)}`,
  ]);
}

/** The commands that verify first, beside `verify` alone. The time of `publish` includes git's. */
export function afterVerifyRows(input: Input, runs: number, work: string): string[][] {
  const cases = releaseCases(input, work);
  const contenders = cases.map((timed) => contenderFor(timed, work));
  const [verify = 0, ...times] = race([{ argv: pack('verify', input.archive) }, ...contenders], runs, work);
  return times.map((time, index) => [
    `\`${cases[index]?.[0]}\``,
    input.label,
    `${time.toFixed(0)} ms`,
    `\`verify\` ${verify.toFixed(0)} ms`,
    `${(time / verify).toFixed(1)} x its time`,
    `${AFTER_VERIFY_GOAL} x: ${verdict(time / verify <= AFTER_VERIFY_GOAL)}`,
  ]);
}

export function sizeRow({ label, archive, shipped }: Input, work: string): string[] {
  const plain = join(work, 'plain.tgz');
  execFileSync('tar', ['-czf', plain, '--exclude=./manifest.json', '-C', shipped, '.']);
  const [ours, peer] = [statSync(archive).size, statSync(plain).size];
  const excess = (ours / peer - 1) * 100;
  return [
    'archive size',
    label,
    `${ours} B`,
    `\`tar czf\` ${peer} B`,
    `${excess > 0 ? '+' : ''}${excess.toFixed(1)}%`,
    `+5%: ${verdict(excess <= 5)}`,
  ];
}
