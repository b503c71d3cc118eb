import { serveIsolated } from '../host/isolated.js';
import { readPdf } from '../scrub/documents/pdf-text.js';

serveIsolated(readPdf);
