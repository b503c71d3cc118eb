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
  /** Decodes and scans base64 or hex, and returns the leaks in it. */
  scanDecoded(encoded: string, encoding: Encoding): (Detail & Pick<Match, 'code' | 'severity' | 'plain' | 'inside'>)[];
  /** Called with each piece of decoded text that the rules are run on. */
  onReading?: (text: string) => void;
}

/** A text that the rules are run on: either the source itself, or a decoded stretch of another view. */
interface View {
  bytes: Buffer;
  text: string;
  isSource: boolean;
  /** The ranges in which decoding may have revealed something that the parent view did not show. */
  changed: readonly Range[];
  toSource(range: Range): Range;
  admits(match: Match): boolean;
  /**
   * Whether base64 or hex in this range still has to be decoded. It does not if the parent view showed it unchanged.
   */
  decodes(range: Range): boolean;
  /** Whether encoded data in this range continues past the end of the view. */
  cuts(range: Range): boolean;
}

/** A token with a provider's prefix is treated alike across escapes and line breaks, whether or not it is proven. */
function codeByForm({ code, marked }: Match): Match['code'] {
  return marked ? 'secret/token' : code;
}

/**
 * Whether a match in undecoded text is an artefact of an escape. It may start inside the escape, as the address in
 * `\nada@…` does, or be a piece of encoded data that an escape cut off.
 */
function isMisread(match: Match, stretch: Stretch): boolean {
  const { start, end } = match;
  const code = codeByForm(match);
  // These matches are reliable wherever they start, and the backslash may belong to a Windows path.
  if (code === 'secret/token' || CATALOGUE[code].local || CATALOGUE[code].invisible) return false;
  // In `-U login%password` the percent sign does not start an escape.
  if (code === 'secret/literal' && stretch.editAt(start)?.start === start - 1) return false;
  if ((stretch.editAt(start)?.start ?? start) < start || (stretch.editAt(end)?.start ?? end) < end) return true;
  if (code !== 'secret/unknown-token' && code !== 'secret/unopened-container') return false;
  return [start - 1, end].some((offset) => /^[/+\r\n]$/.test(stretch.editAt(offset)?.text ?? ''));
}

/** The length of a short word together with the line break before it. */
const NEXT_WORD = 5;

/**
 * Whether a match across a line break only joins things that were complete already: two tokens on two lines, or a whole
 * token and the next word.
 */
function joinsCompleteMatches({ start, end }: Range, code: Match['code'], known: readonly Match[]): boolean {
  const last = known[lastAtOrBefore(known.length, (index) => (known[index] as Match).start, end - 1)];
  // The first line alone was a near miss, and with the rest on the next line it is a proven token.
  if (code === 'secret/token' && last?.code === 'secret/unknown-token' && last.start === start) return false;
  return last !== undefined && (last.start > start || (last.end > start && end - last.end <= NEXT_WORD));
}

/** Extends a range over the line break after it, because encoded data may continue after an escaped line break. */
function withNextEscape(text: string, { start, end }: Range): Range {
  return { start, end: /^\r?\n[\w+/]/.test(text.slice(end, end + 3)) ? end + 1 : end };
}

function viewOf(stretch: Stretch, parent: View, { counts, isGuess }: Reading, known: readonly Match[]): View {
  const isNew = (match: Match): boolean =>
    stretch.isEdited(match) &&
    (CATALOGUE[match.code].local === true || !joinsCompleteMatches(stretch.toSource(match), match.code, known));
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

/**
 * A value that needs two decodings, such as a wrapped token with an escape, has an edit of each within this distance.
 */
const NEIGHBOURHOOD = 64;

/**
 * The readings to apply to a view. The parent of a decoded view has been read in the same ways, so a reading can add
 * something only if it finds an edit near a part that changed.
 */
function furtherReadings({ bytes, text, isSource, changed }: View, readings: Readings): readonly Reading[] {
  if (isSource) return PLAIN_LINE.test(text) ? [] : readings(bytes, text);
  let [near, reached] = ['', 0];
  for (const { start, end } of changed) {
    const from = Math.max(reached, start - NEIGHBOURHOOD);
    near += (from > reached ? '\0' : '') + text.slice(from, end + NEIGHBOURHOOD);
    reached = end + NEIGHBOURHOOD;
  }
  return readings(bytes, text).filter(({ decoders }) => decoders.some((next) => next(near, 0)));
}

function skipped({ start, end }: Range, reason: string): Match {
  const message = `a text was not scanned in full, because ${reason}`;
  return { code: 'secret/unopened-container', severity: 'error', start, end, message };
}

/**
 * Runs the rules on one text, first as it is written and then on each decoded reading of it (see readers/readings.ts).
 * Matches in decoded text are mapped back to offsets in the source.
 */
export class TextScan {
  readonly #job: TextJob;
  readonly #isExcused: (scan: Scan, match: Match) => boolean;
  /** Keyed by code and range in the source, because several readings may find the same match. */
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

  /**
   * Runs the rules on a view and, recursively, on its readings. A match is dropped if a reading shows it to be misread.
   */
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

  /** The matches in a view, in order, as offsets into the view. */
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
