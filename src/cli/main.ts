#!/usr/bin/env node
import nodeModule from 'node:module';

// Node 22 and later keep compiled code between runs, and check it against the source.
(nodeModule as { enableCompileCache?(): void }).enableCompileCache?.();
void import('./program.js').then(({ run }) => run(process.argv.slice(2)));
