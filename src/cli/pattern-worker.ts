import { doPatternJob } from '../contracts/pattern-jobs.js';
import { serveIsolated } from '../host/isolated.js';

serveIsolated(doPatternJob);
