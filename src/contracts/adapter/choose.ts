import { finding, type RawFinding } from '../../core/finding.js';
import type { PatternReply } from '../pattern-jobs.js';
import type { PatternRunner } from '../pattern-thread.js';
import type { Adapter } from './adapter.js';

export interface Candidate {
  adapter: Adapter;
  /** The files in the project that match the adapter's `detection.files`. */
  files: string[];
  contentMatches: boolean;
}

/**
 * The order in which the adapter format's original detector breaks a tie in confidence. Adapters for other languages
 * come after these, in order of file name. But such an adapter comes first if one of its content patterns matches, so
 * that an adapter for Kotlin can win over the one for Java.
 */
const TIE_ORDER = ['go', 'typescript', 'python', 'java', 'rust'];

/**
 * Ranks the adapters, each of which describes one programming language, by how well they fit a project. It returns
 * those whose detection files are in the project, best first. Content patterns only break ties. They never exclude an
 * adapter, because several published adapters have patterns that fail to match.
 */
export function rankAdapters(
  adapters: readonly Adapter[],
  project: Project,
  run: PatternRunner,
): { candidates: Candidate[]; findings: RawFinding[] } {
  const findings: RawFinding[] = [];
  const candidates = adapters.flatMap((adapter): Candidate[] => {
    const finder = new Finder(project, run, (field) =>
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

/** Searches a project with an adapter's globs and patterns, under a time limit. */
class Finder {
  constructor(
    private readonly project: Project,
    private readonly run: PatternRunner,
    private readonly onTimeout: (field: string) => void,
  ) {}

  files(glob: string, field: string): string[] {
    if (!/[*?[{]/.test(glob)) return this.project.has(glob) ? [glob] : [];
    const paths = this.project.paths(glob.includes('/'));
    return this.#outputOf(field, this.run('glob', { glob, paths })) ?? [];
  }

  contains(glob: string, pattern: string, field: string): boolean {
    const texts = this.files(glob, field)
      .slice(0, MOST_FILES_READ)
      .flatMap((path) => this.project.text(path) ?? []);
    if (texts.length === 0) return false;
    return this.#outputOf(field, this.run('regex', { pattern, texts })) ?? false;
  }

  /** An error means that the pattern is too large, which the engine finds out only when it first runs. */
  #outputOf<Output>(field: string, reply: PatternReply<Output> | undefined): Output | undefined {
    if (reply && 'output' in reply) return reply.output;
    this.onTimeout(field);
    return undefined;
  }
}

/** The project whose language is being detected. Paths are relative, and use "/". */
export interface Project {
  has(path: string): boolean;
  /** The text of a file, or only its start if the file is large. Undefined for anything but a regular file. */
  text(path: string): string | undefined;
  /** The files in the top folder. With `deep`, also those in subfolders, shallowest first and up to a limit. */
  paths(deep: boolean): string[];
}
