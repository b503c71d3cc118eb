import { loadChunk } from '../host/code-cache.js';

loadChunk('serve.cjs');
