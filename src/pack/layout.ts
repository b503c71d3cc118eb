import { words } from '../core/text.js';

/** What ships from a pack's root without being named in `include`. */
const ROOT_NAMES =
  words(`SOUL.md README.md CHANGELOG.md config config.yaml skills cron mcp.json .env.example .env.template
  .no-bundled-skills LICENSES capabilities adapters contracts protocol.yaml capability_schema_contract.yaml agents
  commands hooks plugins scripts workflows`);

const BY_LOWER_CASE = new Map(ROOT_NAMES.map((name) => [name.toLowerCase(), name]));
export const LEGAL_FILE = /^(licen[sc]e|copying|notice)([-.][\w.-]+)?$/i;

/**
 * The standard name under which a root entry ships, whatever its letter case on disk. Undefined if it is not part of
 * the layout.
 */
function layoutName(typed: string): string | undefined {
  const legal = LEGAL_FILE.exec(typed);
  return legal ? `${legal[1]?.toUpperCase()}${legal[2] ?? ''}` : BY_LOWER_CASE.get(typed.toLowerCase());
}

/** The path under which a file of the source ships, so that `soul.md` becomes `SOUL.md`. */
export function layoutPath(path: string): string {
  return path.replace(/^[^/]+/, (name) => layoutName(name) ?? name);
}

// Whether a path ships by default. Of cron/, only jobs.json does, because Hermes keeps job output and locks there too
// (cron/jobs.py).
export function inLayout(path: string): boolean {
  const [first = '', second] = path.split('/', 2);
  const name = layoutName(first);
  return name === 'cron' ? second === undefined || second === 'jobs.json' : name !== undefined;
}
