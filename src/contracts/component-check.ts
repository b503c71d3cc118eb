import { finding, type RawFinding } from '../model/finding.js';
import type { Subject } from '../model/subject.js';
import { readRecord } from './component-record.js';
import { isMapping } from './component-shapes.js';

interface SkillFrontMatter {
  path: string;
  frontMatter: Record<string, unknown> | undefined;
}

export function declaresComponents(_subject: Subject, skills: readonly SkillFrontMatter[]): boolean {
  return skills.some(({ frontMatter }) => isMapping(frontMatter?.component));
}

export async function checkComponents(_subject: Subject, skills: readonly SkillFrontMatter[]): Promise<RawFinding[]> {
  return skills.flatMap(({ path, frontMatter }) =>
    frontMatter && isMapping(frontMatter.component)
      ? readRecord(frontMatter, true).problems.map(({ kind, message }) =>
          finding(kind === 'invalid' ? 'component/invalid-record' : 'component/unknown-field', path, { message }),
        )
      : [],
  );
}
