/** The operation could not run (exit 2). Faults in the input are findings instead. */
export class PackError extends Error {
  override name = 'PackError';
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.hint = hint;
  }
}

/** Undefined where the action throws: for a failure whose cause makes no difference to the caller. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
