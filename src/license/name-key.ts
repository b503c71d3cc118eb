const FILLER = /\b(?:the|licen[cs]e|version|v)\b|\bv(?=\d)/g;

/** One key for "Apache License, Version 2.0", "apache 2" and "Apache-2.0". */
export function nameKey(name: string): string {
  return name
    .toLowerCase()
    .replace(/gplv(?=\d)/, 'gpl ')
    .replace(FILLER, ' ')
    .replace(/(?<=\d)\.0(?![.\d])/g, '')
    .replace(/\+$/, 'orlater')
    .replace(/[\s,"'()_-]/g, '');
}
