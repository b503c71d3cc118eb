import type { Terminal } from '../../core/command.js';
import { PackError } from '../../core/errors.js';
import { areaOf, CATALOGUE, type RawFinding } from '../../core/finding.js';
import { addIfNew } from '../../core/groups.js';
import { keyOfValue, questionOf } from '../../core/questions.js';
import { plural } from '../../core/text.js';
import { redactor } from '../../scrub/redactor.js';
import { scrubFix } from '../fix/fix.js';
import { entriesFor, owningSource } from './entry-files.js';
import { type Excerpt, excerptsOf } from './excerpts.js';
import { addPrivateTerms } from './private-terms.js';
import { filesOf, type WaiveResult } from './result.js';
import { allQuestions, type OpenQuestion, ofQuestions, valuesOf } from './select.js';
import { addEntries } from './store.js';
import { locateScope, survey, type WaiveScope } from './survey.js';
import { checkedReason, type WaiveOptions } from './waive.js';

const VALUES_SHOWN = 5;

export interface Decided {
  /** The files that answers were written to. */
  files: WaiveResult['files'];
  /** One line for each choice that marked values as private. */
  edits: string[];
}

/**
 * Asks the open questions one by one at a terminal. A question is a group of findings that only the author can settle,
 * such as whether an address is public. The author can accept its values, replace them with placeholders or put them on
 * the private list, and each choice is saved at once.
 */
export async function askQuestions(target: string, options: WaiveOptions, terminal: Terminal): Promise<Decided> {
  const scope = locateScope(target);
  const dialogue = new Dialogue(scope, options, terminal);
  if (!scope.pack?.sample) await dialogue.run();
  return dialogue;
}

/** What to do after a choice. "changed" means that files were edited, so the questions must be worked out again. */
type Step = 'next' | 'changed' | 'again' | 'quit';

interface MenuItem {
  key: string;
  label: string;
  take(): Step | Promise<Step>;
}

class Dialogue {
  readonly files: WaiveResult['files'] = [];
  readonly edits: string[] = [];
  /** The values that have been asked about, each together with the folder that the question was for. */
  readonly #asked = new Set<string>();

  constructor(
    private readonly scope: WaiveScope,
    private readonly options: WaiveOptions,
    private readonly terminal: Terminal,
  ) {}

  async run(): Promise<void> {
    let waiting = await this.#questions(this.options.question);
    for (let number = 1; waiting[0]; number++) {
      const question = waiting[0];
      for (const key of this.#keysOf(question)) this.#asked.add(key);
      const step = await this.#ask(question, `Question ${number} of ${number + waiting.length - 1}`);
      if (step === 'quit') break;
      waiting = step === 'changed' && !this.options.question ? await this.#questions() : waiting.slice(1);
    }
    if (this.#asked.size > 0) this.terminal.show(['']);
  }

  #keysOf({ part, open }: OpenQuestion): string[] {
    return open.map(({ found }) => `${part.within}\0${keyOfValue(found)}`);
  }

  async #questions(ids?: readonly string[]): Promise<OpenQuestion[]> {
    const parts = await survey(this.scope, this.options);
    if (parts.some(({ findings }) => findings.some(({ code }) => code === 'source/invalid-answers'))) return [];
    const named = ids && new Set(ofQuestions(parts, ids).map(({ found }) => found));
    const seen = new Set(this.#asked);
    return allQuestions(parts)
      .filter(({ open }) => open.some(({ found }) => named?.has(found) ?? true))
      .filter((question) => this.#keysOf(question).filter((key) => addIfNew(seen, key)).length > 0);
  }

  async #ask(question: OpenQuestion, title: string): Promise<Step> {
    const findings = question.open.map(({ found }) => found);
    const excerpts = excerptsOf(question);
    let shown = excerpts.length <= VALUES_SHOWN + 1 ? excerpts.length : VALUES_SHOWN;
    const { topic } = question.group;
    const text = redactor().maskSecrets(
      questionOf({ ...question.group, topic: topic.unmasked ?? topic }, findings).text,
    );
    this.terminal.show([
      '',
      `${title}: ${text}`,
      '',
      ...excerpts.slice(0, shown).flatMap((excerpt) => excerpt().lines),
    ]);
    const showRest = (): Step => {
      this.terminal.show(['', ...excerpts.slice(shown).flatMap((excerpt) => excerpt().lines)]);
      shown = excerpts.length;
      return 'again';
    };
    for (;;) {
      const hidden = excerpts.length - shown;
      const menu = [
        ...(hidden > 0
          ? [
              {
                key: 's',
                label: `show the other ${hidden} values; an answer covers all ${excerpts.length}`,
                take: showRest,
              },
            ]
          : []),
        ...this.#menu(question, excerpts),
      ];
      const step = await this.#choose(menu);
      if (step !== 'again') return step;
    }
  }

  #menu(question: OpenQuestion, excerpts: readonly (() => Excerpt)[]): MenuItem[] {
    const findings = question.open.map(({ found }) => found);
    const isScrub = areaOf((findings[0] as RawFinding).code) === 'scrub';
    const isIdentity = findings.every(({ code }) => CATALOGUE[code].leak === 'identity');
    const [label, reason] = isScrub
      ? ['yes, public or made up', 'Public or made up']
      : ['acceptable', 'Read and found acceptable'];
    return [
      { key: 'a', label: `${label}: record that answer`, take: () => this.#answer(question, reason) },
      ...(isScrub && !this.options.staged
        ? [{ key: 'r', label: 'no, private: replace with placeholders', take: () => this.#replace(question) }]
        : []),
      ...(isIdentity && excerpts.slice(0, VALUES_SHOWN).some((excerpt) => excerpt().term)
        ? [{ key: 'p', label: 'no, private: put on the private list', take: () => this.#list(excerpts) }]
        : []),
      { key: 'l', label: 'decide later', take: () => 'next' },
      { key: 'q', label: 'quit; the answers so far are saved', take: () => 'quit' },
    ];
  }

  /** Pressing Enter means "decide later". If a choice fails, the reason is shown and the question is asked again. */
  async #choose(menu: readonly MenuItem[]): Promise<Step> {
    this.terminal.show(['', ...menu.map(({ key, label }) => `  ${key}  ${label}`)]);
    const typed = await this.terminal.read(`Your choice (${menu.map(({ key }) => key).join(', ')}) [l]: `);
    if (typed === undefined) return 'quit';
    try {
      return (await menu.find(({ key }) => key === (typed.trim().toLowerCase() || 'l'))?.take()) ?? 'again';
    } catch (error) {
      if (!(error instanceof PackError)) throw error;
      this.terminal.show(
        [`Not done: ${error.message}`, ...(error.hint ? [`  ${error.hint}`] : [])].map((line) => redactor().mask(line)),
      );
      return 'again';
    }
  }

  async #answer({ open }: OpenQuestion, usual: string): Promise<Step> {
    const typed = await this.terminal.read(`Reason, which is published [${usual}]: `);
    if (typed === undefined) return 'quit';
    const files = filesOf(this.scope, await addEntries(entriesFor(open, checkedReason(typed.trim() || usual), false)));
    this.files.push(...files);
    this.terminal.show(files.map(({ path }) => redactor().maskSecrets(`Saved in ${path}.`)));
    return 'next';
  }

  async #replace({ open }: OpenQuestion): Promise<Step> {
    const { privateFile, with: chosen } = this.options;
    const only = valuesOf(open);
    const { changes, originals } = await scrubFix(this.scope.typed, { privateFile, with: chosen, only });
    if (changes.length === 0)
      throw new PackError(
        'usage',
        'these values cannot be replaced safely with placeholders',
        'Edit those places by hand.',
      );
    this.edits.push(`Replaced private values in ${plural(changes.length, 'file')}`);
    const isSecret = open.some(({ found }) => CATALOGUE[found.code].leak === 'secret');
    this.terminal.show([
      redactor().maskSecrets(`Changed ${plural(changes.length, 'file')}. The originals are in ${originals}.`),
      ...(isSecret ? ['If a real secret was ever shared, revoke it too.'] : []),
    ]);
    return 'changed';
  }

  async #list(excerpts: readonly (() => Excerpt)[]): Promise<Step> {
    const terms = excerpts.flatMap((excerpt) => excerpt().term ?? []);
    const list = await addPrivateTerms(
      owningSource(this.scope.root) ?? this.scope.root,
      terms,
      this.options.privateFile,
    );
    this.edits.push(`Put ${plural(terms.length, 'value')} on the private list`);
    this.terminal.show([
      redactor().maskSecrets(
        `Put ${plural(terms.length, 'value')} on ${list}, which is neither committed nor shipped.`,
      ),
      'Each is now an error wherever it appears. Remove it by hand, or with `pack scrub --fix`.',
      ...(terms.length < excerpts.length
        ? ['The other values were not added, because they are encoded, are too long for the list, or hold a secret.']
        : []),
    ]);
    return 'changed';
  }
}
