import Mustache from 'mustache';
import { readText } from '../../host/files.js';
import { installedPath } from '../../host/installation.js';

/** Fills a file from `templates/`. The caller escapes each value for the file's own syntax. */
export function render(template: string, values: object): string {
  return Mustache.render(readText(installedPath('templates', template)), values, {}, { escape: String });
}
