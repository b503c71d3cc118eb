import { baseName, folderOf } from '../core/paths.js';
import type { PackFile } from '../core/tree.js';
import { names } from './expression.js';
import { fontNames } from './font-names.js';
import type { Identify } from './identify.js';
import { licenseOf, type Parts } from './parts.js';

/** "Lora-BoldItalic.ttf" and "Lora-OFL.txt" both belong to "lora". */
function familyKey(path: string): string {
  const name = baseName(path).replace(/^(?:licen[cs]e|ofl)[-_.]/i, '');
  return `${folderOf(path)}/${name.split(/[-_.[]/, 1)[0]?.toLowerCase()}`;
}

/**
 * Gives each font the licence file that is named after it, and returns the other licence files. Such a font is added to
 * `parts`, which lists the folders and files that have terms of their own.
 */
export function pairFonts(parts: Parts, fonts: readonly PackFile[], licenses: readonly PackFile[]): PackFile[] {
  const byFamily = new Map(licenses.map((file) => [familyKey(file.path), file]));
  const paired = new Set<PackFile>();
  for (const font of fonts) {
    const license = byFamily.get(familyKey(font.path));
    if (license === undefined) continue;
    parts.open(font.path, 'font').files.push(license);
    paired.add(license);
  }
  const left = licenses.filter((file) => !paired.has(file));
  const isForFont = ({ path }: PackFile): boolean => /.[-_]OFL\./.test(path);
  for (const file of left.filter(isForFont)) parts.open(file.path, 'file').files.push(file);
  return left.filter((file) => !isForFont(file));
}

/**
 * Reads the licence embedded in a font that has no licence file of its own. The font becomes a part, unless the licence
 * of its folder already covers it.
 */
export function readFont(parts: Parts, font: PackFile, identify: Identify): void {
  if (parts.at(font.path)) return;
  const { copyright, license = '', licenseUrl = '' } = fontNames(font.bytes);
  const text = `${license}\n\n${licenseUrl}`.trim();
  const reading = text === '' ? undefined : identify(text);
  if (isCovered(parts, font.path, reading?.license ?? undefined, text === '')) return;
  const part = parts.open(font.path, 'font');
  part.copyright = copyright;
  if (reading) part.evidence.push({ path: font.path, text, reading });
}

/**
 * Whether the nearest licensed folder covers a font. `own` is the licence that the font names, and `isSilent` means
 * that it states none. The pack's own licence covers only the fonts in the top folder.
 */
function isCovered(parts: Parts, path: string, own: string | undefined, isSilent: boolean): boolean {
  const [nearest = parts.root] = parts.above(path);
  if (nearest === parts.root && folderOf(path) !== '') return false;
  if (isSilent) return nearest.record !== undefined || nearest.path === folderOf(path);
  return own !== undefined && names(licenseOf(nearest) ?? '', own);
}
