/** Stable names for why an operation could not run. A refusal by the system keeps Node's own code, such as `EACCES`. */
export type ErrorCode =
  | 'usage'
  | 'not-found'
  | 'invalid-input'
  | 'limit'
  | 'newer-format'
  | 'conflict'
  | 'locked'
  | 'missing-program'
  | 'program-failed'
  | 'fetch-failed'
  | 'aborted'
  | 'internal'
  | `E${string}`;

/** The operation could not run (exit 2). Faults in the input are findings instead. */
export class PackError extends Error {
  override name = 'PackError';
  readonly code: ErrorCode;
  hint: string | undefined;

  constructor(code: ErrorCode, message: string, hint?: string, cause?: unknown) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.hint = hint;
  }
}

export function asPackError(error: unknown): PackError {
  if (error instanceof PackError) return error;
  const { code, syscall, message } = Object(error) as NodeJS.ErrnoException;
  return new PackError(syscall && code ? (code as ErrorCode) : 'internal', message ?? String(error), undefined, error);
}

/** Undefined where the action throws: for a failure whose cause makes no difference to the caller. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
