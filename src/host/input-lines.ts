import { PackError } from '../core/errors.js';
import { MIB } from '../core/limits.js';
import { textOf } from '../core/text.js';

const LONGEST_LINE = 4 * MIB;

/**
 * Yields the lines of standard input as soon as they arrive, so that another program can send a request and wait for
 * the reply.
 */
export async function* inputLines(): AsyncGenerator<string[]> {
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.lastIndexOf('\n') + 1;
    rest = bytes.subarray(end);
    if (end > 0) yield textOf(bytes.subarray(0, end)).split(/\r?\n/).slice(0, -1);
    if (rest.length > LONGEST_LINE) throw new PackError('limit', 'a line of the input is over 4 MiB');
  }
  if (rest.length > 0) yield [textOf(rest)];
}
