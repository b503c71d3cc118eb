import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { contenderFor, QUERY, releaseCases } from './commands.js';
import type { Input } from './inputs.js';
import {
  type Contender,
  emptyFolder,
  FINDINGS_OR_NOT,
  isInstalled,
  library,
  milliseconds,
  onNode,
  pack,
  race,
} from './measure.js';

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

const NODE_ALONE: Named = ['node -e 0', { argv: [process.execPath, '-e', '0'] }];
const STARTUP_GOAL = 1.5;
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
      goal: 3,
    },
    {
      command: 'scrub',
      ours: { argv: pack('scrub', source) },
      peerName: 'gitleaks dir',
      needs: 'gitleaks',
      peer: { argv: [...gitleaks.split(' '), shipped], statuses: FINDINGS_OR_NOT },
      goal: 25,
    },
    {
      command: 'verify',
      ours: { argv: pack('verify', archive) },
      peerName: 'tar x + sha256sum + gitleaks dir',
      needs: 'gitleaks',
      peer: { argv: ['sh', '-c', byHand, archive, scratch], prepare, statuses: FINDINGS_OR_NOT },
      goal: 16,
    },
    {
      command: 'licenses',
      ours: { argv: pack('licenses', source) },
      peerName: 'reuse lint',
      needs: 'reuse',
      peer: { argv: ['reuse', '--root', shipped, 'lint'], statuses: FINDINGS_OR_NOT },
      goal: 20,
    },
  ];
}

function verdict(met: boolean): string {
  return met ? 'met' : 'MISSED';
}

export function peerRow(input: Input, match: Match, runs: number, work: string): string[] {
  const present = isInstalled(match.needs);
  const [ours = 0, node = 0, peer = 0] = race(
    [match.ours, onNode(match.ours), ...(present ? [match.peer] : [])],
    runs,
    work,
  );
  const start = [`\`${match.command}\``, input.label, milliseconds(ours), milliseconds(node)];
  if (!present) return [...start, `${match.needs} is not on PATH`, '', ''];
  return [
    ...start,
    `\`${match.peerName}\` ${milliseconds(peer)}`,
    `${(peer / ours).toFixed(1)}x as fast`,
    `${match.goal}x: ${verdict(peer / ours >= match.goal)}`,
  ];
}

type Named = [name: string, contender: Contender];

/** Commands that may take at most `goal` times as long as the baseline. */
function rowsAgainst(
  label: string,
  [baseName, base]: Named,
  goal: number,
  commands: Named[],
  runs: number,
  work: string,
): string[][] {
  const [baseline = 0, ...times] = race([base, ...commands.flatMap(([, ours]) => [ours, onNode(ours)])], runs, work);
  return commands.map(([command], index) => {
    const [ours = 0, node = 0] = times.slice(2 * index);
    return [
      `\`${command}\``,
      label,
      milliseconds(ours),
      milliseconds(node),
      `\`${baseName}\` ${milliseconds(baseline)}`,
      `${(ours / baseline).toFixed(1)} x its time`,
      `${goal} x: ${verdict(ours / baseline <= goal)}`,
    ];
  });
}

export function startupRows({ label, source, archive }: Input, runs: number, work: string): string[][] {
  const targets = Object.entries({ verify: archive, scrub: source, check: source, licenses: source });
  const commands = targets.map(([command, target]): Named => [command, { argv: pack(command, target) }]);
  return rowsAgainst(label, NODE_ALONE, STARTUP_GOAL, commands, runs, work);
}

export async function searchRows({ label, source }: Input, runs: number, work: string): Promise<string[][]> {
  const db = join(work, `${label}.db`);
  await library.indexCatalog(source, { db });
  const search: Named = ['catalog search', { argv: pack('catalog', 'search', QUERY, '--db', db) }];
  return rowsAgainst(label, NODE_ALONE, STARTUP_GOAL, [search], runs, work);
}

/** The commands that verify first, beside `verify` alone. The time of `publish` includes git's. */
export function afterVerifyRows(input: Input, runs: number, work: string): string[][] {
  const commands = releaseCases(input, work).map((timed): Named => [timed[0], contenderFor(timed, work)]);
  const verify: Named = ['verify', { argv: pack('verify', input.archive) }];
  return rowsAgainst(input.label, verify, AFTER_VERIFY_GOAL, commands, runs, work);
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
    '',
    `\`tar czf\` ${peer} B`,
    `${excess > 0 ? '+' : ''}${excess.toFixed(1)}%`,
    `+5%: ${verdict(excess <= 5)}`,
  ];
}
