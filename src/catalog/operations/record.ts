import { attempt } from '../../core/errors.js';
import { finding, type RawFinding } from '../../core/finding.js';
import type { Outcome } from '../../core/outcome.js';
import { conclude } from '../../core/outcome.js';
import { isMapping } from '../../core/shape.js';
import { type CatalogOptions, catalogPath, transact, unknownIds } from '../database.js';
import { storeUsage, type Usage } from '../usage.js';

export interface RecordResult extends Outcome {
  recorded: number;
}

interface Submitted {
  value: unknown;
  line?: number;
}

interface Stored {
  recorded: number;
  findings: RawFinding[];
}

/**
 * Records that components were used, and whether each use succeeded. The valid entries are stored in one transaction.
 * Each invalid one gives a finding, whose line is its position in the list.
 */
export async function recordUsage(
  usage: Usage | readonly Usage[],
  options: CatalogOptions = {},
): Promise<RecordResult> {
  const submitted = Array.isArray(usage)
    ? usage.map((value, index) => ({ value, line: index + 1 }))
    : [{ value: usage }];
  const { recorded, findings } = await store(submitted, options);
  return { ...conclude(findings, options), recorded };
}

/**
 * Stores uses from lines of JSON. Each batch is committed as it arrives, so a long-running feed loses nothing if
 * killed.
 */
export async function recordLines(batches: AsyncIterable<string[]>, options: CatalogOptions): Promise<RecordResult> {
  // Storing an empty batch reports a missing or unusable catalog at once, instead of after the first line of input.
  const stored = [await store([], options)];
  let line = 0;
  for await (const batch of batches) {
    const numbered = batch.map((text) => ({ text, line: ++line })).filter(({ text }) => text.trim() !== '');
    stored.push(
      await store(
        numbered.map((each) => ({ value: attempt(() => JSON.parse(each.text)), line: each.line })),
        options,
      ),
    );
  }
  const outcome = conclude(
    stored.flatMap(({ findings }) => findings),
    options,
  );
  return { ...outcome, recorded: stored.reduce((sum, { recorded }) => sum + recorded, 0) };
}

function store(submitted: readonly Submitted[], options: CatalogOptions): Promise<Stored> {
  return transact({ path: catalogPath(options) }, (db) => {
    const unknownId = unknownIds(db);
    const findings = submitted.flatMap(({ value, line }) => {
      const usage = readUsage(value);
      if (typeof usage === 'string') return [finding('component/invalid-usage', '', { line, message: usage })];
      return storeUsage(db, usage) ? [] : [unknownId(usage.id, line)];
    });
    const recorded = submitted.length - findings.length;
    if (recorded > 0) db.touch('usage');
    return { recorded, findings };
  });
}

/** Returns the use, or a message that says what is wrong with it. */
function readUsage(value: unknown): Usage | string {
  if (!isMapping(value)) return 'the line is not a JSON object';
  const { id, success } = value;
  const [task, duration] = [value.task ?? undefined, value.duration ?? undefined];
  if (typeof id !== 'string') return '"id" must be text';
  if (typeof success !== 'boolean') return '"success" must be true or false';
  if (task !== undefined && typeof task !== 'string') return '"task" must be text';
  if (duration !== undefined && !(typeof duration === 'number' && duration >= 0 && duration < Infinity))
    return '"duration" must be a number of milliseconds, 0 or more';
  return { id, success, task, duration };
}
