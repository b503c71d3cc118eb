import picomatch from 'picomatch';
import { finding, type RawFinding } from '../../core/finding.js';
import type { Adapter } from './adapter.js';
import { compileRegex } from './regex.js';

export interface Candidate {
  adapter: Adapter;
  /** The detection files that the project has. */
  files: string[];
  contentMatches: boolean;
}

/**
 * The order in which the adapter format's own detector settles a tie. Other languages follow by file name, unless
 * their content matches: Kotlin's adapter then wins over Java's.
 */
const TIE_ORDER = ['go', 'typescript', 'python', 'java', 'rust'];

/** The adapters whose files the project has, best first. Content patterns settle ties and never exclude one. */
export function rankAdapters(
  adapters: readonly Adapter[],
  project: Project,
  limit: TimeLimit,
): { candidates: Candidate[]; findings: RawFinding[] } {
  const findings: RawFinding[] = [];
  const candidates = adapters.flatMap((adapter): Candidate[] => {
    const finder = new Finder(project, limit, (field) =>
      findings.push(
        finding('adapter/slow-regex', adapter.path, {
          message: `${field} took too long to run, and counts as no match`,
        }),
      ),
    );
    const files = adapter.files.flatMap((glob, index) => finder.files(glob, `detection.files[${index}]`).slice(0, 1));
    if (files.length === 0) return [];
    const contentMatches = adapter.contentPatterns.some(({ file, pattern }, index) =>
      finder.contains(file, pattern, `detection.content_patterns[${index}]`),
    );
    return [{ adapter, files, contentMatches }];
  });
  return { candidates: candidates.sort(compareCandidates), findings };
}

function compareCandidates(a: Candidate, b: Candidate): number {
  return b.adapter.confidence - a.adapter.confidence || tiePlace(a) - tiePlace(b);
}

function tiePlace({ adapter, contentMatches }: Candidate): number {
  if (TIE_ORDER.includes(adapter.language)) return TIE_ORDER.indexOf(adapter.language);
  return contentMatches ? -1 : TIE_ORDER.length;
}

const MOST_FILES_READ = 20;

class Finder {
  constructor(
    private readonly project: Project,
    private readonly limit: TimeLimit,
    private readonly onTimeout: (field: string) => void,
  ) {}

  files(glob: string, field: string): string[] {
    if (!/[*?[{]/.test(glob)) return this.project.has(glob) ? [glob] : [];
    const paths = this.project.paths(glob.includes('/'));
    return (
      this.#timed(field, () => {
        const matches = picomatch(glob, { dot: true });
        return paths.filter((path) => matches(path));
      }) ?? []
    );
  }

  contains(glob: string, pattern: string, field: string): boolean {
    const texts = this.files(glob, field)
      .slice(0, MOST_FILES_READ)
      .flatMap((path) => this.project.text(path) ?? []);
    if (texts.length === 0) return false;
    return this.#timed(field, () => texts.some((text) => compileRegex(pattern).test(text))) ?? false;
  }

  #timed<T>(field: string, work: () => T): T | undefined {
    const result = this.limit(() => {
      try {
        return work();
      } catch {
        // The engine refuses a pattern that is too large only when it first runs.
        return undefined;
      }
    });
    if (result === undefined) this.onTimeout(field);
    return result;
  }
}

/** The folder being looked at. Paths are relative, with "/". */
export interface Project {
  has(path: string): boolean;
  /** Undefined unless it is a regular file. Of a large file, the start. */
  text(path: string): string | undefined;
  /** The files at the top, or with `deep` those below it too, nearest first and up to a limit. */
  paths(deep: boolean): string[];
}

/** Runs work that an adapter's patterns could make endless; undefined when time ran out. */
export type TimeLimit = <T>(work: () => T) => T | undefined;
