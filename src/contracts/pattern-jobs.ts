import picomatch from 'picomatch';
import type { Problem } from '../core/shape.js';
import { compileRegex } from './adapter/regex.js';

/** The work that runs a user's own patterns. A bad pattern can take for ever, so only the pattern thread does it. */
export interface PatternJobs {
  /** The paths that a glob matches. */
  glob: { input: { glob: string; paths: string[] }; output: string[] };
  /** Whether a regular expression matches any of the texts. */
  regex: { input: { pattern: string; texts: string[] }; output: boolean };
  /** How a value fails a JSON Schema, which is given as JSON. */
  schema: { input: { schema: string; value: unknown }; output: Problem[] };
}

export type PatternJob = {
  [Kind in keyof PatternJobs]: { kind: Kind } & PatternJobs[Kind]['input'];
}[keyof PatternJobs];

export type PatternReply<Output = unknown> = { output: Output } | { error: string };

/** A command applies one schema to all of its reports. */
let compiled: { schema: string; validate(value: unknown): Problem[] } | undefined;

async function validatorOf(schema: string): Promise<(value: unknown) => Problem[]> {
  const { compileSchema } = await import('./report/json-schema.js');
  if (compiled?.schema !== schema) compiled = { schema, validate: compileSchema(JSON.parse(schema)) };
  return compiled.validate;
}

export async function doPatternJob(job: PatternJob): Promise<PatternReply> {
  try {
    return { output: await outputOf(job) };
  } catch (error) {
    return { error: (error as Error).message };
  }
}

async function outputOf(job: PatternJob): Promise<unknown> {
  if (job.kind === 'schema') return (await validatorOf(job.schema))(job.value);
  if (job.kind === 'regex') {
    const pattern = compileRegex(job.pattern);
    return job.texts.some((text) => pattern.test(text));
  }
  const matches = picomatch(job.glob, { dot: true });
  return job.paths.filter((path) => matches(path));
}
