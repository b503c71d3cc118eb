import { expect, test } from 'vitest';
import { fillRecipe, scrubFiles } from './support.js';

/** A file's name, its text, and the worst that the scrub says of it: error, question, warning or quiet. */
async function expectVerdicts(rows) {
  // Each row has its own address, since one that a file offers passes in the others.
  const own = (text, index) => `${fillRecipe(text).replace('noor@', `noor${index}@`)}\n`;
  const files = Object.fromEntries(rows.map(([name, text], index) => [`${index}/${name}`, own(text, index)]));
  const { findings } = await scrubFiles(files);
  const verdict = (index) => {
    const kinds = findings
      .filter(({ path }) => path.startsWith(`${index}/`))
      .map((found) => (found.question ? 'question' : found.severity));
    return ['error', 'question', 'warning'].find((kind) => kinds.includes(kind)) ?? 'quiet';
  };
  expect(rows.map(([name, text], index) => [name, text, verdict(index)])).toEqual(rows);
}

const ADDRESS = 'noor@«»tidewell.co';
const block = (text) => `Run this.⏎⏎\`\`\`sh⏎${text}⏎\`\`\``;

const PLACES = [
  ['SOUL.md', (line) => line],
  ['SKILL.md', block],
  ['a.md', (line) => `~~~⏎${line}⏎~~~`],
  ['a.md', (line) => `## Example⏎⏎For example: ${line}`],
  ['references/tutorials/a.md', (line) => `${`${block('curl https://example.com')}⏎⏎`.repeat(4)}${block(line)}`],
  ['tests/test_a.py', (line) => `# ${line}`],
  ['CHANGELOG.md', (line) => `- ${line}`],
  ['a.jsonl', (line) => `{"text": "${line}"}`],
];

test.each([
  ['mail sarah.chen@«»tidewell.co', 'question'],
  ['ask support@«»tidewell.co', 'question'],
  ['cd /Users/s«»arah/notes', 'question'],
  ['ping 1«»0.0.4.51', 'question'],
  ['curl http://orders-blue.«»internal:8080', 'question'],
  ['ring +44«»7831904726', 'question'],
  ['user_id: 58«»2930417', 'question'],
  ['Fixes K«»EST-4817', 'question'],
  ['see [the template](https://docs.google.com/document/d/1«u43»/edit)', 'question'],
  ['batchKey: «uuid»', 'question'],
  ['password: Heron#Lantern88', 'question'],
  ['NEXT_PUBLIC_MAP_KEY=«a32»', 'question'],
  ['eyJhbGciOiJIUzI1NiJ9.‹{"exp":1590010143,"n":1}›.«a43»', 'question'],
  ['ghp_«a36»', 'error'],
  ['https://hooks.slack.com/services/T0«L8»/B0«L8»/«a24»', 'error'],
  ['mail sarah@example.com from /home/user with password: SecurePass123!', 'quiet'],
])('its place does not change the verdict on: %s', (line, verdict) =>
  expectVerdicts(PLACES.map(([name, around]) => [name, around(line), verdict])),
);

test('a real name or number is not taken for a placeholder because it contains one', () =>
  expectVerdicts([
    ['a.md', 'cd /home/ma«»xxxim', 'question'],
    ['a.md', 'cd /home/varnak«»-org', 'question'],
    ['a.md', 'mail le«»xxxi@gmail.com', 'question'],
    ['a.md', 'mail ilse@«»varnak-bar.no', 'question'],
    ['a.md', 'ring +49«»1712345809', 'question'],
    ['a.md', 'ring +44«»7800000516', 'question'],
    ['a.md', 'chat_id: 71«»2345086', 'question'],
    ['a.md', 'password: "Ma«»xxxwell1974"', 'question'],
    ['a.md', 'cd /home/xxx, ring +49 171 1234567, mail xxx@gmail.com', 'quiet'],
  ]));

test('an address passes where a manifest, a page for readers or a tool declares it', () =>
  expectVerdicts([
    ['a.md', `## Contacts⏎⏎- Noor: ${ADDRESS}`, 'question'],
    ['a.json', `{"owner": {"email": "${ADDRESS}"}}`, 'question'],
    ['plugin.json', `{"owner": {"name": "Noor"}, "notify": "${ADDRESS}"}`, 'question'],
    ['plugin.json', `{⏎  "owner": {⏎    "name": "Noor",⏎    "email": "${ADDRESS}"⏎  }⏎}`, 'quiet'],
    ['README.zh.md', `## 联系方式⏎⏎${ADDRESS}`, 'quiet'],
    ['README.md', '## Contact⏎⏎Ring +44«»7831904726.', 'quiet'],
    ['yarn.lock', `  deprecated: ask ${ADDRESS}`, 'quiet'],
    ['yarn.lock', '  resolved "https://npm.«»tidewell.«»internal/a.tgz"', 'question'],
    ['SKILL.md', `---⏎metadata:⏎  contact: ${ADDRESS}⏎---`, 'quiet'],
    ['SKILL.md', `---⏎name: a⏎---⏎contact: ${ADDRESS}`, 'question'],
    ['a.js', `run();⏎/*! tidy. MIT License. Ilse Varnak <${ADDRESS}> */`, 'quiet'],
    ['a.js', `run();⏎/*! Send failures to ${ADDRESS} */`, 'question'],
  ]));

test('a README offers a contact, not the address that the agent reports to', () =>
  expectVerdicts([
    ['README.md', `The daily report is emailed to ${ADDRESS}.`, 'question'],
    ['README.md', `## Authorization⏎⏎Sign in as ${ADDRESS}.`, 'question'],
    ['README.md', `## Questions⏎⏎${block(`digest --to ${ADDRESS}`)}`, 'question'],
    ['README.md', `## Questions⏎⏎~~~⏎digest --to ${ADDRESS}⏎~~~`, 'question'],
    ['README.md', `Report bugs to ${ADDRESS}.`, 'quiet'],
    ['README.md', `- Email: ${ADDRESS}`, 'quiet'],
    ['CODE_OF_CONDUCT.md', `Abuse may be reported to the⏎leaders at ${ADDRESS}.`, 'quiet'],
    ['CODE_OF_CONDUCT.md', `Abuse may be reported to ${ADDRESS}.`, 'quiet'],
  ]));

test("neither a page's topic nor the words of a SOUL excuse an address", () =>
  expectVerdicts([
    ['references/support.md', `Escalate by email to ${ADDRESS}.`, 'question'],
    ['SUPPORT.md', `Escalate by email to ${ADDRESS}.`, 'quiet'],
    ['SOUL.md', `If I am away, please contact ${ADDRESS}.`, 'question'],
    ['eval/SKILL.md', `Mail ${ADDRESS}.`, 'question'],
    ['tests/meals/SKILL.md', `Mail ${ADDRESS}.`, 'question'],
    ['test-plan.md', `Mail ${ADDRESS}.`, 'question'],
    ['a.md', 'Mail kovrant+test@«»gmail.com.', 'question'],
  ]));

test('a password is known by its column or its field, and a key in a test is reported', () =>
  expectVerdicts([
    ['a.md', '| Box | Password | Note |⏎|---|---|---|⏎| a | none | |⏎| b | `«a6»7#«a7»` | old |', 'question'],
    ['a.md', '| Box | Password |⏎|---|---|⏎| «a6»7#«a7» | ask first |', 'quiet'],
    ['a.csv', 'site,user,password⏎nas,admin,«a6»7!«a7»', 'question'],
    ['a.py', 'page.find(By.ID, "password").send_keys("«a6»7!«a7»")', 'question'],
    ['tests/a.py', 'films_key = "«h32»"', 'question'],
    ['tests/a.json', '{"githubToken": "«h40»"}', 'question'],
  ]));

test('a value is found in the quoting of CSV and of mail', () =>
  expectVerdicts([
    ['a.csv', '1,"{""password"": ""«a7»9&«a6»#«a5»""}"', 'question'],
    ['a.eml', 'Content-Transfer-Encoding: quoted-printable⏎⏎api_key =3D "«h8»=⏎«h24»"', 'question'],
  ]));

test('invisible characters that web pages leave behind warn, unless the file is code or instructions', () =>
  expectVerdicts([
    ['a.md', 'Call get\u200bPosition.', 'warning'],
    ['a.md', `Thanks! ${'\u200b'.repeat(9)}`, 'warning'],
    ['a.md', `Thanks! ${'\u200b\u200c'.repeat(5)}`, 'error'],
    ['SKILL.md', 'Der Miet\xadvertrag gilt.', 'warning'],
    ['a.json', '{"text": "Der Miet\xadvertrag gilt."}', 'warning'],
    ['a.js', 'const letters = "ŤŹ\xadŽŻ";', 'warning'],
    ['a.py', 'is_ad\xadmin = True', 'error'],
    ['SKILL.md', 'Call get\u200bPosition.', 'error'],
    ['a.py', 'is\u200bAdmin = True', 'error'],
  ]));

test('a random value under a vague name is a question', () =>
  expectVerdicts([
    ['a.md', block('SHOP_KEY=«h32»'), 'question'],
    ['a.md', block('{"apiKey": "«uuid»"}'), 'question'],
    ['a.md', block('{"batchKey": "«uuid»"}'), 'question'],
    ['a.md', block('open «a40»'), 'question'],
    ['a.md', block('wandb.login(key="«h40»")'), 'question'],
    ['a.md', block('open qv_live_«a40»'), 'question'],
    ['a.jsonl', '{"text": "«a48»"}', 'question'],
    ['a.jsonl', '{"text": "ghp_«a36»"}', 'error'],
    ['a.md', 'https://a.example.com/queries?x-algolia-api-key=«h32»', 'question'],
    ['a.sh', 'WEBHOOK_SECRET=whsec_‹plain_words_here›', 'quiet'],
    ['a.sh', "fit -N25 -p '4+25*2+4+6' -o out", 'quiet'],
    ['a.sh', 'publish -u hub \\⏎  -P «a16»', 'question'],
    ['a.sh', 'publish -p «a32»', 'question'],
    ['a.md', block('eyJhbGciOiJIUzI1NiJ9.‹{"exp":1590010143,"n":1}›.«a43»'), 'question'],
    ['a.md', block('eyJhbGciOiJIUzI1NiJ9.‹{"exp":1990010143,"n":1}›.«a43»'), 'question'],
    ['yarn.lock', '"color-name@npm:~1.1.4":', 'quiet'],
  ]));

test('an address that the README offers passes in other files', async () => {
  const line = fillRecipe(`Send the draft to ${ADDRESS}.\n`);
  expect((await scrubFiles({ 'a.md': line, 'README.md': fillRecipe(`Contact: ${ADDRESS}\n`) })).findings).toEqual([]);
});

test('a link into a workspace or a vault is a question', () =>
  expectVerdicts([
    ['a.md', 'See [the plan](https://docs.google.com/document/d/1«u43»/edit).', 'question'],
    ['a.md', 'See [the plan template](https://docs.google.com/document/d/1«u43»/edit).', 'question'],
    ['a.md', 'https://tidewell.feishu.cn/wiki/«a27»', 'question'],
    ['a.md', 'https://open.feishu.cn/document/server-docs/overview', 'quiet'],
    ['a.md', 'https://alidocs.dingtalk.com/i/nodes/«a32»', 'question'],
    ['a.md', 'https://tidewell.back«»log.com/view/WEB-31', 'question'],
    ['a.md', 'https://tidewell.doo«»ray.com/project/«d19»', 'question'],
    ['a.md', 'https://start.1password.com/open/i?a=«L26»&v=«l26»&i=«l26»', 'question'],
  ]));

test('a hand-made secret is a question, unless it is a well-known sample', () =>
  expectVerdicts([
    ['a.py', 'DB_PASSWORD = "otter-plum-harbour"', 'question'],
    ['a.toml', 'signing_secret = "otter-harbour-1987"', 'question'],
    ['a.md', 'DB_PASSWORD = "heron-fig-lantern"', 'question'],
    ['test_a.py', 'DB_PASSWORD = "heron-fig-lantern"', 'question'],
    ['a.py', 'DB_PASSWORD = "supersecret123"', 'quiet'],
    ['a.md', 'DB_PASSWORD = "supersecret123"', 'quiet'],
    ['a.yaml', 'secret: orders-db-password', 'quiet'],
    ['a.js', "const checks = { pass: runs('check-all-links.mjs') };", 'quiet'],
  ]));

test('a secret is known by its name in any language, by its neighbours and at any length', () =>
  expectVerdicts([
    ['a.md', '邮箱授权码是 «w16»', 'question'],
    ['a.md', 'APIキー：«a32»', 'question'],
    ['a.md', '인증키: «h40»', 'question'],
    ['a.md', '토큰: 128000', 'quiet'],
    ['a.yaml', '- type: api_key⏎  key: «uuid»', 'question'],
    ['a.yaml', '- type: row⏎  key: «uuid»', 'quiet'],
    ['a.sh', 'curl -H "Cookie: lang=en; shop_u=«h32»"', 'question'],
    ['a.txt', '.example.com\tTRUE\t/\tFALSE\t0\tshop_u\t«h32»', 'question'],
    ['a.json', '{"url": "https://tools.example.com/«uuid»/mcp"}', 'question'],
    ['a.json', '{"command": "mysql", "args": ["-u", "cook", "-pharbour1987"]}', 'question'],
    ['a.py', 'GRANT = "«a230»"', 'question'],
    ['a.py', 'GRANT = "«a900»"', 'question'],
    ['a.py', 'API_KEY = "«b3000»"', 'question'],
  ]));

test('identifiers, markers and drawings are not secrets', () =>
  expectVerdicts([
    ['a.ts', 'const options = { apiKey: kmaGoKrSvcKey };', 'quiet'],
    ['a.ts', 'const options = { apiKey: "«a24»" };', 'question'],
    ['a.py', '"""⏎API_KEY=«a32»⏎"""', 'question'],
    ['a.sh', 'cat << JOB_TOOL_CONFIG_«h16»_EOF', 'quiet'],
    ['a.sh', 'trim -a GATCGGAAGAGCTCGTATGCC in.fastq', 'quiet'],
    ['a.md', 'https://cdn.example.com/form.hwp?credential=«a32»&signature=«a28»', 'quiet'],
    ['a.md', 'C:\\Users\\<u>\\models, or C:\\Users\\홍길동\\Documents', 'quiet'],
    ['a.js', 'const text = { noKey: "\\u672A\\u8A2D\\u5B9A\\u5FEB\\u6377" };', 'quiet'],
    ['a.py', '# Fix (P1-11): keep the log', 'quiet'],
    ['a.sh', 'C_PASS="\\033[1;32m"', 'quiet'],
    ['a.md', 'See dev.kettle.sdk.services.queue.«»internal for more.', 'quiet'],
    ['a.md', 'Compare SARL/SAS/GmbH/KGaA/BV/NV/SpA/OyJ/ApS/Kft first.', 'quiet'],
    ['a.js', 'require("/Users/node_modules/x")', 'quiet'],
    ['a.json', '{"hashed_secret": "«h40»"}', 'quiet'],
    ['a.go', 'Password: &OAuth2GrantData{', 'quiet'],
    ['a.md', 'go get example.com/proxy-sdk@go-1.24', 'quiet'],
    ['a.md', 'flash -p GAL22V10 -w logic.jed', 'quiet'],
  ]));
