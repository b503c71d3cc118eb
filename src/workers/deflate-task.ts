import { deflateChunk } from '../archive/gzip-chunk.js';

const EVENTS = ['uncaughtException', 'unhandledRejection'];

export function deflateTask(_context: undefined): (chunk: readonly Uint8Array[]) => Uint8Array {
  // On first use libdeflate adds handlers that rethrow; a program that embeds us must not inherit them.
  const emitter: NodeJS.EventEmitter = process;
  const before = EVENTS.map((event) => emitter.listenerCount(event));
  deflateChunk([Uint8Array.of(0)]);
  for (const [index, event] of EVENTS.entries()) {
    for (const listener of emitter.listeners(event).slice(before[index])) emitter.off(event, listener as () => void);
  }
  return deflateChunk;
}
