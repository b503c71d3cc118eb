import { CHOMPING_MODE, COLLECTION_STYLE, EVENT_ID, type Event, SCALAR_STYLE } from 'js-yaml';
import { matchAt } from './text.js';

// The parser goes character by character, which in a pack of hundreds of skills takes longer than any check.

const UNUSUAL_CHARACTER = /[^\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
/** Indentation, a dash, a key, and a value: quoted, in brackets, or plain. A blank line or a comment has none. */
const LINE =
  /( {0,20})(?:#.*|(- )?(?:([A-Za-z_][\w-]{0,99}):(?: |(?=\n)))?("[^"\\\n]*"|'[^'\n]*'|\[.*\]|(?!.*(?::[ \n]| [#\n]))[\w(./].*)?)\n/y;
const ITEM = /("[^"\\\n]*"|'[^'\n]*'|\w(?:[\w ./+-]*[\w./+-])?)(?:, ?|(?=\]))/y;
const UNMARKED = { anchorStart: -1, anchorEnd: -1, tagStart: -1, tagEnd: -1 } as const;
const POP: Event = { type: EVENT_ID.POP };

type Collection = typeof EVENT_ID.MAPPING | typeof EVENT_ID.SEQUENCE;

/** What `parseEvents` gives for a document whose every value lies on one line. Undefined for any other, valid or not. */
export function eventsByLine(text: string): Event[] | undefined {
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  const events: Event[] = [{ type: EVENT_ID.DOCUMENT, explicitStart: false, explicitEnd: false, directives: [] }];
  const open: { type: Collection; column: number }[] = [];
  let wantsValue = true;

  /** Goes to the collection that has a dash or a key in this column. Its value is wanted next. */
  const enter = (type: Collection, column: number, start: number): boolean => {
    let top = open.at(-1);
    if (wantsValue) {
      const mayAlign = type === EVENT_ID.SEQUENCE && top?.type === EVENT_ID.MAPPING;
      if (top && column < top.column + (mayAlign ? 0 : 1)) return false;
      open.push({ type, column });
      events.push({ type, start, ...UNMARKED, style: COLLECTION_STYLE.BLOCK });
      return true;
    }
    for (; top && (top.column > column || (top.column === column && top.type !== type)); top = open.at(-1)) {
      open.pop();
      events.push(POP);
    }
    wantsValue = true;
    return top?.column === column;
  };

  for (let at = 0; at < text.length; at = LINE.lastIndex) {
    const line = matchAt(LINE, text, at);
    if (line === null) return undefined;
    const { 1: indentation = '', 2: dash = '', 3: key = '', 4: value = '' } = line;
    if (key === '' && (dash === '') !== (value === '')) return undefined;
    if (dash !== '' && !enter(EVENT_ID.SEQUENCE, indentation.length, at + indentation.length)) return undefined;
    const column = indentation.length + dash.length;
    if (key !== '') {
      if (!enter(EVENT_ID.MAPPING, column, at + column)) return undefined;
      events.push(scalar(key, at + column));
    }
    if (value === '') continue;
    const start = LINE.lastIndex - 1 - value.length;
    if (value[0] !== '[') events.push(scalar(value, start));
    else if (!addList(events, value, start)) return undefined;
    wantsValue = false;
  }
  return wantsValue ? undefined : events.concat(Array(open.length + 1).fill(POP));
}

function addList(events: Event[], list: string, start: number): boolean {
  events.push({ type: EVENT_ID.SEQUENCE, start, ...UNMARKED, style: COLLECTION_STYLE.FLOW });
  for (let at = 1; at < list.length - 1; at = ITEM.lastIndex) {
    const item = matchAt(ITEM, list, at)?.[1];
    if (item === undefined) return false;
    events.push(scalar(item, start + at));
  }
  events.push(POP);
  return true;
}

function scalar(typed: string, start: number): Event {
  const style =
    typed[0] === '"' ? SCALAR_STYLE.DOUBLE_QUOTED : typed[0] === "'" ? SCALAR_STYLE.SINGLE_QUOTED : SCALAR_STYLE.PLAIN;
  const quote = style === SCALAR_STYLE.PLAIN ? 0 : 1;
  return {
    type: EVENT_ID.SCALAR,
    valueStart: start + quote,
    valueEnd: start + typed.length - quote,
    anchorStart: -1,
    anchorEnd: -1,
    tagStart: -1,
    tagEnd: -1,
    style,
    chomping: CHOMPING_MODE.CLIP,
    indent: -1,
    fast: true,
  };
}
