#!/usr/bin/env node
import { loadChunk } from '../host/code-cache.js';

void loadChunk<typeof import('./program.js')>('program.cjs').run(process.argv.slice(2));
