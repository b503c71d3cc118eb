import { listAt, valueAt } from '../../core/shape.js';

export const COMMAND_NAMES = ['build', 'test', 'lint', 'lint_arch', 'format', 'start', 'dev'] as const;
export type CommandName = (typeof COMMAND_NAMES)[number];

export const GENERIC = 'generic';
const DEFAULT_CONFIDENCE = 0.5;

/**
 * An adapter is a file that says how to recognise, build and test projects in one programming language. These are the
 * parts of it that are used to detect a project's language and commands.
 */
export interface Adapter {
  path: string;
  language: string;
  displayName: string;
  /** True for the generic adapter, which is used when no other adapter matches. */
  isFallback: boolean;
  files: string[];
  contentPatterns: { file: string; pattern: string }[];
  confidence: number;
  commands: Map<string, string>;
  lockfiles: { lockfile: string; manager: string }[];
  defaultManager: string | undefined;
}

/** Converts data in which `adapterProblems` found no error. */
export function adapterFrom(path: string, data: unknown, defaultLanguage: string): Adapter {
  const textAt = (...keys: string[]): string | undefined => (valueAt(data, ...keys) ?? undefined) as string | undefined;
  const language = textAt('language') ?? defaultLanguage;
  const commands: [string, string | undefined][] = [
    ['install', textAt('package_manager', 'install_command')],
    ...COMMAND_NAMES.map((name): [string, string | undefined] => [name, textAt('commands', name)]),
  ];
  return {
    path,
    language,
    displayName: textAt('display_name') ?? language,
    isFallback: language === GENERIC,
    files: listAt(data, 'detection', 'files') as string[],
    contentPatterns: listAt(data, 'detection', 'content_patterns') as Adapter['contentPatterns'],
    confidence: Number(valueAt(data, 'detection', 'confidence') ?? DEFAULT_CONFIDENCE),
    commands: new Map(commands.filter((pair): pair is [string, string] => pair[1] !== undefined)),
    lockfiles: listAt(data, 'package_manager', 'detection') as Adapter['lockfiles'],
    defaultManager: textAt('package_manager', 'default'),
  };
}
