import { writeFileSync } from 'node:fs';
import { renderValidator, VALIDATOR_PATH } from './render.js';

// This output is committed, unlike those of scripts/generate, because packs ship it and reviewers read it.
writeFileSync(VALIDATOR_PATH, await renderValidator(), { mode: 0o755 });
