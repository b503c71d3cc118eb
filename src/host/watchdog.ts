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

/** Keeps a refusal under 1 GiB, however many steps came before it. */
const MOST_GROWTH = 640 * MIB;
/** About what the tool takes before it has read any input. */
const IDLE_BYTES = 128 * MIB;
/** A thread that has died uses no processor time, so the clock ends the wait after this many times the limit. */
const PATIENCE = 15;

function usage(): Usage {
  const { user, system } = process.cpuUsage();
  return { clockMs: performance.now(), processorMs: (user + system) / 1000, bytes: process.memoryUsage.rss() };
}

/** Time counts only while the process runs, so that a busy machine changes no verdict. */
function msBetween(earlier: Usage, later: Usage): number {
  const waited = later.clockMs - earlier.clockMs;
  return Math.max(Math.min(waited, later.processorMs - earlier.processorMs), waited / PATIENCE);
}

/** Holds another thread's work to its limits. It measures the process, which Node and Bun report in the same way. */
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
   * Work that is too slow to end in time is stopped as soon as that shows, which is after the time of one step. If it is
   * fast enough then, it gets twice the time, so that a small change of pace does not cause a late refusal.
   */
  #isOnTime(now: Usage, done: number): boolean {
    const { totalMs, stepMs } = this.#limits;
    const spent = msBetween(this.#start, now);
    if (spent <= stepMs) return true;
    const allowed = totalMs * done * (this.#wasFastEnough ? 2 : 1);
    this.#wasFastEnough = spent <= allowed;
    return this.#wasFastEnough && msBetween(this.#stepStart, now) <= stepMs;
  }

  /** Other threads may scan the input meanwhile, which takes up to twice its size again. */
  #fitsMemory({ bytes }: Usage): boolean {
    const forOthers = 2 * Math.max(0, this.#start.bytes - IDLE_BYTES);
    const fitsStep = bytes - this.#stepStart.bytes <= this.#limits.stepBytes + forOthers;
    return fitsStep && bytes - this.#start.bytes <= MOST_GROWTH;
  }
}
