import { CATALOGUE } from '../core/finding.js';
import type { Prefilter } from './prefilter.js';
import type { Quota } from './quota.js';
import { PLAIN_LINE, type Reading, type Readings } from './readers/readings.js';
import { forEachStretch, lastAtOrBefore, type Stretch } from './readers/stretches.js';
import type { Detail, Encoding, Match, Range, Scan } from './rule.js';
import { isRepeat } from './rule.js';

export interface TextJob {
  path: string;
  binary: boolean;
  quota: Quota;
  /** Scans decoded data, and returns what it holds. */
  scanDecoded(encoded: string, encoding: Encoding): (Detail & Pick<Match, 'code' | 'severity' | 'plain' | 'inside'>)[];
  /** Is told each piece of decoded text that the rules are run on. */
  onReading?: (text: string) => void;
}

/** A text as one reader gets it: the source itself, or a stretch of another view. */
interface View {
  bytes: Buffer;
  text: string;
  isSource: boolean;
  /** Where it may show what the text that it was made from did not. */
  changed: readonly Range[];
  toSource(range: Range): Range;
  admits(match: Match): boolean;
  /** Whether encoded data here is yet to be decoded. */
  decodes(range: Range): boolean;
  /** Whether encoded data here goes on past the end of the view. */
  cuts(range: Range): boolean;
}

/** A token with a provider's marker is read through escapes and line breaks in the same way, proven or not. */
function codeByForm({ code, marked }: Match): Match['code'] {
  return marked ? 'secret/token' : code;
}

/** A match that starts inside an escape, as the address in `\nada@…` does, or is a piece of data cut off by one. */
function isMisread(match: Match, stretch: Stretch): boolean {
  const { start, end } = match;
  const code = codeByForm(match);
  // These are evidence wherever they start, and the backslash may be that of a Windows path.
  if (code === 'secret/token' || CATALOGUE[code].local || CATALOGUE[code].invisible) return false;
  // In `-U login%password` the percent sign starts no escape.
  if (code === 'secret/literal' && stretch.editAt(start)?.start === start - 1) return false;
  if ((stretch.editAt(start)?.start ?? start) < start || (stretch.editAt(end)?.start ?? end) < end) return true;
  if (code !== 'secret/unknown-token' && code !== 'secret/unopened-container') return false;
  return [start - 1, end].some((offset) => /^[/+\r\n]$/.test(stretch.editAt(offset)?.text ?? ''));
}

/** A short word and the line break before it. */
const NEXT_WORD = 5;

/** Two tokens on two lines are not one that is wrapped, nor are a whole token and the word after it. */
function swallows({ start, end }: Range, code: Match['code'], known: readonly Match[]): boolean {
  const last = known[lastAtOrBefore(known.length, (index) => (known[index] as Match).start, end - 1)];
  // Most of a token is a near miss, and the rest of it on the next line makes it proof.
  if (code === 'secret/token' && last?.code === 'secret/unknown-token' && last.start === start) return false;
  return last !== undefined && (last.start > start || (last.end > start && end - last.end <= NEXT_WORD));
}

/** Encoded data that is cut off by an escape may go on after it. */
function withNextEscape(text: string, { start, end }: Range): Range {
  return { start, end: /^\r?\n[\w+/]/.test(text.slice(end, end + 3)) ? end + 1 : end };
}

function viewOf(stretch: Stretch, parent: View, { counts, isGuess }: Reading, known: readonly Match[]): View {
  const isNew = (match: Match): boolean =>
    stretch.isEdited(match) &&
    (CATALOGUE[match.code].local === true || !swallows(stretch.toSource(match), match.code, known));
  return {
    bytes: Buffer.from(stretch.text, 'latin1'),
    text: stretch.text,
    isSource: false,
    changed: stretch.changedRanges(),
    toSource: (range) => parent.toSource(stretch.toSource(range)),
    admits: (match) => counts(codeByForm(match)) && (!isGuess || isNew(match)),
    decodes: (range) => !isGuess && stretch.isEdited(withNextEscape(stretch.text, range)),
    cuts: (range) => stretch.cutsData(range) || parent.cuts(stretch.toSource(range)),
  };
}

/** A value that needs two readings, such as a wrapped token with an escape, has an edit of each within this distance. */
const NEIGHBOURHOOD = 64;

/** The parent of a decoded view was read in the same ways, so only those that find an edit near a change can add to it. */
function furtherReadings({ bytes, text, isSource, changed }: View, readings: Readings): readonly Reading[] {
  if (isSource) return PLAIN_LINE.test(text) ? [] : readings(bytes);
  let [near, reached] = ['', 0];
  for (const { start, end } of changed) {
    const from = Math.max(reached, start - NEIGHBOURHOOD);
    near += (from > reached ? '\0' : '') + text.slice(from, end + NEIGHBOURHOOD);
    reached = end + NEIGHBOURHOOD;
  }
  return readings(bytes).filter(({ decoders }) => decoders.some((next) => next(near, 0)));
}

function skipped({ start, end }: Range, reason: string): Match {
  const message = `a text was not scanned in full, because ${reason}`;
  return { code: 'secret/unopened-container', severity: 'error', start, end, message };
}

/** The scan of one text, as it stands and in each way that it can be read. */
export class TextScan {
  readonly #job: TextJob;
  readonly #isExcused: (scan: Scan, match: Match) => boolean;
  /** By what and where they are in the source, since several readings may show the same one. */
  readonly #matches = new Map<string, Match>();

  constructor(job: TextJob, isExcused: (scan: Scan, match: Match) => boolean) {
    this.#job = job;
    this.#isExcused = isExcused;
  }

  /** The matches, as offsets into the bytes. */
  run(bytes: Buffer, rules: Prefilter, readings: Readings): Match[] {
    const source: View = {
      bytes,
      text: bytes.toString('latin1'),
      isSource: true,
      changed: [{ start: 0, end: bytes.length }],
      toSource: (range) => range,
      admits: () => true,
      decodes: () => true,
      cuts: () => false,
    };
    this.#read(source, rules, readings);
    return [...this.#matches.values()];
  }

  /** Keeps what was found in a view, unless a reading corrects it, and goes on to those readings. */
  #read(view: View, rules: Prefilter, readings: Readings): void {
    const found = this.#match(view, rules);
    const misread = new Set<Match>();
    for (const reading of furtherReadings(view, readings)) {
      const known = found.filter((match) => !isRepeat(match) && reading.counts(codeByForm(match)));
      let next = 0;
      forEachStretch(view.text, reading.decoders, (stretch) => {
        if (this.#job.quota.dropped === 'error') return false;
        if (reading.isTooDeep) {
          this.#keep(view, skipped(stretch.firstEdit, 'its escapes are nested too deeply'));
          return true;
        }
        for (; !reading.isGuess && next < found.length && (found[next] as Match).start < stretch.sourceEnd; next++)
          if (isMisread(found[next] as Match, stretch)) misread.add(found[next] as Match);
        this.#read(viewOf(stretch, view, reading, known), reading.rules, reading.next);
        return true;
      });
    }
    for (const match of found) if (!misread.has(match)) this.#keep(view, match);
  }

  #keep(view: View, match: Match): void {
    const { start, end } = view.toSource(match);
    const key = `${match.code} ${match.severity} ${start} ${end} ${match.proven} ${match.marked} ${match.repeatOf}`;
    const earlier = this.#matches.get(key);
    if (!earlier && !this.#job.quota.admits(match.severity)) return;
    const decoded = end - start === match.end - match.start ? undefined : view.text.slice(match.start, match.end);
    const plain = earlier?.plain ?? match.plain ?? decoded;
    this.#matches.set(key, {
      ...match,
      start,
      end,
      plain,
      message: earlier?.message ?? match.message,
      asWritten: view.isSource,
    });
  }

  /** In order, as offsets into the view. */
  #match(view: View, rules: Prefilter): Match[] {
    const { path, binary, quota, scanDecoded, onReading } = this.#job;
    const room = quota.fresh();
    const found: Match[] = [];
    const add = (match: Match): void => {
      if (view.admits(match) && !this.#isExcused(scan, match) && room.admits(match.severity)) found.push(match);
    };
    const scan: Scan = {
      text: view.text,
      path,
      binary,
      report: (code, start, end, detail) => add({ code, start, end, severity: CATALOGUE[code].severity, ...detail }),
      decoded(start, end, encoding) {
        if (!view.decodes({ start, end })) return;
        if (view.cuts({ start, end })) add(skipped({ start, end }, 'it is encoded data with too many escapes'));
        const leaks = scanDecoded(view.text.slice(start, end), encoding);
        const inside = leaks.flatMap((leak) => leak.inside ?? { code: leak.code, plain: leak.plain });
        for (const { code, severity, proven, repeatOf, plain, message = CATALOGUE[code].summary } of leaks) {
          const detail = { severity, proven, repeatOf, plain, message: `${message}, encoded as ${encoding}` };
          add({ ...detail, code, start, end, encoded: true, inside });
        }
      },
    };
    for (const { start, end } of view.isSource ? [] : view.changed) onReading?.(view.text.slice(start, end));
    rules.run(view.bytes, view.changed, scan, () => room.dropped === 'error' || quota.dropped === 'error');
    if (room.dropped) quota.drop(room.dropped);
    return found.sort((a, b) => a.start - b.start);
  }
}
