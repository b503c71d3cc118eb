import { finding, type RawFinding } from '../../core/finding.js';
import { baseName } from '../../core/paths.js';
import { RECIPE_FILE } from '../../core/recipe.js';
import type { Subject } from '../../core/subject.js';
import { decodeText } from '../../core/text.js';
import { FileTree } from '../../core/tree.js';
import type { Component } from '../component.js';
import { isHeldBy } from '../matching/holders.js';
import { topic } from '../topics.js';

interface Review {
  components: Component[];
  findings: RawFinding[];
}

/** If more files than this are left out, they are judged together, because each review reads the whole pack. */
const MOST_JUDGED_ALONE = 4;

/**
 * Leaving out a file that states terms does not cancel those terms. This reviews the pack again with each such file put
 * back, and reports the file if a licence or a copyright holder would then be different.
 */
export function checkWithheld(
  { tree, record, withheldTerms = [] }: Subject,
  shipped: Review,
  review: (tree: FileTree) => Review,
): RawFinding[] {
  const reported = new Set(
    shipped.findings.flatMap(({ code, path }) => (code === 'license/notice-dropped' ? path : [])),
  );
  const files = withheldTerms.filter(({ path }) => !reported.has(path));
  const groups = files.length > MOST_JUDGED_ALONE ? [files] : files.map((file) => [file]);
  return groups.flatMap((group) => {
    const change = changeIn(shipped, review(tree.with(group)), record?.authors ?? []);
    const stating = group.length > 1 ? `one of the ${group.length} files that are left out` : 'it';
    return (change === undefined ? [] : group).map(({ path, bytes }) =>
      finding('license/notice-dropped', path, {
        message: `${baseName(path)} is left out, but ${stating} states terms for files that ship: ${change}`,
        hint: 'Ship the file, by taking it out of `exclude` or .gitignore, or also leave out the files that it applies to.',
        value: decodeText(bytes).replaceAll('\r', ''),
      }),
    );
  });
}

/**
 * Asks the author if the repository around the pack states other terms than pack.yaml does, since they may or may not
 * apply to the pack. A different copyright holder is not asked about, because the repository often names a company
 * where the pack names people.
 */
export function checkTermsAbove(subject: Subject, review: (subject: Subject) => Review): RawFinding[] {
  const { termsAbove = [], record, name, recipeLine } = subject;
  if (record === undefined || termsAbove.length === 0) return [];
  const tree = new FileTree(termsAbove.filter((file) => file === termsAbove.find(({ path }) => path === file.path)));
  const alone = review({ kind: 'pack', name, tree, record: { ...record, vendored: [] }, leftOut: [] });
  const fault = alone.findings.find(({ severity }) => severity === 'error');
  if (fault === undefined) return [];
  const stating = tree.get(fault.path) ? fault.path : tree.files.map(({ path }) => path).join(', ');
  return [
    finding('license/notice-dropped', RECIPE_FILE, {
      line: recipeLine?.(['license']),
      message: `${stating} is in a folder above the pack and does not ship, but its terms may apply to the pack: ${fault.message}`,
      hint: 'If those terms apply, copy the file into the pack and correct `license`. If not, say so with `pack waive`, or give the pack a LICENSE of its own.',
      // Only an invalid id or a policy's refusal has no digest. Rewording those messages would void stored answers.
      value: [record.license, fault.code, fault.digest ?? fault.message].join('\n'),
      topic: topic(`Is the pack under ${record.license}, although ${stating} in a folder above it states other terms?`),
    }),
  ];
}

/** Describes the first error, licence or copyright holder that only the second review has. */
function changeIn(before: Review, after: Review, authors: readonly string[]): string | undefined {
  const keyOf = ({ code, path }: RawFinding): string => `${code} ${path}`;
  const known = new Set(before.findings.map(keyOf));
  const fault = after.findings.find((found) => found.severity === 'error' && !known.has(keyOf(found)));
  if (fault) return fault.message;
  const components = new Map(before.components.map((component) => [component.path, component]));
  const isKnown = ({ path, license, copyright }: Component): boolean => {
    const was = components.get(path) ?? components.get('.');
    return was?.license === license && (copyright === null || isHeldBy(copyright, [...authors, was.copyright ?? '']));
  };
  const changed = after.components.find((component) => !isKnown(component));
  if (changed === undefined) return undefined;
  const holder = changed.copyright === null ? '' : ` (${changed.copyright})`;
  return `${changed.path === '.' ? 'the pack' : changed.path} is under ${changed.license ?? 'other terms'}${holder}`;
}
