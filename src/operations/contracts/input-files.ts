import { type Document, dataMapping, LARGEST_JSON } from '../../contracts/document.js';
import { kindOf, readText, sizeOf } from '../../host/files.js';
import { PackError } from '../../model/errors.js';
import { byteSize } from '../../model/text.js';

/** A report, a profile or a schema named on the command line. */
export function readInput(path: string): string {
  if (kindOf(path) === 'file' && sizeOf(path) > LARGEST_JSON)
    throw new PackError(`${path} is over ${byteSize(LARGEST_JSON)}`);
  return readText(path);
}

/** A JSON or YAML mapping without which the command cannot run. */
export function readMappingFile(path: string): Document {
  const document = dataMapping(path, readInput(path));
  if (document.fault) throw new PackError(`${path}:${document.fault.line}: ${document.fault.message}`);
  return document;
}
