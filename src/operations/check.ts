import { basename, dirname } from 'node:path';
import { carriesContracts, checkContracts } from '../contracts/check.js';
import { checkHermes } from '../hermes/check.js';
import { settingsIn } from '../hermes/settings-paths.js';
import { discoverSkills, SKILL_FILE } from '../hermes/skills.js';
import { SOUL_FILE } from '../hermes/soul/check.js';
import { kindOf, readText } from '../host/files.js';
import { finding, hasErrors, type RawFinding } from '../model/finding.js';
import { conclude, type Outcome, type Strictness } from '../model/outcome.js';
import { ruleFilesAbove } from './contracts/rule-files-above.js';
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
}

export interface CheckResult extends Outcome {
  checked: Checked;
}

/** Says whether Hermes will load a pack, an archive, one skill or a folder of skills, and checks its contracts. */
export async function check(path: string, options: CheckOptions = {}): Promise<CheckResult> {
  const facts = options.facts === undefined ? undefined : { path: options.facts, text: readText(options.facts) };
  const target = await openTarget(folderIfEntryFile(path), { with: options.with ?? [] });
  const checked = await contentsOf(target);
  const contracts = { skills: discoverSkills(target), facts, above: ruleFilesAbove(target) };
  const found = target.readable ? [...(await checkHermes(target)), ...(await checkContracts(target, contracts))] : [];
  const findings = [...target.findings, ...found];
  const outcome = conclude([...findings, ...nothingFound(checked, findings)], {
    waivers: target.waivers,
    waiversCount: target.waiversCount || options.acceptWaivers === true,
    mask: target.mask,
    strict: options.strict === true,
  });
  return { ...outcome, checked };
}

/** Editors and commit hooks pass the file that was changed. */
function folderIfEntryFile(path: string): string {
  return [SKILL_FILE, SOUL_FILE].includes(basename(path)) && kindOf(path) === 'file' ? dirname(path) : path;
}

async function contentsOf(target: Target): Promise<Checked> {
  const { kind, tree } = target;
  return {
    kind,
    name: target.mask(target.name),
    soul: tree.get(SOUL_FILE) !== undefined,
    skills: discoverSkills(target).length,
    settings: settingsIn(target),
    contracts: await carriesContracts(target, discoverSkills(target)),
  };
}

/** A wrong path must not pass for want of anything to fail. */
function nothingFound({ soul, skills, settings, contracts }: Checked, findings: readonly RawFinding[]): RawFinding[] {
  const isEmpty = !soul && skills === 0 && settings.length === 0 && !contracts;
  return isEmpty && !hasErrors(findings) ? [finding('skill/none-found', '')] : [];
}
