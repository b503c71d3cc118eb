import { basename } from 'node:path';
import { contractOptions } from '../../contracts/operations/inputs.js';
import { carriesContracts } from '../../contracts/presence.js';
import { finding, hasErrors, type RawFinding } from '../../core/finding.js';
import { type CommonOptions, combine, type Outcome } from '../../core/outcome.js';
import { lineage } from '../../core/paths.js';
import { discoverSkills, SOUL_FILE } from '../../core/skills.js';
import { judge, runChecks } from '../../pack/checks.js';
import { type Input, openEach, type Target } from '../../pack/open/open.js';
import { memberFolders, openMembers, without } from '../../pack/open/workspace.js';
import { settingsIn } from '../settings-paths.js';

export interface CheckOptions extends CommonOptions {
  /** The path of a fact registry, which takes the place of the pack's own. */
  facts?: string | undefined;
  /** Optional vendored references to include. */
  with?: string[];
  /** Applies the waivers that an archive carries. By default they are ignored, because its author wrote them. */
  acceptWaivers?: boolean;
}

/** What the input contained. */
export interface Checked {
  kind: 'pack' | 'archive' | 'folder';
  name: string;
  soul: boolean;
  skills: number;
  /** The paths of configs, scheduled jobs and distribution.yaml. */
  settings: string[];
  /** Whether the input has capabilities, adapters or reports. */
  contracts: boolean;
  /**
   * The packs and profiles inside a plain folder, or the inputs if several were given. Each was checked separately, and
   * its findings name it in `within`.
   */
  nested: string[];
}

export interface CheckResult extends Outcome {
  checked: Checked;
}

const AREAS = ['hermes', 'contracts'] as const;

/** Says whether Hermes will load a pack, an archive, one skill or a folder of skills, and checks its contracts. */
export async function check(input: Input, options: CheckOptions = {}): Promise<CheckResult> {
  const parts: [string | undefined, CheckResult][] = [];
  for await (const { within, target } of openEach(input, { with: options.with, whole: true }))
    parts.push([within, await checkWithMembers(target, options)]);
  const [[within, { checked }]] = parts as [[string | undefined, CheckResult]];
  if (within === undefined) return { ...combine(parts), checked };
  const nested = parts.flatMap(([name]) => name ?? []);
  const nothing = { soul: false, skills: 0, settings: [], contracts: false };
  return { ...combine(parts), checked: { kind: 'folder', name: `a set of ${parts.length}`, ...nothing, nested } };
}

async function checkWithMembers(target: Target, options: CheckOptions): Promise<CheckResult> {
  const nested = memberFolders(target);
  const folders = new Set(nested);
  const rest = folders.size > 0 ? without(target, (path) => lineage(path).some((part) => folders.has(part))) : target;
  const own = checkTarget(rest, nested, options);
  const members = await openMembers(target, nested, { with: options.with });
  const others = members.map((member) => [member.folder, checkTarget(member.target, [], options)] as const);
  return { ...combine([[undefined, own], ...others]), checked: own.checked };
}

function checkTarget(target: Target, nested: readonly string[], options: CheckOptions): CheckResult {
  const context = { ...contractOptions(target, options.facts), trustAuthorPolicy: true };
  const checked = contentsOf(target, nested);
  const findings = target.findings.concat(target.readable ? runChecks(target, context, AREAS) : []);
  const outcome = judge(target, findings.concat(nothingFound(checked, findings)), options, AREAS);
  return { ...outcome, checked };
}

function contentsOf(target: Target, nested: readonly string[]): Checked {
  const { kind, tree } = target;
  return {
    kind,
    name: target.name || basename(target.root),
    soul: tree.get(SOUL_FILE) !== undefined,
    skills: discoverSkills(target).length,
    settings: settingsIn(target),
    contracts: carriesContracts(target),
    nested: [...nested],
  };
}

/** An input with nothing to check is an error. Otherwise a mistyped path would pass. */
function nothingFound(checked: Checked, findings: readonly RawFinding[]): RawFinding[] {
  const { soul, skills, settings, contracts, nested } = checked;
  const isEmpty = !soul && !contracts && skills + settings.length + nested.length === 0;
  return isEmpty && !hasErrors(findings) ? [finding('skill/none-found', '')] : [];
}
