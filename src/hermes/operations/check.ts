import { basename, resolve } from 'node:path';
import { carriesContracts } from '../../contracts/contracts.check.js';
import { contractOptions } from '../../contracts/operations/surroundings.js';
import { finding, hasErrors, type RawFinding } from '../../core/finding.js';
import { type CommonOptions, combine, type Outcome } from '../../core/outcome.js';
import { folderOf } from '../../core/paths.js';
import { discoverSkills, SOUL_FILE } from '../../core/skills.js';
import { FileTree } from '../../core/tree.js';
import { judge, runChecks } from '../../pack/checks.js';
import { openPart, openTarget, type Target } from '../../pack/open/open.js';
import { nestedAgents } from '../nested-agents.js';
import { settingsIn } from '../settings-paths.js';

export interface CheckOptions extends CommonOptions {
  /** The path of a fact registry, which takes the place of the pack's own. */
  facts?: string | undefined;
  /** Optional vendored references to include. */
  with?: string[];
  /** Lets an archive's own waivers count. */
  acceptWaivers?: boolean;
}

/** What there was to check. */
export interface Checked {
  kind: 'pack' | 'archive' | 'folder';
  name: string;
  soul: boolean;
  skills: number;
  /** The paths of configs, scheduled jobs and distribution.yaml. */
  settings: string[];
  /** Capabilities, adapters or reports. */
  contracts: boolean;
  /** The packs and profiles below a plain folder. Each was checked on its own, and is its findings' `within`. */
  nested: string[];
}

export interface CheckResult extends Outcome {
  checked: Checked;
}

const AREAS = ['hermes', 'contracts'] as const;

/** Says whether Hermes will load a pack, an archive, one skill or a folder of skills, and checks its contracts. */
export async function check(path: string, options: CheckOptions = {}): Promise<CheckResult> {
  const target = await openPart(path, { with: options.with ?? [] });
  const nested = nestedAgents(target);
  const own = checkTarget(without(target, nested), nested, options);
  const others = await checkEach(target, nested, options);
  return {
    ok: own.ok && others.ok,
    findings: own.findings.concat(others.findings),
    waived: own.waived.concat(others.waived),
    checked: own.checked,
  };
}

async function checkEach({ root }: Target, folders: readonly string[], options: CheckOptions): Promise<Outcome> {
  const parts: [string, Outcome][] = [];
  for (const folder of folders) {
    const target = await openTarget(resolve(root, folder), { with: options.with ?? [], ignoreUnknownChoices: true });
    parts.push([folder, checkTarget(target, [], options)]);
  }
  return combine(parts);
}

function without(target: Target, folders: readonly string[]): Target {
  if (folders.length === 0) return target;
  const gone = new Set(folders);
  const stays = (path: string): boolean => path === '' || (!gone.has(path) && stays(folderOf(path)));
  const tree = new FileTree(target.tree.files.filter(({ path }) => stays(path)));
  return { ...target, tree, findings: target.findings.filter(({ path }) => stays(path)) };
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
    contracts: carriesContracts(target, discoverSkills(target)),
    nested: [...nested],
  };
}

/** A wrong path must not pass for want of anything to fail. */
function nothingFound(checked: Checked, findings: readonly RawFinding[]): RawFinding[] {
  const { soul, skills, settings, contracts, nested } = checked;
  const isEmpty = !soul && !contracts && skills + settings.length + nested.length === 0;
  return isEmpty && !hasErrors(findings) ? [finding('skill/none-found', '')] : [];
}
