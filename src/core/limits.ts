export const MIB: number = 1024 * 1024;

/** A folder or an archive that exceeds any of these limits is refused. */
export const LIMITS: Readonly<Record<'totalBytes' | 'fileBytes' | 'files' | 'depth' | 'yamlBytes', number>> = {
  totalBytes: 512 * MIB,
  fileBytes: 128 * MIB,
  files: 50_000,
  depth: 32,
  yamlBytes: MIB,
};
