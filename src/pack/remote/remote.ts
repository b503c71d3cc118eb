import { LIMITS } from '../../core/limits.js';
import { textOf } from '../../core/text.js';
import { fetchCommit, listTree, readBlobs } from '../../vendor/fetch/git.js';
import { type RemoteSettings, ScratchRepository } from '../../vendor/fetch/git-repository.js';
import { chosenWithinLimits, type Snapshot, type UpstreamEntry } from '../../vendor/fetch/upstream.js';

/**
 * Reads a git remote through a temporary local repository. Its refs are listed once, when it is opened, and commits are
 * fetched only when they are needed.
 */
export class Remote {
  readonly repository: ScratchRepository;
  /** Branches, tags and HEAD, each with its commit. */
  readonly refs: ReadonlyMap<string, string>;
  /**
   * The branch that `git clone` checks out, and so the one that Hermes installs (`_git_clone` in
   * hermes_cli/profile_distribution.py). It may not exist yet.
   */
  readonly defaultBranch: string;
  readonly #fetched = new Set<string>();

  private constructor(repository: ScratchRepository, refs: ReadonlyMap<string, string>, defaultBranch: string) {
    this.repository = repository;
    this.refs = refs;
    this.defaultBranch = defaultBranch;
  }

  static use<T>(address: string, work: (remote: Remote) => Promise<T>, settings?: RemoteSettings): Promise<T> {
    const open = async (repository: ScratchRepository): Promise<T> => {
      const { refs, defaultBranch, sampleId } = await listRemote(repository);
      await repository.create(sampleId);
      return work(new Remote(repository, refs, defaultBranch));
    };
    return ScratchRepository.use(address, open, settings);
  }

  /** Fetches these commits in one request, without their history. */
  async fetch(commits: readonly string[]): Promise<void> {
    const wanted = [...new Set(commits)].filter((commit) => !this.#fetched.has(commit));
    if (wanted.length === 0) return;
    const { repository } = this;
    const shallow = ['fetch', '--quiet', '--depth=1', '--no-tags', '--stdin', repository.remote];
    // A plain web server or an old git server refuses a shallow fetch, so fall back to fetching everything.
    if ((await repository.run(shallow, lines(wanted))).status !== 0) await repository.fetchBranchesAndTags();
    for (const commit of wanted) this.#fetched.add(commit);
  }

  /** These commits and all their ancestors, newest first. */
  async history(commits: readonly string[]): Promise<string[]> {
    const { repository } = this;
    if (commits.length === 0) return [];
    // git-fetch(1) gives this depth as the way to ask for everything.
    const deep = ['fetch', '--quiet', '--depth=2147483647', '--no-tags', '--stdin', repository.remote];
    if ((await repository.run(deep, lines(commits))).status !== 0) await repository.fetchBranchesAndTags();
    const all = textOf(await repository.read(['rev-list', '--topo-order', '--stdin'], lines(commits)));
    const history = all.split('\n').filter(Boolean);
    for (const commit of history) this.#fetched.add(commit);
    return history;
  }

  /** The files of a commit as they were committed. Nothing is checked out, so no hook or filter runs. */
  async snapshot(commit: string): Promise<Snapshot> {
    const pin = this.#fetched.has(commit) ? commit : await fetchCommit(this.repository, commit);
    const listing = await listTree(this.repository, pin);
    const choose = (entries: readonly UpstreamEntry[]): string[] => entries.map(({ path }) => path);
    const files = await readBlobs(this.repository, chosenWithinLimits(listing, { neighbours: [], choose }));
    return { pin, listing, files };
  }

  /** The tree id and the message of a commit that has been fetched. */
  async describeCommit(commit: string): Promise<{ tree: string; message: string }> {
    const object = textOf(await this.repository.read(['cat-file', 'commit', commit]));
    return { tree: /^tree (\w+)/.exec(object)?.[1] ?? commit, message: object.slice(object.indexOf('\n\n') + 2) };
  }

  /** Reads a few files of many commits at once. Each file that exists is given under the key `commit:path`. */
  async readFiles(commits: readonly string[], paths: readonly string[]): Promise<Map<string, Buffer>> {
    if (commits.length === 0) return new Map();
    await this.fetch(commits);
    const keys = [...new Set(commits)].flatMap((commit) => paths.map((path) => `${commit}:${path}`));
    const answers = textOf(await this.repository.read(['cat-file', '--batch-check'], lines(keys))).split('\n');
    const entries = keys.flatMap((path, index) => {
      const [id = '', type, size] = (answers[index] ?? '').split(' ');
      const isReadable = type === 'blob' && Number(size) <= LIMITS.fileBytes;
      return isReadable ? [{ path, id, size: Number(size), kind: 'file' as const }] : [];
    });
    return readBlobs(this.repository, entries);
  }
}

function lines(items: readonly string[]): string {
  return items.map((item) => `${item}\n`).join('');
}

interface Listing {
  refs: Map<string, string>;
  defaultBranch: string;
  /** An object id from the remote. Its length shows whether the remote uses SHA-1 or SHA-256. */
  sampleId: string;
}

/**
 * An empty repository names its default branch and its hash function only in the protocol's own packets
 * (gitprotocol-v2(5): "unborn" and "object-format"). `ls-remote` asks for both, and shows them only in its trace.
 */
async function listRemote(repository: ScratchRepository): Promise<Listing> {
  const ask = ['-c', 'protocol.version=2', 'ls-remote', '--symref', repository.remote];
  const traced = await repository.run(ask, undefined, { GIT_TRACE_PACKET: '2' });
  // After a failure, run the command again without the trace, so that the error shows only git's own message.
  const listed = textOf(traced.status === 0 ? traced.stdout : await repository.read(ask));
  // An annotated tag is followed by a row "name^{}" with its commit, which replaces the tag's own id in the map.
  const rows = listed.matchAll(/^([0-9a-f]+)\t([^^\n]+)/gm);
  const refs = new Map(Array.from(rows, ([, id = '', name = '']) => [name, id]));
  const named = /^ref: refs\/heads\/(.*)\tHEAD$/m.exec(listed);
  const unborn = /< unborn HEAD symref-target:refs\/heads\/(\S+)/.exec(traced.stderr);
  const noCommit = '0'.repeat(/<.*\bobject-format=sha256\b/.test(traced.stderr) ? 64 : 40);
  return { refs, defaultBranch: (named ?? unborn)?.[1] ?? 'main', sampleId: refs.values().next().value ?? noCommit };
}
