// The worker thread that extracts text from PDFs, so that a hostile file can be stopped at a limit.

import { serveIsolated } from '../host/isolated.js';
import { readPdf } from '../scrub/documents/pdf-text.js';

serveIsolated(readPdf);
