/** One version of one pack. */
export interface ReleaseId {
  name: string;
  version: string;
}

/**
 * The tag for the pack on the remote's default branch. Up to version 0.2.0, this tool used this form for every pack.
 */
export function plainTag({ version }: Pick<ReleaseId, 'version'>): string {
  return `v${version}`;
}

/** The tag for a pack that shares the remote with other packs, or with source code that has tags of its own. */
export function namedTag({ name, version }: ReleaseId): string {
  return `pack/${name}/v${version}`;
}

export function withdrawalTag({ name, version }: ReleaseId): string {
  return `pack/${name}/withdrawn/v${version}`;
}

export interface ParsedTag {
  tag: string;
  commit: string;
  /** A plain tag does not say which pack it belongs to. */
  name: string | undefined;
  version: string;
  isWithdrawal: boolean;
}

const TAG = /^refs\/tags\/((?:pack\/([^/]+)\/(withdrawn\/)?)?v(\d[^/]*))$/;

/**
 * The tags whose names have one of the forms above. A plain tag may also mark source code, so read its commit to know.
 */
export function parseTags(refs: ReadonlyMap<string, string>): ParsedTag[] {
  return [...refs].flatMap(([ref, commit]) => {
    const [, tag, name, withdrawn, version = ''] = TAG.exec(ref) ?? [];
    return tag === undefined ? [] : [{ tag, commit, name, version, isWithdrawal: withdrawn !== undefined }];
  });
}
