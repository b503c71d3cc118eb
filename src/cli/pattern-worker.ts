// The worker thread that runs the regular expressions of adapters and contracts, which may never finish.

import { doPatternJob } from '../contracts/pattern-jobs.js';
import { serveIsolated } from '../host/isolated.js';

serveIsolated(doPatternJob);
