export const MIB: number = 1024 * 1024;

/** Input past any of these is refused, in a folder and in an archive alike. */
export const LIMITS: Readonly<Record<'totalBytes' | 'fileBytes' | 'files' | 'depth' | 'yamlBytes', number>> = {
  totalBytes: 512 * MIB,
  fileBytes: 128 * MIB,
  files: 50_000,
  depth: 32,
  yamlBytes: MIB,
};
