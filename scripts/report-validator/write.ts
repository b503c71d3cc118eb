import { writeFileSync } from 'node:fs';
import { renderValidator, VALIDATOR_PATH } from './render.js';

// Unlike the outputs of scripts/generate this one is committed, since packs ship it and reviewers read it.
writeFileSync(VALIDATOR_PATH, await renderValidator(), { mode: 0o755 });
