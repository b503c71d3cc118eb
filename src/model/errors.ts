/** The operation could not run (exit 2). Faults in the input are findings instead. */
export class PackError extends Error {
  override name = 'PackError';
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.hint = hint;
  }
}
