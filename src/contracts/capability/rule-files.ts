import { finding, type RawFinding } from '../../core/finding.js';
import { baseName, folderOf, joinPath } from '../../core/paths.js';
import { textOf } from '../../core/text.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { readText } from '../../host/files.js';
import { installedPath } from '../../host/installation.js';
import { type Document, problemFindings, yamlMapping } from '../document.js';
import { checkGroups } from './capability.js';
import { CONTRACT_FILE, type Contract, contractFrom, PROTOCOL_FILE } from './contract.js';
import { contractProblems } from './contract-shape.js';
import { type Protocol, protocolFrom } from './primitives.js';

export interface ContractInUse {
  contract: Contract;
  /** The file that the contract came from. Undefined for the default contract. */
  file?: Document;
}

let builtIn: ContractInUse | undefined;

function defaultContract(): ContractInUse {
  const read = () => yamlMapping(CONTRACT_FILE, readText(installedPath('templates/contracts', CONTRACT_FILE)));
  builtIn ??= { contract: contractFrom(read().value) };
  return builtIn;
}

/**
 * Finds the contract and the protocol.yaml that apply to a capability: those in its folder or the nearest parent. Each
 * file is read once, and its faults are added to `findings` once.
 */
export class RuleFiles {
  readonly findings: RawFinding[][] = [];
  readonly #contracts = new Map<PackFile, ContractInUse>();
  readonly #protocols = new Map<PackFile, Protocol | 'unreadable'>();

  constructor(
    private readonly tree: FileTree,
    /** The contract and protocol files in the folders above the tree's root, nearest first. */
    private readonly above: readonly PackFile[],
  ) {}

  /** If the contract is too broken to use, the default is returned, so that the capabilities can still be checked. */
  contractFor(folder: string): ContractInUse {
    const file = this.#nearest(folder, CONTRACT_FILE);
    if (!file) return defaultContract();
    const inUse = this.#contracts.get(file) ?? this.#readContract(documentOf(file));
    this.#contracts.set(file, inUse);
    return inUse;
  }

  protocolFor(folder: string): Protocol | 'unreadable' | 'absent' {
    const file = this.#nearest(folder, PROTOCOL_FILE);
    if (!file) return 'absent';
    const protocol = this.#protocols.get(file) ?? this.#readProtocol(documentOf(file));
    this.#protocols.set(file, protocol);
    return protocol;
  }

  #nearest(folder: string, name: string): PackFile | undefined {
    const here = this.tree.get(joinPath(folder, name));
    if (here) return here;
    return folder === ''
      ? this.above.find(({ path }) => baseName(path) === name)
      : this.#nearest(folderOf(folder), name);
  }

  /**
   * Reads a contract and checks it against its own rules, as rule V6 of the default contract requires. Its entries are
   * not checked against protocol.yaml, because a field such as `severity` has a different meaning in a contract.
   */
  #readContract(file: Document): ContractInUse {
    const faults = file.fault
      ? [finding('capability/invalid-contract', file.path, file.fault)]
      : problemFindings('capability/invalid-contract', file, contractProblems(file.value));
    this.findings.push(faults);
    if (faults.length > 0) return defaultContract();
    const contract = contractFrom(file.value);
    this.findings.push(checkGroups([file], contract), this.#checkPortable(file, contract));
    return { contract, file };
  }

  #checkPortable(file: Document, { instructionFile }: Contract): RawFinding[] {
    if (instructionFile === defaultContract().contract.instructionFile) return [];
    const line = file.lineOf(['DIRECTORY_REQUIREMENTS', 'instruction_file', 'path']);
    return [finding('capability/unportable-contract', file.path, { line, value: instructionFile })];
  }

  #readProtocol(file: Document): Protocol | 'unreadable' {
    if (!file.fault) return protocolFrom(file);
    this.findings.push([finding('capability/invalid-yaml', file.path, file.fault)]);
    return 'unreadable';
  }
}

function documentOf({ path, bytes }: PackFile): Document {
  return yamlMapping(path, textOf(bytes));
}
