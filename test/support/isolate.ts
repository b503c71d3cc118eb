import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

// Each test file gets a scratch folder, with its own cache, so that no run sees another's state.
const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'pack-test-')));
process.env.PACK_TEST_SCRATCH = scratch;
process.env.PACK_CACHE_DIR = join(scratch, 'cache');
process.env.PACK_STATE_DIR = join(scratch, 'state');
// On Windows the temporary folder lies in the home folder, whose paths are shown with "~".
process.env.USERPROFILE = join(scratch, 'profile');
process.env.HERMES_HOME = join(scratch, 'hermes');
process.env.GIT_CONFIG_GLOBAL = join(scratch, 'gitconfig');
process.env.GIT_CONFIG_NOSYSTEM = '1';
for (const name of ['PACK_PRIVATE_FILE', 'SOURCE_DATE_EPOCH', 'NODE_EXTRA_CA_CERTS']) delete process.env[name];

afterAll(() => rmSync(scratch, { recursive: true, force: true }));
