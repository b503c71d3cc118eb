import { MIB } from '../core/limits.js';

export interface Limits {
  /** The processor time for all of the work. */
  totalMs: number;
  /** The processor time for any one step. */
  stepMs: number;
  /** The memory that any one step may add. */
  stepBytes: number;
}

interface Usage {
  clockMs: number;
  processorMs: number;
  bytes: number;
}

/** Work is stopped at this total growth, so that the process stays under 1 GiB however many steps there were. */
const MOST_GROWTH = 640 * MIB;
/** About what the tool takes before it has read any input. */
const IDLE_BYTES = 128 * MIB;
/**
 * A dead thread uses no processor time, so the wait also ends when the wall clock reaches this multiple of the limit.
 */
const WALL_CLOCK_FACTOR = 15;

function usage(): Usage {
  const { user, system } = process.cpuUsage();
  return { clockMs: performance.now(), processorMs: (user + system) / 1000, bytes: process.memoryUsage.rss() };
}

/** Counts only the time during which the process ran, so that a busy machine does not change the result. */
function msBetween(earlier: Usage, later: Usage): number {
  const waited = later.clockMs - earlier.clockMs;
  return Math.max(Math.min(waited, later.processorMs - earlier.processorMs), waited / WALL_CLOCK_FACTOR);
}

/**
 * Checks that another thread's work stays within limits on time and memory. It measures the whole process, because Node
 * and Bun report that in the same way.
 */
export class Watchdog {
  readonly #limits: Limits;
  readonly #start = usage();
  #stepStart = this.#start;
  #steps: number | undefined;
  #wasFastEnough = false;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Whether the work may go on. `steps` changes when a step ends, and `done` is the share of the work that is finished. */
  allows(steps: number, done: number): boolean {
    const now = usage();
    if (steps !== (this.#steps ?? steps)) this.#stepStart = now;
    this.#steps = steps;
    return this.#isOnTime(now, done) && this.#fitsMemory(now);
  }

  /**
   * After the time allowed for one step, this estimates from the progress whether the work can finish in time, so that
   * hopeless work is stopped early. Work that is on schedule then gets twice the time, so that a small slowdown does
   * not make it fail near the end.
   */
  #isOnTime(now: Usage, done: number): boolean {
    const { totalMs, stepMs } = this.#limits;
    const spent = msBetween(this.#start, now);
    if (spent <= stepMs) return true;
    const allowed = totalMs * done * (this.#wasFastEnough ? 2 : 1);
    this.#wasFastEnough = spent <= allowed;
    return this.#wasFastEnough && msBetween(this.#stepStart, now) <= stepMs;
  }

  /** Leaves room for other threads, which may be scanning the input and can need twice its size. */
  #fitsMemory({ bytes }: Usage): boolean {
    const forOthers = 2 * Math.max(0, this.#start.bytes - IDLE_BYTES);
    const fitsStep = bytes - this.#stepStart.bytes <= this.#limits.stepBytes + forOthers;
    return fitsStep && bytes - this.#start.bytes <= MOST_GROWTH;
  }
}
