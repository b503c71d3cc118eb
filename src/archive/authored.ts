import type { PackRecord } from '../model/record.js';
import type { Subject } from '../model/subject.js';

/** Whether the build writes this file, or adds to it. */
export function isGenerated(path: string): boolean {
  return path === 'README.md' || path === 'distribution.yaml' || /^(?:licen[sc]e|copying)(?:\.md|\.txt)?$/i.test(path);
}

/** Whether one of those files differs by more than what follows from the version, the date and the tool. */
export function differsAsAuthored(old: Subject, next: Subject, path: string): boolean {
  const [before, after] = [old.tree.text(path), next.tree.text(path)];
  if (before === undefined || after === undefined || !old.record || !next.record) return true;
  const [a, b] = [withoutSection(before, path, old.record), withoutSection(after, path, next.record)];
  return a !== b && withoutRelease(a, old.record) !== withoutRelease(b, next.record);
}

function withoutSection(text: string, path: string, { vendored }: PackRecord): string {
  if (path === 'distribution.yaml') return '';
  const hasSection = path === 'README.md' || vendored.length > 0;
  const start = hasSection ? text.lastIndexOf(path === 'README.md' ? '\n## Pack record' : '\n---\n') : -1;
  return (start === -1 ? text : text.slice(0, start)).trimEnd();
}

/** A generated README names the archive, and a generated LICENSE the year. */
function withoutRelease(text: string, { name, version, released }: PackRecord): string {
  const undated = released === undefined ? text : text.replace(`(c) ${released.slice(0, 4)} `, '(c) ');
  return undated.replaceAll(`${name}-${version}.tgz`, '');
}
