#!/usr/bin/env node
import { cacheCompiledCode } from '../host/installation.js';

cacheCompiledCode();
void import('./program.js').then(({ run }) => run(process.argv.slice(2)));
