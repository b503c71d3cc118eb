import { sha256 } from './bytes.js';
import { answerKey, type Code, type Occurrence, type RawFinding, type Topic } from './finding.js';
import { addIfNew, groupBy } from './groups.js';

/** Something that only a person can decide. Like an error, it blocks the release, until it is answered. */
export interface Question {
  /** What `pack waive --question` takes. It changes when the question's values do. */
  id: string;
  /** The code of its first finding. */
  code: Code;
  text: string;
  places: Occurrence[];
  /** The pack's folder or the archive, where one run covers several. */
  within?: string;
}

/** The findings that one answer covers. */
export interface QuestionGroup {
  id: string;
  topic: Topic;
  findings: RawFinding[];
}

const ID_LENGTH = 6;

/**
 * Groups findings into questions. Pass the findings sorted, and include those already answered, so that answering one
 * question does not change the id of another.
 */
export function groupQuestions(findings: readonly RawFinding[]): QuestionGroup[] {
  const asked = findings.filter(({ topic }) => topic !== undefined);
  // An answer covers a value wherever it appears, so all findings of a value are asked about together.
  const byValue = groupBy(asked, keyOfValue);
  const topics = new Map([...byValue].map(([key, own]) => [key, topicOfAll(own)]));
  const narrow = [...groupBy(asked, (found) => topics.get(keyOfValue(found))?.key).values()].map((group) => ({
    topic: topicOfAll(group.map((found) => ({ topic: topics.get(keyOfValue(found)) }))),
    findings: group,
  }));
  const taken = new Set<string>();
  return [...groupBy(narrow, ({ topic }) => topic.wider?.key).values()]
    .flatMap((groups) => {
      // Once there are enough narrow questions on one broader topic, they are asked as a single question.
      const wider = groups[0]?.topic.wider;
      if (wider === undefined || groups.length < wider.from) return groups;
      const joined = new Set(groups.flatMap((group) => group.findings));
      return [{ topic: wider, findings: asked.filter((found) => joined.has(found)) }];
    })
    .map((group) => ({ ...group, id: newId(group.findings, taken) }));
}

export function keyOfValue({ code, digest }: RawFinding): string {
  return answerKey(code, digest);
}

/** A topic holds a question's wording and grouping key. This picks the one least readily merged into a broader one. */
function topicOfAll(findings: readonly Pick<RawFinding, 'topic'>[]): Topic {
  const threshold = ({ wider }: Topic): number => wider?.from ?? Number.POSITIVE_INFINITY;
  return findings
    .map(({ topic }) => topic as Topic)
    .reduce((best, next) => (threshold(next) > threshold(best) ? next : best));
}

/**
 * Makes a question's id. The id should change when the values do, so that an old id cannot answer for a new value. But
 * ids appear in public logs, where a full digest would let someone confirm a guessed value. So the id depends on only
 * one byte of the values' digest.
 */
function newId(group: readonly RawFinding[], taken: Set<string>): string {
  const { code, path } = group[0] as RawFinding;
  const digests = digestsOf(group).sort();
  const checkByte = sha256(digests.join('')).slice(0, 2);
  for (let attempt = 0; ; attempt++) {
    const id = `q${sha256([code, path, digests.length, checkByte, attempt].join('\0')).slice(0, ID_LENGTH)}`;
    if (addIfNew(taken, id)) return id;
  }
}

function digestsOf(findings: readonly RawFinding[]): (string | undefined)[] {
  return [...new Set(findings.map(({ digest }) => digest))];
}

/** The question about those of a group's findings that are still open. */
export function questionOf({ id, topic }: QuestionGroup, open: readonly RawFinding[]): Question {
  const count = digestsOf(open).length;
  return {
    id,
    code: (open[0] as RawFinding).code,
    text: count > 1 && topic.many ? topic.many.replace('#', String(count)) : topic.one,
    places: open.map(({ path, line, column }) => ({ path, line, column })),
  };
}
