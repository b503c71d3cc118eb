import { type Command, InvalidArgumentError, Option } from 'commander';
import { PackError } from '../../model/errors.js';
import type { CatalogOptions } from '../../operations/catalog/common.js';
import type { SearchOptions } from '../../operations/catalog/search.js';
import { present, type ReportFlags, reportingCommand } from '../reporting.js';

type Flags = ReportFlags & CatalogOptions;

interface RecordFlags extends Flags {
  success?: true;
  failure?: true;
  task?: string;
  duration?: number;
  stdin?: true;
}

const views = () => import('../../output/views/catalog.js');

export function addCatalogCommands(program: Command): void {
  const catalog = program.command('catalog').description('index components, and find the one for a task');
  for (const add of [addIndex, addSearch, addCompare, addRelated, addRecord, addStats]) add(catalog);
}

function subcommand(catalog: Command, usage: string, description: string): Command {
  return reportingCommand(catalog, usage, description).option(
    '--db <file>',
    'the catalog (default: $PACK_CATALOG, else catalog.db)',
  );
}

function amount(typed: string): number {
  if (!/^\d{1,15}(?:\.\d+)?$/.test(typed)) throw new InvalidArgumentError('It must be a number, 0 or more.');
  return Number(typed);
}

function addIndex(catalog: Command): void {
  subcommand(catalog, 'index <path...>', 'read packs, archives and folders into the catalog')
    .option('--prune', 'forget every source that is not named here; recorded usage stays')
    .action(async (paths: string[], flags: Flags) => {
      const { indexCatalog } = await import('../../operations/catalog/index-sources.js');
      const [result, { indexView }] = [await indexCatalog(paths, flags), await views()];
      await present(flags, result, () => indexView(result, flags));
    });
}

function addSearch(catalog: Command): void {
  subcommand(catalog, 'search [query...]', 'find the components for a task, described in plain language')
    .option('--limit <count>', 'the most results to give (default: 10)', amount)
    .option('--type <type>', 'agent, command, skill, script, hook or workflow')
    .option('--status <status>', 'operational, beta, experimental or deprecated')
    .option('--maturity <maturity>', 'experimental, beta, production or stable')
    .option('--complexity <level>', 'low, medium, high or enterprise')
    .option('--category <name>', 'only this category or subcategory')
    .option('--tag <tag>', 'only components with this tag')
    .option('--domain <name>', 'only components for this domain')
    .option('--model <name>', 'only components for this model')
    .option('--capability <phrase>', 'only components with this among their capabilities')
    .option('--match <expression>', 'only components that match an FTS5 expression')
    .option('--stdin', 'read a query a line, and write a JSON object a line')
    .action(async (words: string[], flags: Flags & SearchOptions & { stdin?: true }) => {
      if (flags.stdin && words.length > 0) throw new PackError('give a query or --stdin, not both');
      if (flags.stdin) return searchLines(flags);
      const { searchCatalog } = await import('../../operations/catalog/search.js');
      const query = words.join(' ');
      const [result, { searchView }] = [await searchCatalog(query, flags), await views()];
      await present(flags, result, () => searchView(result, query, flags));
    });
}

async function searchLines(options: SearchOptions): Promise<void> {
  const { searcher } = await import('../../operations/catalog/search.js');
  const { inputLines } = await import('../../host/input-lines.js');
  // A bad filter or a missing catalog is reported before any input is awaited.
  await searcher(options);
  for await (const queries of inputLines()) {
    const search = await searcher(options);
    const answers = queries.map((query) => `${JSON.stringify(search(query))}\n`).join('');
    const readerLeft = await new Promise((resolve) => process.stdout.write(answers, resolve));
    if (readerLeft) return;
  }
}

function addCompare(catalog: Command): void {
  subcommand(catalog, 'compare <id...>', 'show when to use which of these components').action(
    async (ids: string[], flags: Flags) => {
      const { compareComponents } = await import('../../operations/catalog/compare.js');
      const [result, { compareView }] = [await compareComponents(ids, flags), await views()];
      await present(flags, result, () => compareView(result));
    },
  );
}

function addRelated(catalog: Command): void {
  subcommand(catalog, 'related <id>', 'show what works with a component').action(async (id: string, flags: Flags) => {
    const { relatedComponents } = await import('../../operations/catalog/related.js');
    const [result, { relatedView }] = [await relatedComponents(id, flags), await views()];
    await present(flags, result, () => relatedView(result));
  });
}

function addRecord(catalog: Command): void {
  subcommand(catalog, 'record [id]', 'store how a use went; ranking learns from it')
    .addOption(new Option('--success', 'it did the job').conflicts('failure'))
    .option('--failure', 'it did not')
    .option('--task <text>', 'what it was used for')
    .option('--duration <ms>', 'how long it took', amount)
    .addOption(
      new Option('--stdin', 'read lines of {"id", "task", "success"}').conflicts([
        'success',
        'failure',
        'task',
        'duration',
      ]),
    )
    .action(async (id: string | undefined, flags: RecordFlags) => {
      const { success, failure, task, duration, stdin } = flags;
      if (stdin ? id !== undefined : id === undefined || !(success || failure))
        throw new PackError('give an id with --success or --failure, or --stdin alone');
      const { recordLines, recordUsage } = await import('../../operations/catalog/record.js');
      const result =
        id === undefined
          ? await recordLines((await import('../../host/input-lines.js')).inputLines(), flags)
          : await recordUsage({ id, success: success === true, task, duration }, flags);
      const { recordView } = await views();
      await present(flags, result, () => recordView(result));
    });
}

function addStats(catalog: Command): void {
  subcommand(catalog, 'stats [id]', 'show what the catalog holds and what has worked before')
    .option('--task <text>', 'only the components that fit this task, the best success rate first')
    .action(async (id: string | undefined, flags: Flags) => {
      const { catalogStats } = await import('../../operations/catalog/stats.js');
      const [result, { statsView }] = [await catalogStats({ ...flags, id }), await views()];
      await present(flags, result, () => statsView(result, flags.verbose === true));
    });
}
