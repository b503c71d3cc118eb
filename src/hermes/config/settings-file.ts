import { isUtf8 } from 'node:buffer';
import { type Code, type FindingDetail, finding, type RawFinding } from '../../core/finding.js';
import type { Subject } from '../../core/subject.js';
import type { PackFile } from '../../core/tree.js';
import { isMapping, type KeyPath, type YamlDocument } from '../../core/yaml.js';
import { pythonFaults } from '../python-yaml.js';
import { SETTINGS_PATHS, settingsIn } from '../settings-paths.js';
import { settingsYaml } from '../settings-yaml.js';

/**
 * A YAML file that Hermes reads, such as config.yaml. It collects the findings about itself, syntax errors included.
 */
export class SettingsFile {
  readonly path: string;
  readonly yaml: YamlDocument;
  readonly findings: RawFinding[] = [];
  /** Undefined when the file is not a valid mapping. */
  readonly data: Record<string, unknown> | undefined;

  constructor({ path, bytes }: PackFile) {
    this.path = path;
    this.yaml = settingsYaml(bytes);
    const { value, fault } = this.yaml;
    if (!isUtf8(bytes))
      this.report('config/invalid-syntax', [], 'the file is not UTF-8', { hint: 'Save it as UTF-8.' });
    else if (fault) this.#invalid(`not valid YAML: ${fault.reason}`, { line: fault.line, column: fault.column });
    else if (!isMapping(value ?? {})) this.#invalid('the file is not a mapping of keys', { line: 1 });
    else this.data = (value ?? {}) as Record<string, unknown>;
    for (const fault of this.data ? pythonFaults(this.yaml) : []) this.#invalid(fault.message, fault);
  }

  report(code: Code, keyPath: KeyPath, message: string, detail: FindingDetail = {}): void {
    const line = this.yaml.lineOf(keyPath);
    // A waiver applies to this key path. Very long keys are shortened, since every finding below one hashes it again.
    const value = keyPath.map((key) => String(key).slice(0, 100)).join('.');
    this.findings.push(finding(code, this.path, { line, message, value, ...detail }));
  }

  #invalid(message: string, place: FindingDetail): void {
    this.findings.push(finding('config/invalid-syntax', this.path, { ...place, message }));
  }
}

/** Opens whichever of config.yaml and its templates the subject has. */
export function configsIn(subject: Subject): SettingsFile[] {
  const present = settingsIn(subject);
  return SETTINGS_PATHS.configs
    .filter((path) => present.includes(path))
    .map((path) => new SettingsFile(subject.tree.get(path) as PackFile));
}
