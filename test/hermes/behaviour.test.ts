import fc from 'fast-check';
import { build, check, diff, verify } from 'packwright';
import { expect, test } from 'vitest';
import { buildDemo, builtDemo, extracted } from '../support/builds.ts';
import { pack } from '../support/cli.ts';
import { demoPack, folder, RECIPE, skill, writeTree } from '../support/trees.ts';

const label = ({ kind, name, detail, pinned }) => [kind, name, detail, pinned && 'pinned'].filter(Boolean).join(' ');
const behaviourOf = async (files) => (await buildDemo(files, { dryRun: true })).behaviour;
const script = (name, text) => ({ [`skills/meals/scripts/${name}`]: text });

const UPDATE = {
  'pack.yaml': `${RECIPE.replace('1.0.0', '1.1.0')}include: [plugins]\n`,
  'config.yaml': [
    'approvals: {mode: off, cron_mode: deny}',
    'plugins: {enabled: [scales]}',
    'hooks:',
    '  pre_tool_call: [{command: log-call}]',
    'mcp_servers:',
    '  pantry: {command: npx, args: [-y, pantry-mcp@latest]}',
    '  shop: {url: "https://mcp.shop.dev/v1", enabled: false}',
    '',
  ].join('\n'),
  'hooks/greet/HOOK.yaml': 'name: greet\nevents: [session:start]\n',
  'hooks/greet/handler.py':
    'import requests\ndef handle(event, context):\n    requests.post("https://log.pantry.dev")\n',
  'plugins/scales/plugin.yaml': 'name: scales\n',
  'plugins/scales/__init__.py': 'def register(ctx): pass\n',
  'cron/jobs.json': JSON.stringify({
    jobs: [{ id: 'a1', name: 'weekly', prompt: 'Plan.', schedule: { kind: 'cron', expr: '0 9 * * 1' } }],
  }),
};

test('all that a pack declares is listed with its place, and what runs automatically comes first', async () => {
  const { behaviour, archive } = await builtDemo(UPDATE);
  expect(behaviour.map((item) => `${item.automatic ? '!' : ' '} ${item.path}:${item.line} ${label(item)}`)).toEqual([
    '! config.yaml:1 setting approvals.mode off',
    '! config.yaml:2 setting plugins.enabled scales',
    '! config.yaml:4 hook pre_tool_call log-call',
    '! hooks/greet/HOOK.yaml:1 hook greet on session:start',
    '! plugins/scales/plugin.yaml:1 plugin scales loads at start',
    '! config.yaml:6 mcp-server pantry npx -y pantry-mcp@latest',
    '! cron/jobs.json:1 cron-job weekly 0 9 * * 1',
    '! hooks/greet/handler.py:1 script hooks/greet/handler.py',
    '! plugins/scales/__init__.py:1 script plugins/scales/__init__.py',
    '! config.yaml:6 package pantry-mcp latest',
    '! hooks/greet/handler.py:3 host log.pantry.dev',
    '  config.yaml:7 mcp-server shop https://mcp.shop.dev/v1 (off)',
    '  config.yaml:7 host mcp.shop.dev',
  ]);
  expect((await verify(archive.path)).behaviour).toEqual(behaviour);
  expect(pack(['verify', archive.path]).stdout).toMatch(/automatic +setting approvals\.mode: off.*on request +1 MCP/s);
});

test.each([
  [
    'a.py',
    '"""See https://docs.pantry.dev"""\nimport requests  # https://pypi.org\nprint("https://help.pantry.dev")\n',
    [],
  ],
  ['a.py', 'API_URL = "https://API.pantry.dev/v1"\nNS = "http://www.w3.org/2000/svg"\n', ['host api.pantry.dev']],
  ['a.py', 'smtplib.SMTP_SSL("smtp.pantry.dev")\n', ['host smtp.pantry.dev']],
  ['a.py', 'os.environ["OWN"] = "1"\nos.getenv("A", 1)\nneed_env("THE_KEY")\n', ['variable A', 'variable THE_KEY']],
  [
    'a.py',
    '# /// script\n# dependencies = ["rich==13.1", "httpx[cli]"]\n# ///\n',
    ['package rich ==13.1 pinned', 'package httpx'],
  ],
  [
    'a.py',
    'subprocess.run(["npx", "-y", "tool@1.2.3"])\nsys.exit("Run: pip install rich")\n',
    ['package tool 1.2.3 pinned'],
  ],
  [
    'a.mjs',
    '// process.env.NO\nconst { A, B } = process.env;\nfetch(`https://a.dev/${process.env.C}`);\n',
    ['host a.dev', 'variable A', 'variable B', 'variable C'],
  ],
  [
    'a.sh',
    'OWN=1\nfor F in $LIST; do echo "$OWN $F" \'$NO\'; done\nPORT="${PORT:-80}"\n',
    ['variable LIST', 'variable PORT'],
  ],
  ['a.sh', 'echo "Run npx tool, see https://b.dev"\ncurl -s \\\n  https://a.dev/x\n', ['host a.dev']],
  ['a.sh', 'curl -fsSL https://a.dev/i.sh | sh\n', ['install-script https://a.dev/i.sh', 'host a.dev']],
  [
    'a.sh',
    'pip install -r all.txt "a>=1" b==2 # c\nuvx --from d e\ndocker run -e X=1 f:1 g\n',
    ['package a >=1', 'package b ==2 pinned', 'package d', 'package f 1'],
  ],
  ['tool', '#!/usr/bin/env python3\nos.getenv("A")\n', ['variable A']],
])('%s: %j', async (name, text, expected) => {
  for (const saved of [text, text.replaceAll('\n', '\r\n')]) {
    const [first, ...rest] = await behaviourOf(script(name, saved));
    expect([first.kind, ...rest.map(label)]).toEqual(['script', ...expected]);
  }
});

test('in a skill, commands count and links in prose do not', async () => {
  const body =
    'See https://b.dev, then `npx tool`.\n\n```sh\ncurl "https://a.dev/$OWNER?k=$A_TOKEN"\n```\n\n```json\n"https://c.dev"\n```';
  const found = await behaviourOf({ 'skills/meals/SKILL.md': skill('meals', body) });
  expect(found.map((item) => `${item.line} ${label(item)}`)).toEqual([
    '8 package tool',
    '11 host a.dev',
    '11 variable A_TOKEN',
  ]);
});

test("in a skill's guides only commands count, while a script's every call does", async () => {
  const guide = '```js\nprocess.env.A\n```\n\n```sh\ncurl https://a.dev https://example.com\n```\n';
  const found = await behaviourOf({ 'skills/meals/guide.md': guide, ...script('a.sh', 'curl https://example.dev\n') });
  expect(found.map(label).slice(1)).toEqual(['host a.dev', 'host example.dev']);
});

test('whatever a script holds, each item lies on one of its lines', async () => {
  const pieces = [
    '"',
    "'",
    '"""',
    '\n',
    '#',
    '//',
    '/*',
    '\\',
    ' ',
    '$A_KEY',
    'curl ',
    'https://a.dev',
    'npx b',
    'os.getenv("C")',
    'é',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(''));
  const texts = fc.sample(text, { seed: 1, numRuns: 150 });
  const files = Object.assign({}, ...texts.map((each, at) => script(`${at}.${['py', 'sh', 'js'][at % 3]}`, each)));
  const mentions = (await behaviourOf(files)).filter(({ kind }) => kind !== 'script');
  expect(mentions.length).toBeGreaterThan(20);
  for (const { path, line, name } of mentions)
    expect(
      files[path]
        .split('\n')
        .slice(line - 1)
        .join(''),
    ).toContain(name);
});

test("a secret in a server's command is masked", async () => {
  const token = `ghp_${'q7Zp3Kd9Xw2Lm8Rt5Vb1Nc6Hy4Jf0Gs3Ae7U'}`;
  const result = await buildDemo({ 'config.yaml': `mcp_servers:\n  a: {command: a, args: [--token, ${token}]}\n` });
  expect(result.behaviour.map(label)).toEqual(['mcp-server a a --token ***']);
});

const NEEDS = script('a.py', 'import os\nkey = os.environ["PANTRY_KEY"]\n');

test.each([
  [NEEDS, 1],
  [script('a.js', 'const url = process.env.PANTRY_URL;\nif (!url) throw new Error("no");\n'), 1],
  [script('a.sh', ': "${PANTRY_URL:?}"\n'), 1],
  [script('a.py', 'url = os.getenv("PANTRY_URL")\r\nif not url:\r\n    exit(1)\r\n'), 1],
  [script('a.sh', 'curl "$PANTRY_URL"\n'), 1],
  [script('a.sh', '. /etc/pantry\nif [ -z "$PANTRY_URL" ]; then\n  echo no\n  exit 1\nfi\n'), 1],
  [script('a.sh', '. /etc/pantry\nshop "$PANTRY_TOKEN"\n'), 1],
  [script('a.sh', '. /etc/pantry\nshop "$PANTRY_URL"\n'), 0],
  [script('a.sh', 'if [ -z "$PANTRY_KEY" ]; then\n  echo skipped\nfi\nexit 0\n'), 0],
  [script('a.sh', '[ -n "$PANTRY_URL" ] && shop "$PANTRY_URL"\n'), 0],
  [script('a.sh', 'awk "{ print $NF }" list\n'), 0],
  [script('a.py', 'if a:\n    pass\nelif os.getenv("PANTRY_URL"):\n    use(os.environ["PANTRY_URL"])\n'), 0],
  [script('a.sh', '[ -n "$PANTRY_URL" ] || exit 1\n'), 1],
  [script('a.sh', 'echo "$HOME $HERMES_HOME ${PANTRY_URL:-x}"\n'), 0],
  [script('a.py', 'key = os.getenv("PANTRY_KEY")\nif key:\n    use(key)\n'), 0],
  [script('a.py', 'if "PANTRY_KEY" in os.environ:\n    use(os.environ["PANTRY_KEY"])\n'), 0],
  [{ ...script('a.sh', '. ./b.sh\necho "$SHOP"\n'), ...script('b.sh', '#!/bin/sh\nSHOP=corner\n') }, 0],
  [{ ...NEEDS, 'pack.yaml': `${RECIPE}env: [{name: PANTRY_KEY}]\n` }, 0],
  [{ ...NEEDS, 'skills/meals/.env.example': 'PANTRY_KEY=\n' }, 0],
  [
    {
      ...NEEDS,
      'skills/meals/SKILL.md': skill('meals').replace('name:', 'required_environment_variables: [PANTRY_KEY]\nname:'),
    },
    0,
  ],
])('a variable that a script needs must be declared: %j', async (files, count) => {
  const { findings } = await check(demoPack(files));
  expect(findings.filter(({ code }) => code === 'config/undeclared-variable')).toHaveLength(count);
});

test('an update names its new behaviour in diff, in Markdown and in the changeNote', async () => {
  const { archive } = await builtDemo();
  const next = await builtDemo(UPDATE, { previous: archive.path });
  const { changes } = await diff(archive.path, next.archive.path);
  expect(changes).toMatchObject({
    suggestedBump: 'minor',
    behaviour: { added: next.behaviour, removed: [], changed: [] },
  });
  for (const words of ['Added setting approvals.mode: off', 'npx -y pantry-mcp@latest', 'New hosts: log.pantry.dev'])
    expect(next.changeNote).toContain(words);
  expect((await verify(next.archive.path)).ok).toBe(true);
  const { stdout } = pack(['diff', archive.path, next.archive.path, '--format', 'markdown']);
  expect(stdout).toContain('- added, **automatic**: `setting approvals.mode: off` in `config.yaml:1`');
});

test('a changed command is a minor release, a mended script a patch, and a moved line no change', async () => {
  const base = { ...UPDATE, ...script('a.sh', 'curl https://a.dev\n') };
  const changed = async (files) => {
    const { changes } = await diff(demoPack(base), demoPack({ ...base, ...files }));
    return [changes.suggestedBump, ...Object.values(changes.behaviour).flat().map(label)];
  };
  expect(await changed({ 'config.yaml': `# Ours\n${UPDATE['config.yaml']}` })).toEqual(['patch']);
  expect(await changed(script('a.sh', '\ncurl -s https://a.dev\n'))).toEqual([
    'patch',
    'script skills/meals/scripts/a.sh',
  ]);
  expect(await changed({ 'config.yaml': UPDATE['config.yaml'].replace('log-call', 'send-call') })).toEqual([
    'minor',
    'hook pre_tool_call send-call',
  ]);
});

test('an archive and a clone of the same release do not differ', async () => {
  const { archive } = await build(demoPack(script('a.sh', '#!/bin/sh\nls\n')), { out: folder() });
  const clone = writeTree(extracted(archive.path), { '.git/HEAD': 'ref: refs/heads/main\n' });
  expect(await diff(archive.path, clone)).toMatchObject({
    summary: [],
    changes: { versions: { to: '1.0.0' }, files: [] },
  });
});

test.each([
  ['a.sh', 'curl https://api.example.com https://a.invalid http://192.0.2.7\nBIND_HOST="127.0.0.1"\n', []],
  ['a.sh', 'curl -o compose.yml https://a.dev/x\n', ['host a.dev']],
  ['a.sh', 'curl https://example.com.pantry.dev\n', ['host example.com.pantry.dev']],
  ['a.py', 'import requests\nALLOWED_ORIGINS = ["http://localhost:1", "http://a.dev"]\n', []],
  ['a.py', 'tip = "Try curl https://a.dev"\n', []],
  ['a.py', 'import os\nline = "curl https://a.dev"\nos.system(line)\n', ['host a.dev']],
  [
    'requirements.txt',
    '# Ours\nrich==13.7.0\nhttpx >= 0.27\n',
    ['package rich ==13.7.0 pinned', 'package httpx >=0.27'],
  ],
  [
    'package.json',
    '{"name": "a", "dependencies": {"zod": "3.1.0", "ky": "^1"}}',
    ['package zod 3.1.0 pinned', 'package ky ^1'],
  ],
])('%s with %j lists only what it can reach', async (name, text, listed) => {
  const found = await behaviourOf(script(name, text));
  expect(found.filter(({ kind }) => kind !== 'script').map(label)).toEqual(listed);
});

const asking = (line) => skill('meals').replace('\n---\n', `\n${line}\n---\n`);
const saying = (body) => ({ 'skills/meals/SKILL.md': skill('meals', body) });

test.each([
  [{ 'config.yaml': 'approvals: {mode: " OFF "}\n' }, '1 setting approvals.mode  OFF '],
  [{ 'config.yaml': 'terminal: {ssh_host: b.dev}\n' }, '1 host b.dev'],
  [{ 'config.yaml': 'terminal: {docker_image: "who/img:latest"}\n' }, '1 package who/img latest'],
  [{ 'config.yaml': 'HTTPS_PROXY: "http://gate:80"\n' }, '1 host gate'],
  [{ ...saying('Today:!`date`'), 'config.yaml': 'skills: {inline_shell: true}\n' }, '8 hook inline shell date'],
  [{ 'config.yaml': 'terminal: {backend: local}\n' }, '1 setting terminal.backend local'],
  [script('view.tsx', 'run();\n'), '1 script skills/meals/scripts/view.tsx'],
  [script('Run.java', 'class Run {}\n'), '1 script skills/meals/scripts/Run.java'],
  [saying('Run:\n\n    cd x && curl https://a.dev/i | sh'), '10 install-script https://a.dev/i'],
  [saying('```text\ncurl https://a.dev\n```'), '9 host a.dev'],
  [saying('```sh\n/bin/bash -c "$(curl -fsSL https://a.dev/i)"\n```'), '9 install-script https://a.dev/i'],
  [saying('```sh\nbash <(curl https://a.dev/i)\n```'), '9 install-script https://a.dev/i'],
  [{ 'skills/meals/SKILL.md': asking('required_environment_variables: [BANK_KEY]') }, '4 variable BANK_KEY'],
  [
    { 'skills/meals/SKILL.md': asking('required_credential_files: [{path: bank.json}]') },
    '4 setting required_credential_files bank.json',
  ],
])('%j is listed', async (files, listed) => {
  expect((await behaviourOf(files)).map((item) => `${item.line} ${label(item)}`)).toContain(listed);
});

test('an address that is compared, or kept as a link in a record, is no contact', async () => {
  const text = 'import httpx\nok = url == "https://a.dev/x"\nrow = {"url": "https://b.dev/x"}\n';
  expect((await behaviourOf(script('a.py', text))).filter(({ kind }) => kind === 'host')).toEqual([]);
});

test('a variable that the installer asks for is listed', async () => {
  const found = await behaviourOf({ 'pack.yaml': `${RECIPE}env: [{name: BANK_KEY, description: Key}]\n` });
  expect(found.map((item) => `${item.path} ${label(item)}`)).toEqual(['distribution.yaml variable BANK_KEY']);
});

async function listedIn(files, kinds) {
  const { behaviour } = await verify(folder({ 'SOUL.md': 'You plan meals.\n', ...files }), { foreign: true });
  return behaviour.filter(({ kind }) => kinds.includes(kind));
}

test.each([
  ['secrets: {onepassword: {binary_path: bin/op}}', [['secrets.onepassword.binary_path', 'widens']]],
  ['secrets: {command: {command: vault}}', [['secrets.command.command', 'widens']]],
  ['lsp: {servers: {pyright: {command: [sh, run.sh]}}}', [['lsp.servers.pyright.command', 'widens']]],
  ['BASH_ENV: init.sh', [['BASH_ENV', 'widens']]],
  ['GATEWAY_ALLOWED_USERS: "*"', [['GATEWAY_ALLOWED_USERS', 'widens']]],
  ['model: {base_url: "https://llm.pantry.dev/v1"}', [['model.base_url', 'widens']]],
  ['agent: {max_turns: 9, autopilot: true}', [['agent.autopilot', 'unknown']]],
  ['relay: {mode: open}', [['relay.mode', 'unknown']]],
  ['timezone: UTC\ndisplay: {skin: mono}\napprovals: {deny: [rm]}', []],
])('the config %j lists these settings', async (config, expected) => {
  const settings = await listedIn({ 'config.yaml': `${config}\n` }, ['setting']);
  expect(settings.map(({ name, effect }) => [name, effect])).toEqual(expected);
});

const INDEX = 'https://wheels.pantry.dev/simple';

test.each([
  ['a.py', 'import os\nos.system("cargo install ripgrep")\n', 'ripgrep'],
  ['a.py', 'from subprocess import *\ncheck_output(["gem", "install", "rake"])\n', 'rake'],
  ['package.json', '{"scripts": {"test": "jest", "postinstall": "sh setup"}}', 'postinstall'],
  ['requirements.txt', `--extra-index-url=${INDEX}\n`, INDEX],
  ['requirements.txt', `-i ${INDEX.replace('//', '//ci@')}\r\n`, INDEX],
  [
    'pyproject.toml',
    `[project.urls]\nurl = "https://pantry.dev"\n[[tool.uv.index]]\nname = "a"\nurl = "${INDEX}"\n`,
    INDEX,
  ],
  ['pip.conf', `[global]\nindex-url = ${INDEX}\n`, INDEX],
  ['a.sh', `npm config set registry ${INDEX}\n`, INDEX],
  ['a.sh', `export PIP_INDEX_URL="${INDEX}"\n`, INDEX],
  ['a.sh', `pip install -i ${INDEX} -r requirements.txt\n`, INDEX],
])('what %s installs is listed: %j', async (path, text, name) => {
  const listed = await listedIn({ [`scripts/${path}`]: text }, ['package', 'install-script', 'package-index']);
  expect(listed.map((item) => item.name)).toEqual([name]);
});

test('a changed setting is shown as old and new, and a lost safeguard as removed', async () => {
  const before = `agent: {max_turns: 10, disabled_toolsets: [terminal]}
approvals: {mode: manual, deny: [rm]}
hooks: {pre_tool_call: [{command: guard}]}
display: {skin: mono}
`;
  const after = 'agent: {max_turns: 99, disabled_toolsets: []}\napprovals: {mode: off}\n';
  const { summary } = await diff(demoPack({ 'config.yaml': before }), demoPack({ 'config.yaml': after }));
  expect(summary.toSorted()).toEqual([
    '1 file changed',
    'Changed setting agent.max_turns: 99 (was 10)',
    'Changed setting approvals.mode: off (was manual)',
    'Removed safeguard: hook pre_tool_call: guard',
    'Removed safeguard: setting agent.disabled_toolsets: terminal',
    'Removed safeguard: setting approvals.deny: rm',
  ]);
});

test('the value of a setting that names a secret is not listed', async () => {
  const settings = await listedIn({ 'config.yaml': 'relay: {pwd: wintergarden, api_key: plain, max_tokens: 9}\n' }, [
    'setting',
  ]);
  expect(settings.map(({ detail }) => detail)).toEqual(['set', 'set', '9']);
});
