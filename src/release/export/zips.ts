import { zipFiles } from '../../archive/write-zip.js';
import type { FileTree, PackFile } from '../../core/tree.js';
import { noteGarbage } from '../../host/memory.js';
import { expectWork, startJob, type Task } from '../../host/pool.js';

/** What one zip holds. `top` is the folder that the files are in, or "" to put them at the zip's root. */
interface ZipContent {
  top: string;
  tree: FileTree;
}

/** Makes one zip. It can run on worker threads. */
export const ZIP_TASK: Task<undefined, { top: string; files: readonly PackFile[] }, Uint8Array> = {
  name: 'zip',
  prepare() {
    return ({ top, files }) => {
      const zip = zipFiles(top, files);
      // Each compressed byte has been copied three times on its way.
      noteGarbage(3 * zip.length);
      return zip;
    };
  },
};

/** Makes the zip of each tree. It uses all cores, because compressing the skills takes longer than verifying them. */
export async function zipsOf(contents: readonly ZipContent[]): Promise<Map<FileTree, Buffer>> {
  const totalBytes = contents.reduce((sum, { tree }) => sum + tree.totalBytes, 0);
  expectWork(totalBytes, { heavy: true });
  // The largest go first, so that no thread is still busy with a large zip after the others have finished.
  const largestFirst = contents.toSorted((a, b) => b.tree.totalBytes - a.tree.totalBytes);
  const items = largestFirst.map(({ top, tree }) => ({ top, files: tree.files }));
  const zips = await startJob(ZIP_TASK, undefined, items).finish();
  const buffers = zips.map(({ buffer, byteOffset, length }) => Buffer.from(buffer, byteOffset, length));
  return new Map(largestFirst.map(({ tree }, index) => [tree, buffers[index] as Buffer]));
}
