#!/usr/bin/env node
import nodeModule from 'node:module';

// Node 22 and later can cache compiled code between runs, which makes the start faster.
(nodeModule as { enableCompileCache?(): void }).enableCompileCache?.();
void import('./program.js').then(({ run }) => run(process.argv.slice(2)));
