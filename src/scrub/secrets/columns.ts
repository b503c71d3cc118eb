import { matchAt } from '../../core/text.js';
import { asBytes, type DocumentedRule, lineBefore } from '../rule.js';
import { judgeValue } from './values.js';

const LONGEST_HEADER = 200;
/** Matches from a column's name to the first row. In Markdown, that includes the line of dashes. */
const REST_OF_HEADER =
  /[^\s|,"*]{0,12}["* ]{0,40}(?:\|[^\n]{0,200}\n *\|[ :|-]{3,400}\r?\n|(?:[,\t][^\n]{0,200})?\r?\n)/y;
/** One row. A line of dashes means that the next table has begun. */
const ROW = /(?! *\|[ :|-]{3,400}\r?\n)[^\n]{1,2000}(?:\n|$)/y;
const CELL = /^([ "`]*)(.*?)[ "`\r\n]*$/s;

/**
 * Checks each cell in a table's column of passwords. They are too short and too varied to be recognised without the
 * heading.
 */
export const passwordColumnRule: DocumentedRule = {
  source: 'the tables of Markdown and CSV',
  hits: ['| Box | Password |⏎|---|---|⏎| b | `«a6»7#«a7»` |', ['a.csv', 'user,password⏎admin,«a6»7!«a7»']],
  misses: ['| Box | Password |⏎|---|---|⏎| «a6»7#«a7» | ask first |'],
  triggers: ['password', ...['密码', 'パスワード', '비밀번호'].map(asBytes)],
  check(scan, at, trigger) {
    const { text, path } = scan;
    const rest = matchAt(REST_OF_HEADER, text, at + trigger.length)?.[0];
    if (rest === undefined || /^[_-]/.test(rest)) return;
    const header = lineBefore(text, at, LONGEST_HEADER);
    if (header.length === LONGEST_HEADER) return;
    const isMarkdown = /\n *\|/.test(rest) && /^ *\|(?:.*\|)?[ *]*(?:\w+[ _])?$/.test(header);
    if (!isMarkdown && !(at <= header.length + 3 && /\.[ct]sv$/i.test(path))) return;
    const mark = isMarkdown ? '|' : /\.csv$/i.test(path) ? ',' : '\t';
    const column = header.split(mark).length - 1;
    let start = at + trigger.length + rest.length;
    for (;;) {
      const row = matchAt(ROW, text, start)?.[0] ?? '';
      const cells = row.split(mark);
      if (row === '' || cells.length <= column) break;
      const [, opening = '', value = ''] = CELL.exec((cells[column] as string).slice(0, LONGEST_HEADER)) ?? [];
      const offset = cells.slice(0, column).reduce((sum, cell) => sum + cell.length + 1, opening.length);
      judgeValue(scan, { start: start + offset, text: value, quoted: true }, 'password', 'loose');
      start += row.length;
    }
    return undefined;
  },
};
