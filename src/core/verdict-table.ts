import { columns } from './view.js';

export interface VerdictRow {
  verdict: string;
  path: string;
  remark: string;
}

/** A terminal's 80 columns, less the indent of a summary and the gaps between the cells. */
const WIDTH = 74;
const SHORTEST_REMARK = 20;

/** One line for each of several inputs. The folder that they share is named once, so that the table fits a terminal. */
export function verdictTable(rows: readonly VerdictRow[]): string[] {
  const folder = sharedFolder(rows.map(({ path }) => path));
  const widest = (cells: string[]): number => Math.max(...cells.map(({ length }) => length));
  const room = WIDTH - widest(rows.map(({ verdict }) => verdict));
  const names = rows.map(({ path }) => shortened(path.slice(folder.length), room - SHORTEST_REMARK));
  const cells = rows.map(({ verdict, remark }, at) => [
    verdict,
    names[at] ?? '',
    shortened(remark, room - widest(names)),
  ]);
  return [...(folder === '' ? [] : [`in ${shortened(folder, WIDTH)}`]), ...columns(cells)];
}

/** The deepest folder that contains all the paths, with its trailing slash. */
function sharedFolder(paths: readonly string[]): string {
  const parent = (path: string): string => path.replace(/[^\\/]*[\\/]?$/, '');
  let folder = parent(paths[0] ?? '');
  while (!paths.every((path) => path.startsWith(folder) && path !== folder) && folder !== '') folder = parent(folder);
  return folder;
}

/** Cuts out the middle, because an archive's name starts with the pack's name and ends with its version. */
function shortened(text: string, most: number): string {
  const half = Math.floor((most - 3) / 2);
  return text.length <= most ? text : `${text.slice(0, half)}...${text.slice(-half)}`;
}
