/** An empty variable counts as unset. */
export function environmentVariable(name: string): string | undefined {
  return process.env[name] || undefined;
}

export function workingFolder(): string {
  return process.cwd();
}
