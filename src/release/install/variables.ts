import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { EnvRequirement } from '../../core/record.js';
import { textOf } from '../../core/text.js';
import { type FileTree, type PackFile, textFile } from '../../core/tree.js';
import { readIfPresent } from '../../host/files.js';
import type { InstallPlan, Merged, ProfileChange } from './result.js';

const ENV_PATH = '.env';
/** Where Hermes's own installer puts a pack's template. */
export const ENV_EXAMPLE_PATH = '.env.EXAMPLE';

/** A .env file with every line commented out, so that it sets nothing until the operator edits it. */
function template(env: readonly EnvRequirement[]): string {
  const blocks = env.map(({ name, description, required, default: value = '' }) =>
    [`${required === false ? 'Optional' : 'Required'}. ${description ?? ''}`, `${name}=${value}`]
      .map((line) => `# ${line.replace(/\s+/g, ' ').trim()}\n`)
      .join(''),
  );
  return ["# This profile's secrets. To set a variable, remove the # before its name.\n", ...blocks].join('\n');
}

/** The profile's .env.EXAMPLE. None is made if the pack ships .env.example, the same file on macOS and Windows. */
export function envExample(tree: FileTree, env: readonly EnvRequirement[]): PackFile[] {
  if (tree.get('.env.example') || tree.get(ENV_EXAMPLE_PATH)) return [];
  const shipped = tree.get('.env.template');
  if (shipped) return [{ ...shipped, path: ENV_EXAMPLE_PATH }];
  return env.length > 0 ? [textFile(ENV_EXAMPLE_PATH, template(env))] : [];
}

/**
 * Finds the variables that the operator still has to set. An existing .env is never written to, and its values never
 * leave this function.
 */
export function mergeVariables(
  root: string,
  earlier: readonly EnvRequirement[] | undefined,
  next: readonly EnvRequirement[],
): Merged & Pick<InstallPlan, 'variablesToSet'> {
  const values: NodeJS.Dict<string> = parseEnv(textOf(readIfPresent(join(root, ENV_PATH)) ?? Buffer.alloc(0)));
  const only = (action: ProfileChange['action'], these = next, others = earlier ?? []): ProfileChange[] => {
    const names = new Set(others.map(({ name }) => name));
    return these.filter(({ name }) => !names.has(name)).map(({ name }) => ({ action, kind: 'variable', name }));
  };
  return {
    // Always create a .env, because Hermes gives a profile without one a copy of the default profile's secrets
    // (`backfill_profile_envs` in hermes_cli/profiles.py).
    writes: earlier ? [] : [{ path: ENV_PATH, after: Buffer.from(template(next)), mode: 0o600 }],
    changes: [...only('add'), ...only('remove', earlier ?? [], next)],
    findings: [],
    variablesToSet: next
      .filter(({ name }) => !values[name])
      .map(({ name, required = true, description }) => ({ name, required, description })),
  };
}
