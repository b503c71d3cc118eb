import { posix } from 'node:path';
import { hasTemplateName, isAsset, isInTemplates, isInTests } from '../../core/file-roles.js';
import { type Code, finding, type RawFinding } from '../../core/finding.js';
import { withoutCode } from '../../core/markdown.js';
import { folderOf, joinPath } from '../../core/paths.js';
import { isToolState, type Skill, type SkillFiles } from '../../core/skills.js';
import type { Subject } from '../../core/subject.js';
import { locator, textOf } from '../../core/text.js';
import { noteGarbage } from '../../host/memory.js';
import { type ShippedPaths, shippedPathsOf } from '../files/shipped-paths.js';
import { linksIn, mayHoldLinks, type Reference } from './references.js';

export const PICTURE: RegExp = /\.(?:png|jpe?g|gif|svg|webp)$/i;

interface Fault {
  code: Code;
  problem: string;
}

/**
 * Finds the Markdown links in skills that lead to no shipped file. Letter case must match, as it must on Linux.
 * Vendored files are skipped, because the author cannot edit them.
 */
export function checkLinks(subject: Subject, skills: readonly SkillFiles[]): RawFinding[] {
  const shipped = shippedPathsOf(subject);
  return skills.flatMap(({ skill, files }) =>
    files.flatMap(({ path, bytes }) => {
      if (!isGuidance(path, skill) || shipped.isVendored(path) || !mayHoldLinks(bytes)) return [];
      noteGarbage(2 * bytes.length);
      return checkText(shipped, skill, path, path === skill.path ? skill.text : textOf(bytes));
    }),
  );
}

/**
 * Whether a file is a Markdown page that instructs the agent. Templates, assets and tests do not: their links are meant
 * for the document that is made from them.
 */
export function isGuidance(path: string, { folder }: Skill): boolean {
  const inSkill = path.slice(folder.length);
  return (
    path.endsWith('.md') && !(isInTemplates(inSkill) || isAsset(inSkill) || isInTests(inSkill) || isToolState(path))
  );
}

function checkText(shipped: ShippedPaths, skill: Skill, path: string, text: string): RawFinding[] {
  const locate = locator(text);
  const reported = new Set<string>();
  let prose: string | undefined;
  return linksIn(text).flatMap((reference) => {
    const { target, offset } = reference;
    const fault = reported.has(target) ? undefined : faultOf(shipped, skill, path, reference);
    if (!fault) return [];
    prose ??= withoutCode(text);
    // Code is blanked out in `prose`, and a link inside code is only an example.
    if (prose[offset] === ' ') return [];
    reported.add(target);
    const isMinor = fault.code === 'skill/broken-link' && isHarmless(skill, path, target);
    const detail = { ...locate(offset), message: `${target} ${fault.problem}`, value: target };
    return finding(fault.code, path, isMinor ? { ...detail, severity: 'note' } : detail);
  });
}

/**
 * Whether a broken link deserves only a note. Guides are often converted from a website or a manual, without the
 * pictures and pages that they link to. A template links to files that will exist only once it is filled in.
 */
function isHarmless(skill: Skill, from: string, target: string): boolean {
  if (from === skill.path) return isInTemplates(`${skill.folderName}/`);
  const isManualOrForm = /^\/?docs\/[^/]+\//i.test(from.slice(skill.folder.length)) || hasTemplateName(from);
  return isManualOrForm || PICTURE.test(target) || target.endsWith('.html');
}

function faultOf(shipped: ShippedPaths, skill: Skill, from: string, { target }: Reference): Fault | undefined {
  // The agent opens a file by its path from the skill's folder (`skill_view` in tools/skills_tool.py), so a link
  // written that way works from any page of the skill.
  if (shipped.hasFile(joinPath(skill.folder, target))) return undefined;
  const places = [folderOf(from), skill.folder].map((folder) => resolve(folder, target));
  if (places.some((place) => shipped.hasFile(place))) return undefined;
  const [path = ''] = places;
  if (shipped.hasFolder(path))
    return from === skill.path ? { code: 'skill/folder-link', problem: 'is a folder' } : undefined;
  const reason = shipped.whyLeftOut(path);
  if (reason !== undefined) {
    if (!shipped.isPack) return undefined;
    return { code: 'skill/link-not-shipped', problem: `is in the source, but does not ship (${reason})` };
  }
  const otherCase = shipped.withOtherCase(path);
  if (otherCase) return { code: 'skill/broken-link', problem: `differs in letter case from ${otherCase}` };
  const isOutsideInput = path.startsWith('..') && !shipped.isPack;
  return !isOutsideInput && /[./]/.test(target) ? { code: 'skill/broken-link', problem: 'does not exist' } : undefined;
}

function resolve(folder: string, target: string): string {
  const decoded = target.replace(/(?:%[\da-f]{2})+/gi, (escapes) =>
    Buffer.from(escapes.replaceAll('%', ''), 'hex').toString(),
  );
  const path = posix.join(folder, decoded).replace(/\/$/, '').normalize('NFC');
  return path === '.' ? '' : path;
}
