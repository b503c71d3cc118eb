/** Each task loads its code on first use, and turns a job's context into a function of one item. */
export const TASKS = {
  scan: async () => (await import('./scan-task.js')).scanTask,
  deflate: async () => (await import('./deflate-task.js')).deflateTask,
} as const;

export type TaskName = keyof typeof TASKS;
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type ContextOf<Name extends TaskName> = Parameters<Task<Name>>[0];
export type ItemOf<Name extends TaskName> = Parameters<ReturnType<Task<Name>>>[0];
export type ResultOf<Name extends TaskName> = ReturnType<ReturnType<Task<Name>>>;

export interface Job {
  id: number;
  task: TaskName;
  context: unknown;
  items: readonly unknown[];
  /** The index of the next unclaimed item, shared by all threads. */
  cursor: Int32Array;
}

export type Share = [index: number, result: unknown][];

/** Does items until none is left. Every thread runs this, the main one too, so a late worker delays nothing. */
export async function takeShare({ task, context, items, cursor }: Job): Promise<Share> {
  const prepare = (await TASKS[task]()) as (context: unknown) => (item: unknown) => unknown;
  const run = prepare(context);
  const share: Share = [];
  for (let index = Atomics.add(cursor, 0, 1); index < items.length; index = Atomics.add(cursor, 0, 1)) {
    share.push([index, run(items[index])]);
  }
  return share;
}
