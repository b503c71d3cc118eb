import { InvalidArgumentError } from 'commander';
import type { CommandGroup, CommonFlags, Reply } from '../core/command.js';
import { flag, reply } from '../core/command.js';
import { PackError } from '../core/errors.js';
import { inputLines } from '../host/input-lines.js';
import type { CatalogOptions } from './database.js';
import { recordLines, recordUsage } from './operations/record.js';
import { compareComponents, relatedComponents } from './operations/relationships.js';
import type { SearchOptions } from './operations/search.js';
import { searchCatalog, searcher } from './operations/search.js';
import { catalogStats } from './operations/stats.js';
import { compareView, indexView, recordView, relatedView, searchView, statsView } from './view.js';

type Flags = CommonFlags & CatalogOptions & { stdin?: true };
type RecordFlags = Flags & { success?: true; failure?: true; task?: string; duration?: number };

const DB_FLAG = flag('--db <file>', 'the catalog (default: $PACK_CATALOG, else catalog.db)');

/**
 * `pack catalog` and its subcommands. The catalog is a SQLite file that indexes components, such as skills, agents and
 * scripts, so that they can be searched by task.
 */
export const commands: CommandGroup[] = [
  {
    usage: 'catalog',
    description: 'index skills, agents and other components, and search them by task',
    commands: [
      {
        usage: 'index <path...>',
        description: 'read packs, archives and folders into the catalog',
        examples: ['catalog index sitebase ./skills'],
        flags: [
          DB_FLAG,
          flag('--prune', 'remove every source that is not named in this command, but keep recorded usage'),
        ],
        run: runIndex,
      },
      {
        usage: 'search [query...]',
        description: 'find the components for a task, described in plain language',
        examples: ['catalog search design a content schema'],
        flags: [
          DB_FLAG,
          flag('--limit <count>', 'the most results to give (default: 10)', { parse: amount }),
          flag('--type <type>', 'agent, command, skill, script, hook or workflow'),
          flag('--status <status>', 'operational, beta, experimental or deprecated'),
          flag('--maturity <maturity>', 'experimental, beta, production or stable'),
          flag('--complexity <level>', 'low, medium, high or enterprise'),
          flag('--category <name>', 'only this category or subcategory'),
          flag('--tag <tag>', 'only components with this tag'),
          flag('--domain <name>', 'only components for this domain'),
          flag('--model <name>', 'only components for this model'),
          flag('--capability <phrase>', 'only components with this among their capabilities'),
          flag('--match <expression>', 'only components that match this SQLite FTS5 expression'),
          flag('--stdin', 'read one query from each line of stdin, and answer each with a line of JSON'),
        ],
        run: runSearch,
      },
      {
        usage: 'compare <id...>',
        description: 'show when to use which of these components',
        examples: ['catalog compare content-schema-design website-data-layer'],
        flags: [DB_FLAG],
        run: async (flags: Flags, ids: string[]) => reply(await compareComponents(ids, flags), compareView),
      },
      {
        usage: 'related <id>',
        description: "show a component's dependencies, alternatives and other relationships",
        examples: ['catalog related website-data-layer'],
        flags: [DB_FLAG],
        run: async (flags: Flags, id: string) => reply(await relatedComponents(id, flags), relatedView),
      },
      {
        usage: 'record [id]',
        description: 'record whether a component did its job, which improves later searches',
        examples: ['catalog record website-data-layer --success --task "add a blog"'],
        flags: [
          DB_FLAG,
          flag('--success', 'the component did the job', { conflicts: ['failure'] }),
          flag('--failure', 'the component did not do the job'),
          flag('--task <text>', 'what the component was used for'),
          flag('--duration <ms>', 'how long the task took, in milliseconds', { parse: amount }),
          flag('--stdin', 'read one use from each line of stdin, as JSON with "id", "task" and "success"', {
            conflicts: ['success', 'failure', 'task', 'duration'],
          }),
        ],
        run: runRecord,
      },
      {
        usage: 'stats [id]',
        description: 'show what the catalog holds and what has worked before',
        examples: ['catalog stats'],
        flags: [
          DB_FLAG,
          flag('--task <text>', 'only the components that fit this task, with the best success rate first'),
        ],
        run: async (flags: Flags, id?: string) =>
          reply(await catalogStats({ ...flags, id }), (result) => statsView(result, flags.verbose)),
      },
    ],
  },
];

function amount(typed: string): number {
  if (!/^\d{1,15}(?:\.\d+)?$/.test(typed)) throw new InvalidArgumentError('It must be a number, 0 or more.');
  return Number(typed);
}

async function runIndex(flags: Flags, paths: string[]): Promise<Reply> {
  // Only indexing needs the code that opens and scrubs packs, so a search starts without loading it.
  const { indexCatalog } = await import('./operations/index-sources.js');
  return reply(await indexCatalog(paths, flags), (result) => indexView(result, flags));
}

async function runSearch(flags: Flags & SearchOptions, words: string[]): Promise<Reply | undefined> {
  const query = words.join(' ');
  if (!flags.stdin) return reply(await searchCatalog(query, flags), (result) => searchView(result, query, flags));
  if (words.length > 0) throw new PackError('usage', 'give a query or --stdin, not both');
  // This call reports a bad filter or a missing catalog at once, instead of after the first line of input.
  await searcher(flags);
  for await (const queries of inputLines()) {
    const search = await searcher(flags);
    for (const line of queries) if (!(await flags.printLine(search(line)))) return undefined;
  }
  return undefined;
}

async function runRecord(flags: RecordFlags, id?: string): Promise<Reply> {
  const { success, failure, task, duration, stdin } = flags;
  if (stdin ? id !== undefined : id === undefined || !(success || failure))
    throw new PackError('usage', 'give an id with --success or --failure, or --stdin alone');
  if (id === undefined) return reply(await recordLines(inputLines(), flags), recordView);
  return reply(await recordUsage({ id, success: success === true, task, duration }, flags), recordView);
}
