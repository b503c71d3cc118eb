import { basename, resolve } from 'node:path';
import { carriesContracts, checkContracts } from '../contracts/check.js';
import { checkHermes } from '../hermes/check.js';
import { nestedAgents } from '../hermes/nested-agents.js';
import { settingsIn } from '../hermes/settings-paths.js';
import { discoverSkills } from '../hermes/skills.js';
import { SOUL_FILE } from '../hermes/soul/check.js';
import { finding, hasErrors, type RawFinding } from '../model/finding.js';
import { conclude, type Outcome, type Strictness } from '../model/outcome.js';
import { folderOf } from '../model/paths.js';
import { FileTree } from '../model/tree.js';
import { staleWaivers } from '../model/waivers.js';
import { contractOptions } from './contracts/surroundings.js';
import { openPart } from './open-part.js';
import { combine } from './outcomes.js';
import { openTarget, type Target } from './target.js';

export interface CheckOptions extends Strictness {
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

const OUR_RULE = /^(?:soul|skill|config|classification|capability|applies-when|adapter|component|report)\//;

/** Says whether Hermes will load a pack, an archive, one skill or a folder of skills, and checks its contracts. */
export async function check(path: string, options: CheckOptions = {}): Promise<CheckResult> {
  const target = await openPart(path, { with: options.with ?? [] });
  const nested = nestedAgents(target);
  const own = await checkTarget(without(target, nested), nested, options);
  const others = await checkEach(target, nested, options);
  return {
    ok: own.ok && others.ok,
    findings: own.findings.concat(others.findings),
    waived: own.waived.concat(others.waived),
    checked: own.checked,
  };
}

async function checkEach({ root, mask }: Target, folders: readonly string[], options: CheckOptions): Promise<Outcome> {
  const parts: [string, Outcome][] = [];
  for (const folder of folders) {
    const target = await openTarget(resolve(root, folder), { with: options.with ?? [], ignoreUnknownChoices: true });
    parts.push([target.mask(mask(folder)), await checkTarget(target, [], options)]);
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

async function checkTarget(target: Target, nested: readonly string[], options: CheckOptions): Promise<CheckResult> {
  const contracts = await contractOptions(target, options.facts);
  const checked = await contentsOf(target, nested);
  const found = target.readable ? [await checkHermes(target), await checkContracts(target, contracts)] : [];
  const findings = target.findings.concat(...found);
  const ours = target.kind === 'pack' ? target.waivers.filter(({ rule }) => OUR_RULE.test(rule)) : [];
  const outcome = conclude(findings.concat(staleWaivers(ours, findings), nothingFound(checked, findings)), {
    waivers: target.waivers,
    waiversCount: target.waiversCount || options.acceptWaivers === true,
    mask: target.mask,
    strict: options.strict === true,
  });
  return { ...outcome, checked };
}

async function contentsOf(target: Target, nested: readonly string[]): Promise<Checked> {
  const { kind, tree, mask } = target;
  return {
    kind,
    name: mask(target.name || basename(target.root)),
    soul: tree.get(SOUL_FILE) !== undefined,
    skills: discoverSkills(target).length,
    settings: settingsIn(target),
    contracts: await carriesContracts(target, discoverSkills(target)),
    nested: nested.map((folder) => mask(folder)),
  };
}

/** A wrong path must not pass for want of anything to fail. */
function nothingFound(checked: Checked, findings: readonly RawFinding[]): RawFinding[] {
  const { soul, skills, settings, contracts, nested } = checked;
  const isEmpty = !soul && !contracts && skills + settings.length + nested.length === 0;
  return isEmpty && !hasErrors(findings) ? [finding('skill/none-found', '')] : [];
}
