import { posix } from 'node:path';
import { LIMITS } from '../../core/limits.js';
import type { Subject } from '../../core/subject.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { isMapping, type KeyPath, type YamlDocument } from '../../core/yaml.js';
import { listOf } from '../runtime.js';
import { SETTINGS_PATHS, settingsIn } from '../settings-paths.js';
import { settingsYaml } from '../settings-yaml.js';
import type { Fact, Mention } from './fact.js';
import { hostOf, hostsIn } from './hosts.js';
import { indexesIn } from './indexes.js';
import { packagesIn } from './packages.js';

type Entry = Record<string, unknown>;

/**
 * A parsed settings file, such as config.yaml. Its methods make "facts": entries for the list of what a pack will do,
 * each with the path and line of the key that it comes from.
 */
export class Source {
  readonly path: string;
  readonly yaml: YamlDocument;

  constructor({ path, bytes }: PackFile) {
    this.path = path;
    this.yaml = settingsYaml(bytes);
  }

  get data(): Entry {
    return mappingOf(this.yaml.value);
  }

  fact(keyPath: KeyPath, fact: Omit<Fact, 'path' | 'line'>): Fact {
    return { ...fact, path: this.path, line: this.yaml.lineOf(keyPath) ?? 1 };
  }

  /** The fact for an entry that runs a command, followed by facts for the hosts and packages in that command. */
  withCommand(keyPath: KeyPath, fact: Omit<Fact, 'path' | 'line'>, command: string, tree: FileTree): Fact[] {
    const code = { language: 'shell', text: command.replace(/^\S*\/|\.(?:cmd|exe)(?= )/g, ''), start: 0 } as const;
    const host = (word: string): Mention[] =>
      [hostOf(word) ?? []].flat().map((name) => ({ kind: 'host', name, offset: 0 }));
    const mentions = [...command.split(/\s+/).flatMap(host), ...hostsIn(code), ...packagesIn(code), ...indexesIn(code)];
    const { automatic } = fact;
    return [
      { ...fact, files: filesNamedIn(command, tree) },
      ...mentions.map(({ offset, ...rest }) => ({ ...rest, automatic })),
    ].map((each) => this.fact(keyPath, each));
  }
}

/** The pack's files that a command names. Only the end of a path is matched, since its start depends on the install. */
export function filesNamedIn(command: string, tree: FileTree): PackFile[] {
  return command.split(/[\s"'=;&|<>()`]+/).flatMap((word) => {
    const parts = posix
      .normalize(word.replaceAll('\\', '/'))
      .split('/')
      .slice(-LIMITS.depth - 1);
    return parts.map((_, index) => tree.get(parts.slice(index).join('/'))).find(Boolean) ?? [];
  });
}

export function mappingOf(value: unknown): Entry {
  return isMapping(value) ? value : {};
}

/** Joins values from a settings file into one line of text, such as a command and its arguments. */
export function textFrom(...values: unknown[]): string {
  const parts = values.flatMap(listOf).map((part) => (typeof part === 'object' ? JSON.stringify(part) : String(part)));
  return parts.join(' ');
}

export function configsOf(subject: Subject): Source[] {
  const present = settingsIn(subject);
  const paths = SETTINGS_PATHS.configs.filter((path) => present.includes(path));
  return paths.map((path) => new Source(subject.tree.get(path) as PackFile));
}
