import fc from 'fast-check';

// What the pack's author, the operator and Hermes may each do.

/** The values of each setting, as an author types them. */
export const SETTINGS: Record<string, string[]> = {
  'model.provider': ['openrouter', 'deepseek', 'custom'],
  'model.default': ['a/one', 'b/two'],
  'model.base_url': ['https://one.example.org/v1', 'https://two.example.org/v1'],
  'approvals.mode': ['off', '"off"', 'manual', 'smart'],
  'approvals.timeout': ['60', '1_20'],
  'agent.max_turns': ['90', '010', '40'],
  'agent.verify_on_stop': ['yes', 'auto', 'no'],
  'agent.disabled_toolsets': ['[web]', '[web, browser]', '[terminal]', '[]'],
  'terminal.backend': ['docker', 'local', 'ssh'],
  'terminal.docker_image': ['one', 'two'],
  'terminal.timeout': ['180', '600'],
  'terminal.docker_extra_args': ['[--cap-drop, NET_RAW]', '[--cap-drop, NET_RAW, --cap-drop, MKNOD]', '[--init]'],
  'display.compact': ['on', 'Off'],
  'compression.threshold': ['0.50', '.7'],
  'discord.allowed_channels': ['1234567890123456789', '1234567890123456788'],
  toolsets: ['[web]', '[web, todo]', '[file]'],
  'mcp_servers.shop': [
    '{command: shop, args: [--one]}',
    '{command: shop, args: [--two]}',
    '{command: shop, env: {AREA: north}}',
  ],
  custom_providers: [
    '[{name: Shop, base_url: "https://one.example.org/v1"}]',
    '[{name: Shop, base_url: "https://two.example.org/v1", model: m}]',
  ],
};

export const SETS = ['agent.disabled_toolsets', 'toolsets'];

/** The first three are places where Hermes puts files of its own. */
export const FILES = [
  'skills/research/DESCRIPTION.md',
  'skills/research/arxiv/SKILL.md',
  'skills/dogfood/SKILL.md',
  'skills/soup/SKILL.md',
  'scripts/menu.sh',
  'plugins/timer/plugin.yaml',
];
export const JOB_FIELDS = ['weekly.prompt', 'weekly.model', 'daily.prompt'];

const CHOICES: Record<string, string[]> = {
  ...SETTINGS,
  ...Object.fromEntries([...FILES, ...JOB_FIELDS].map((place) => [place, ['one', 'two', 'three']])),
};

/** A place and its new value. Null removes it. */
export type Change = [place: string, value: string | null];

function changes(removals: number, least: number, most: number): fc.Arbitrary<Change[]> {
  const change = fc.constantFrom(...Object.keys(CHOICES)).chain((place) => {
    const value = fc.constantFrom(...(CHOICES[place] as string[]));
    return fc.tuple(
      fc.constant(place),
      fc.oneof({ weight: 6, arbitrary: value }, { weight: removals, arbitrary: fc.constant(null) }),
    );
  });
  return fc.array(change, { minLength: least, maxLength: most, size: 'max' });
}

const round = fc.record({
  pack: changes(4, 2, 8),
  operator: fc.oneof({ weight: 1, arbitrary: fc.constant<Change[]>([]) }, { weight: 2, arbitrary: changes(0, 1, 4) }),
  /** How many of the pack's coming changes the operator makes first. */
  ahead: fc.constantFrom(0, 0, 0, 1, 2),
  hermes: fc.shuffledSubarray(['migrate', 'resave', 'write-defaults', 'sync-skills', 'run-jobs']),
});

export const scenario = fc.record({
  first: changes(0, 6, 24),
  rounds: fc.array(round, { minLength: 2, maxLength: 2 }),
  /** The first install is made by the earlier version of pack, whose config Hermes migrates from version 0. */
  byEarlierPack: fc.boolean(),
});

export type Scenario = typeof scenario extends fc.Arbitrary<infer Value> ? Value : never;

export function fileText(path: string, word: string): string {
  const name = path.split('/').at(-2);
  if (path.endsWith('SKILL.md')) return `---\nname: ${name}\ndescription: Plans meals.\n---\n\nStep ${word}.\n`;
  return path.endsWith('.yaml') ? `name: ${name}\ndescription: ${word}\n` : `# ${word}\n`;
}

/** The files of a pack that has these values. */
export function packFiles(version: string, values: ReadonlyMap<string, string>): Record<string, string> {
  const blocks = new Map<string, string>();
  for (const place of Object.keys(SETTINGS).filter((each) => values.has(each))) {
    const [root = '', key] = place.split('.');
    const line = key ? `\n  ${key}: ${values.get(place)}` : ` ${values.get(place)}`;
    blocks.set(root, (blocks.get(root) ?? `${root}:`) + line);
  }
  const jobs = ['weekly', 'daily']
    .filter((id) => values.has(`${id}.prompt`))
    .map((id) => {
      const [prompt, model] = [values.get(`${id}.prompt`), values.get(`${id}.model`)];
      return { id, name: id, prompt, model, enabled: false, schedule: { kind: 'interval', minutes: 60 } };
    });
  return {
    'pack.yaml': `name: demo\nversion: ${version}\ndescription: Plans meals.\nlicense: MIT\nauthors: [The Demo authors]\n`,
    'SOUL.md': 'You plan meals.\n',
    'config/config.template.yaml': `${[...blocks.values(), 'timezone: UTC'].join('\n')}\n`,
    'cron/jobs.json': JSON.stringify({ jobs }),
    ...(values.has('plugins/timer/plugin.yaml') && {
      'plugins/timer/__init__.py': 'def register(context):\n    pass\n',
    }),
    ...Object.fromEntries(
      FILES.flatMap((path) => (values.has(path) ? [[path, fileText(path, values.get(path) as string)]] : [])),
    ),
  };
}
