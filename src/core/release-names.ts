export const DEFAULT_OUTPUT = 'dist';

export function archiveName({ name, version }: { name: string; version: string }): string {
  return `${name}-${version}.tgz`;
}

export interface CompanionPaths {
  checksum: string;
  changeNote: string;
  signature: string;
}

/** The files that lie beside an archive. */
export function companionsOf(archivePath: string): CompanionPaths {
  return {
    checksum: `${archivePath}.sha256`,
    changeNote: `${archivePath.replace(/\.(?:tgz|tar\.gz)$/i, '')}.changenote.md`,
    signature: `${archivePath}.sig`,
  };
}

/**
 * The modification time of every archive entry. It is fixed so that builds are reproducible, and is after 1980, the
 * earliest year that a zip can store.
 */
export const ARCHIVE_TIME: Date = new Date('2000-01-01T00:00:00Z');
