// What the npm package's bundle and the executable's have in common.

/** The CLI, and the script of each kind of thread. */
export const CLI_ENTRIES: string[] = ['main', 'worker', 'pdf-worker', 'pattern-worker'].map(
  (name) => `src/cli/${name}.ts`,
);

/** A change to a library's code, made while it is bundled. */
export interface Patch {
  file: RegExp;
  apply(code: string): string;
}

/** Fails the build when a new version of the library no longer has the code that the patch replaces. */
export function replacing(file: RegExp, ...changes: [old: RegExp, replacement: string][]): Patch {
  const apply = (original: string): string =>
    changes.reduce((code, [old, replacement]) => {
      if (!old.test(code)) throw new Error(`the patch for ${file} no longer finds ${old}`);
      return code.replace(old, replacement);
    }, original);
  return { file, apply };
}

export const PDF_PATCH: Patch = replacing(
  /unpdf.dist.pdfjs\.mjs$/,
  // PDF.js drops text that lies outside a page's edges, and has no option for it. Cropping must hide nothing.
  [/(?<=sink:\w+,viewBox:)this\.view\b/, '[-1e9,-1e9,1e9,1e9]'],
  // To list a page's links, PDF.js reads the page's text a second time, for the words under each. We have them already.
  [/\w+\.overlaysTextContent(?=&&)/, 'false'],
);
