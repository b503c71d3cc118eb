import type { Check } from '../../core/check.js';
import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf } from '../../core/paths.js';
import type { Subject } from '../../core/subject.js';
import type { PackFile } from '../../core/tree.js';
import { type Document, problemFinding } from '../document.js';
import { checkCapability, schemaFiles } from './capability.js';
import { CONTRACT_FILE } from './contract.js';
import { ALIASES_AT } from './contract-shape.js';
import { capabilityFolders } from './discover.js';
import { checkPrimitive, primitiveReferences } from './primitives.js';
import { type ContractInUse, RuleFiles } from './rule-files.js';

/**
 * One task that an agent can be routed to: a folder with instructions.md and YAML schema files. The format is from
 * https://github.com/jgabor/agentera, whose rules are numbered V1 to V6.
 */
export interface Capability {
  name: string;
  folder: string;
  files: Document[];
  rules: ContractInUse;
}

export const check: Check = {
  area: 'contracts',
  run: (subject, { above }) => readCapabilities(subject, above).findings,
};

/**
 * Reads and validates every capability in the subject, and the contracts that they follow. `above` holds contract and
 * protocol files that were found outside the subject, in a parent folder.
 */
export function readCapabilities(
  subject: Subject,
  above: readonly PackFile[] = [],
): { capabilities: Capability[]; findings: RawFinding[] } {
  const { tree } = subject;
  const ruleFiles = new RuleFiles(tree, above);
  // Reading a contract validates it, so this covers contracts that no capability uses.
  for (const { path } of tree.files) if (baseName(path) === CONTRACT_FILE) ruleFiles.contractFor(folderOf(path));
  const capabilities = capabilityFolders(subject).map((folder): Capability => {
    const rules = ruleFiles.contractFor(folder);
    return { name: baseName(folder) || subject.name, folder, rules, files: schemaFiles(tree, folder, rules.contract) };
  });
  const findings = [
    capabilities.flatMap(({ folder, files, rules }) => checkCapability(tree, folder, files, rules.contract)),
    capabilities.flatMap((capability) => checkPrimitives(capability, ruleFiles)),
    checkAliases(capabilities),
    ruleFiles.findings.flat(),
  ];
  return { capabilities, findings: findings.flat() };
}

/** Checks the fields whose values must be primitives: the shared values that protocol.yaml lists. */
function checkPrimitives({ folder, files, rules }: Capability, ruleFiles: RuleFiles): RawFinding[] {
  const protocol = ruleFiles.protocolFor(folder);
  if (protocol === 'absent') return [finding('capability/no-protocol', folderOf(folder))];
  if (protocol === 'unreadable') return [];
  const references = files.flatMap((file) => primitiveReferences(file, rules.contract));
  return references.flatMap((reference) => checkPrimitive(reference, protocol));
}

function checkAliases(capabilities: readonly Capability[]): RawFinding[] {
  // If a single capability was given, the others are not in view, so aliases to them cannot be checked.
  if (capabilities[0]?.folder === '') return [];
  const names = new Set(capabilities.map(({ name }) => name.toLowerCase()));
  return [...new Set(capabilities.map(({ rules }) => rules))].flatMap(({ contract, file }) =>
    contract.aliases.flatMap(({ alias, capability }, index) => {
      const fault = aliasFault(alias.toLowerCase(), capability.toLowerCase(), names);
      const at = [...ALIASES_AT, index];
      return file && fault ? [problemFinding('capability/unknown-alias-target', file, { at, message: fault })] : [];
    }),
  );
}

function aliasFault(alias: string, target: string, names: ReadonlySet<string>): string | undefined {
  if (!names.has(target)) return 'leads to no capability';
  return alias !== target && names.has(alias)
    ? 'is never reached, because it is also the name of another capability'
    : undefined;
}
