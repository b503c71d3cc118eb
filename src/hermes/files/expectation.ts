import { joinPath } from '../../core/paths.js';
import type { Skill } from '../../core/skills.js';
import type { NamedPath } from './named-paths.js';
import type { ShippedPaths } from './shipped-paths.js';

/** Every path that is expected to ship contains one of these strings. */
export const PLACE_MARKS: readonly string[] = [
  'references/',
  'templates/',
  'assets/',
  'scripts/',
  'skills/',
  'SKILL_DIR',
];

const SCRIPT = /\.(?:py|(?:ba)?sh|[cm]?[jt]s|ps1|rb)$/;
const SUPPORT_FILE = /^(references|templates|assets|scripts)\/.*\w\.\w+$/;
const RUNNER = /\b(?:python[\d.]*|bash|sh|node|bun|tsx|ruby|pwsh|(?:uv|deno) run)(?: -\w+)* ["']?$/;
const PLACEHOLDER_NAME =
  /(?:^|[/_-])(?:foo|bar|x{1,3}|my|your|some|name|filename|script|file|example|topic|yyyy)(?:\.\w+$|[/_-])/i;
const MADE_OR_OPTIONAL =
  /\b(?:creat(?:e|es|ed|ing)|writ(?:e|es|ten)|sav(?:e|es|ed)|generate[sd]?|record(?:s|ed)|stored|cached|logged|add|append|put|move|extract|touch|tee|e\.g|such as|for example|like|if|optional(?:ly)?)\b(?: [^ .]+){0,6}[ .,:`"'*(]*$|(?: >>?|-o|--out(?:put)?) ["']?$|创建|记录到|输出到|新建|生成|写入|保存|例如|如果|作成|例:|생성|예:/i;
/**
 * Matches the words before a path that belongs to an example or to another skill ("the `plots` skill"), or that means
 * any file of its kind ("a `references/x.md`").
 */
const OTHER_OWNER = /\bexample(?:s?\W{0,2}:|\.\w+`, `$)|[`*] skill\b[^.]{0,12}$|\ban? `$/i;
const IF_PRESENT = /^[`"'* (]*(?:if (?:it |this |one )?(?:exists|is |present|available)|optional|exists)/i;

/**
 * Judges whether a path that a text names is meant to be a file of the pack, so that its absence is worth reporting.
 * Undefined if it may just as well be a file of the user's project, or one that is created at run time.
 */
export function expectationOf(
  mention: NamedPath,
  skill: Skill | undefined,
  shipped: ShippedPaths,
  inProfile: boolean,
): 'sure' | 'likely' | undefined {
  const { target, anchor, before, after } = mention;
  const support = SUPPORT_FILE.exec(target)?.[1];
  const sureIf = (condition: boolean): 'sure' | undefined => (condition ? 'sure' : undefined);
  if (anchor === 'skill') return sureIf(skill !== undefined && (support !== undefined || SCRIPT.test(target)));
  if (anchor === 'profile') return sureIf(inProfile && /^(?:scripts|skills)\//.test(target) && SCRIPT.test(target));
  if (target.startsWith('skills/')) return sureIf(inProfile && (SCRIPT.test(target) || target.endsWith('/SKILL.md')));
  if (support === undefined) return undefined;
  // `scripts/build.sh` may be a file of the user's project, unless there is such a folder beside the text.
  const hasFolder = shipped.hasFolder(joinPath(skill?.folder ?? '', support));
  if (support === 'scripts' && RUNNER.test(before)) return hasFolder ? 'sure' : 'likely';
  const isCodeSpan = before.endsWith('`') && after.startsWith('`');
  return sureIf(skill ? isCodeSpan && (hasFolder || support === 'references') : hasFolder);
}

/** Whether the words around a path say that the file is yet to be created, is an example, or is optional. */
export function mayBeAbsent({ target, before, after }: NamedPath): boolean {
  return (
    PLACEHOLDER_NAME.test(target) || MADE_OR_OPTIONAL.test(before) || OTHER_OWNER.test(before) || IF_PRESENT.test(after)
  );
}
