/**
 * Stable names for why an operation could not run. An error from the operating system keeps Node's code, such as
 * `EACCES`.
 */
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

/** Thrown when an operation cannot run at all (exit status 2). A fault in the checked files is a finding instead. */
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

/** Runs an action, and returns undefined if it throws. Use it only where the cause of a failure does not matter. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
