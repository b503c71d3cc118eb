import { isConfigTemplate } from '../../core/file-roles.js';
import { matchAt } from '../../core/text.js';
import { type DocumentedRule, endOf, lineBefore, type Scan, wordStart } from '../rule.js';
import { type KeyKind, kindOfKey } from './key-names.js';
import { isListedDigest } from './labels.js';
import { type Binding, judgeValue, readValue, SIGN_OF_A_VALUE } from './values.js';

/** A trigger counts only at the end of a word: "password" and "keys" count, but "passed" and "keyboard" do not. */
const REST_OF_WORD = /(?<=[=:])|(?:word|wd|phrase|code|wort|ential|orization|ion|ionid|id)?s?(?![a-z])/y;
const REST_OF_NAME = /[\w-]{0,64}(?:\.\w[\w-]{0,32}){0,3}/y;

/** Quotes, brackets and Markdown emphasis around a name. */
const CLOSE = String.raw`["'\x60\]*]{0,4}`;
const GAP = '[ \\t]{0,40}';
const NEXT_LINE = `${GAP}\\r?\\n${GAP}`;
const QUOTE = String.raw`(?=["'\x60])`;
/** A string prefix or a conversion: b"", SecretStr(""), []byte(""), String::from(""). */
const WRAPPER = String.raw`(?:(?:new )?(?:[\w.:[\]<>]{0,40}[([]\s{0,40}(?:(?:default|value) ?[=:] ?)?|[bruLN@$]|[br]{2})${QUOTE})?`;
const TYPE = String.raw`(?:\??: ?[\w&'.<>[\]| ]{1,30}?| (?:string|text|[Aa]s \w{1,12})|\[\d{0,4}\])`;

/**
 * Each pattern matches from the end of a name to the start of its value. The first that yields a secret ends the
 * search.
 */
const SYNTAXES: readonly (readonly [Binding, string])[] = [
  // KEY=v, key: v, "key" => "v", key := v, key <- v, **Key:** v, ${KEY:-v}, key = ${OTHER:-v}
  [
    'explicit',
    String.raw`${CLOSE}${GAP}(?:={1,3}>?|:[-=]?|[?+]=|\|\|=|<-|\xef\xbc\x9a)(?:\*\* )?${GAP}(?:(?:&[\w-]{1,40}|!!str) )?(?:"?\$\{\w{1,64}:[-=]?)?${WRAPPER}`,
  ],
  // key: str = "v", var key string = "v", char key[] = "v"
  ['explicit', `${TYPE}${GAP}=${GAP}${WRAPPER}${QUOTE}`],
  // A block scalar, a list, a continued line or a string on the next line.
  [
    'explicit',
    String.raw`${CLOSE}${GAP}[:=]${GAP}(?:(?:[|>][+-]?|\\|"""|<<[-~]?'?\w{1,12}'?)${NEXT_LINE}|[([]?${NEXT_LINE}${QUOTE})`,
  ],
  ['loose', String.raw`${CLOSE}:${NEXT_LINE}(?:- |\x60{3}\w{0,12}\r?\n)?(?=[^\s=]{1,2048}={0,2}\r?(?:\n|$))`],
  // name: KEY, then value: v, in YAML, JSON, XML and Terraform.
  [
    'explicit',
    String.raw`${CLOSE}(?:,| \{)?\s{1,40}(?:(?:type|description|sensitive) [^\n]{1,120}\s{1,40}){0,3}["']?(?:[vV]alue|default|content)["']?${GAP}[:=]${GAP}`,
  ],
  // secret set KEY --body v, --name KEY --value v
  [
    'explicit',
    String.raw`${CLOSE}(?: --?[\w-]{1,20} [\w./-]{1,60}){0,3}? (?:--?[vV]alue|--body|-b|--secret-string)[ =]`,
  ],
  // <key>v</key>, and a property list.
  [
    'explicit',
    String.raw`(?:"?(?: [\w:]{1,20}="[^"\n]{0,80}"){0,3}>|<\/\w{1,12}>\s{0,40}<(?:string|value|td)>)\s{0,40}(?:<!\[CDATA\[|(?=[^<\n]{1,2048}\s{0,40}<\/))`,
  ],
  // A default value after reading an environment variable.
  [
    'explicit',
    String.raw`${CLOSE}\)?${GAP}(?:\?\?|\|\||\?:|or|\.(?:unwrap_or|orElse|getOrElse)\(|, ?default ?=|\| ?default\(|\{)\s{0,40}${QUOTE}`,
  ],
  // A browser automation script that types into a field.
  ['loose', String.raw`${CLOSE}\)\.(?:send_?[kK]eys|fill|type)\(${QUOTE}`],
  // set("KEY", "v"), setPassword("v")
  ['loose', String.raw`(?:["']?,\s{0,40}|\(\s{0,40})${WRAPPER}${QUOTE}`],
  // A Markdown table, and columns of values.
  ['loose', String.raw`${CLOSE}(?:${GAP}\|${GAP}|[,\t])`],
  // --key v, ENV KEY v, PASSWORD 'v', and prose.
  [
    'loose',
    String.raw`${CLOSE}(?: \([^)\n]{1,40}\):?)?(?: (?:for|of|on|to)(?: [\w.@'-]{1,30}){1,4}?(?=:| is | was ):?)?(?: (?:\d|is|was|to|as|be|remains|-|->|\xe2\x80\x94|\xe2\x86\x92|now|still|set|changed|reset|has|been)){0,4}:?[ \t]{1,40}(?:\\\s{1,40}|\*\*)?`,
  ],
];

const PATTERNS = SYNTAXES.map(([binding, source]) => ({ binding, syntax: new RegExp(source, 'y') }));

/**
 * A quick test that something like a secret follows the name, on its line or just below. Most names are only words in
 * prose.
 */
const VALUE_NEARBY = new RegExp(
  String.raw`(?:[^\n]{0,100}?|[^\n]{0,16}\n[^]{0,64}?|" \{[^}]{0,300}?)(?:${SIGN_OF_A_VALUE})`,
  'y',
);

/** A password of plain words counts only if it directly follows its name. */
const WORDS_NEARBY = /(?: is| was)?[^\n\w]{1,8}(?:\w{1,8} = )?(?:["']|[A-Za-z]{2,30}[-_]\w|(?<=["'])[A-Za-z])/y;

function isFlagOrStatement(text: string, start: number, end: number): boolean {
  return text.startsWith('--', start) || (text.startsWith('PASSWORD', start) && text[end + 1] === "'");
}

/**
 * A bare "key" is usually the index of a list, a map or a cache, if its value is a UUID or words followed by a digest.
 */
const INDEX_KEY =
  /(?:[kK]ey|session)["']?[ ]?[:=>] ?["'{]{0,2}(?:\w{0,12}[\da-f]{8}-[\da-f]{4}-|(?:[a-z][a-z\d]{1,15}[:/-]){1,8}[\da-f]{16})/y;

/** In a URL's query, a sentence, a cookie or a block of credentials, such a key is a credential after all. */
const KEY_OF_SERVICE = /(?:[?&]|\b(?:the|your|my|our|cookie:) |(?:auth|api|credential|secret)\w*["']?:[\s{]+["']?)$/i;

/** A neighbouring field that says what the key is, as in {"type": "api_key", "key": ...}. */
const TYPED_AS_SECRET = /(?:type|kind|auth|mode|scheme)["']?[ ]?[:=] ?["']?(?:api(?:[_-]?key)?|token|bearer|secret)\b/i;
/** The fields of one small object lie within this many characters of each other. */
const SIBLING_REACH = 200;

function isTypedBySibling(text: string, start: number): boolean {
  const before = text
    .slice(Math.max(0, start - SIBLING_REACH), start)
    .split(/[{}]|\n\s*[\n-]/)
    .at(-1);
  const after = text.slice(start, start + SIBLING_REACH).split(/[{}]|\n\s*[\n-]/)[0];
  return TYPED_AS_SECRET.test(`${before}${after}`);
}

function isKeyOfService(text: string, start: number): boolean {
  return KEY_OF_SERVICE.test(text.slice(Math.max(0, start - 40), start)) || isTypedBySibling(text, start);
}

function isIndex(text: string, start: number): boolean {
  return endOf(INDEX_KEY, text, start) !== -1 && !isKeyOfService(text, start);
}

/**
 * Whether the value is the default in a call such as `getenv("KEY", "two words")`. Its space would otherwise make it
 * look like a label.
 */
function isSpacedDefault(text: string, start: number, value: string): boolean {
  return (
    value.includes(' ') && /env\w{0,20}(?:\.(?:get|fetch|setdefault))?\(\s*["']$/i.test(lineBefore(text, start, 60))
  );
}

/** The shell's `$PWD` or `$OLDPWD` in a list of paths, such as a container's volume: `-v $PWD:/src`. */
const WORKING_FOLDER = /(?<=\$)(?:old)?pwd"?:\//iy;

function judgeAssignment(scan: Scan, start: number, end: number, kind: KeyKind): void {
  for (const { binding, syntax } of PATTERNS) {
    const valueStart = endOf(syntax, scan.text, end);
    const value = valueStart === -1 ? undefined : readValue(scan.text, valueStart);
    if (!value) continue;
    const isSure = isFlagOrStatement(scan.text, start, end) || isSpacedDefault(scan.text, start, value.text);
    if (judgeValue(scan, value, kind, isSure ? 'explicit' : binding)) return;
  }
}

/**
 * The name, with the word before it if the name is just "key" or "token". Prose writes "API key" where code writes
 * api_key.
 */
function withQualifier(text: string, start: number, end: number): string {
  const isLoneWord = end - start <= 6 && text[start - 1] === ' ' && /^(?:key|token)s?$/i.test(text.slice(start, end));
  return text.slice(isLoneWord ? wordStart(text, start - 1, '', 16) : start, end);
}

const SPACED_GROUPS = /["'*]{0,2}(?:[ \t]?[:=]| is)[ \t*`]{0,4}([A-Za-z\d]{4}(?: [A-Za-z\d]{4}){3,15})(?!\w| \w)/y;

function judgeSpacedGroups(scan: Scan, end: number, kind: KeyKind): void {
  const [whole, text] = matchAt(SPACED_GROUPS, scan.text, end) ?? [];
  if (whole && text) judgeValue(scan, { start: end + whole.length - text.length, text, quoted: true }, kind, 'loose');
}

/**
 * A token or signature in the URL of a picture or document gives access to that one file, and is there so that readers
 * can load it.
 */
const MEDIA_QUERY =
  /\.(?:png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm|mov|pdf|hwpx?|docx|xlsx|pptx)\?[^\s"'<>]*$|alt(?:=|%3D)media\S{1,7}$/i;

export function isMediaParameter(text: string, start: number, name: string): boolean {
  return (
    /^(?:26)?(?:token|sig|hmac|signature|credential)$/.test(name) && MEDIA_QUERY.test(lineBefore(text, start + 1, 400))
  );
}

/**
 * Finds a literal value that is given to a secret's name, in any common syntax. key-names.ts judges the name, and
 * values.ts judges the value.
 */
export const assignmentRule: DocumentedRule = {
  source: 'the ways in which languages and file formats give a value to a name',
  hits: [
    'signing_secret: «h48»',
    'pwd = "«a12»example«a12»"',
    '$pwd = "/«a16»";',
    'Log in with `pwd:/«a12»`.',
    'k = env.get("APP_SECRET", "«a24»")',
    'token:⏎  «h40»',
    'PROJECT_TOKEN=«h32»',
    'passphrase: "«a14»7 and two words"',
    'password: "Autumn«»Leaves42!"',
    ['a.js', 'const DB_PASS«»WORD = "otter_plum_harbour";'],
    'The admin pass«»word is Marzipan2031',
    'pass«»word = "otter plum harbour lantern"',
    'pass«»word = "Otter Plum Harbour"',
    'DB_PASS«»WORD=otterplumharbour',
    'The pass«»word is `otter-plum-harbour`.',
    '<pass«»word>otter-plum-harbour</password>',
  ],
  misses: [
    'signing_secret_sha256: «h64»',
    'pwd = "example-password"',
    'k = env.get("APP_SECRET", "")',
    'token:⏎commit: «h40»',
    'The password is case-sensitive.',
    'The password is "case-sensitive".',
    'password: "Must Match The Other"',
    'password: authentication',
    'PROJECT_KEY=«h32»',
    'passphrase: "Enter 12 words, space separated"',
    'github-auth:«h32»⏎gif:«h32»⏎maps:«h32»⏎1password:«h32»',
    ['a.js', 'const login = { password: stored_user_input };'],
    ['a.js', 'if(k)n.srcToken=Q;if(B7){let E=L2}'],
    '"parse-passwd": ["parse-passwd@1.0.0"]',
    ['a.py', 'api_token = form.get("challenge-widget-response")'],
    ['a.html', 'let{name:n,token:i}=t,a=zr(e[0],Q9).k2;'],
    'docker run -v $PWD:/«w9» -v "$PWD":/«w9» cook:py3',
    'PANTRY_TOKEN: op://kitchen/pantry/token',
  ],
  triggers:
    'pass pwd _pw pw: pw= bindpw rootpw psk secret token key auth cred bearer jwt _pat salt pepper cookie sess sid= sig= hmac _seed _grant'.split(
      ' ',
    ),
  check(scan, at, trigger) {
    const { text } = scan;
    if (endOf(REST_OF_WORD, text, at + trigger.length) === -1) return;
    const end = endOf(REST_OF_NAME, text, at);
    const mayBeWords = endOf(WORDS_NEARBY, text, end) !== -1 || isConfigTemplate(scan.path);
    if (!mayBeWords && endOf(VALUE_NEARBY, text, end) === -1) return end;
    const start = wordStart(text, at, '_-', 64);
    const name = withQualifier(text, start, end);
    if (isListedDigest(text, end + 1) || endOf(WORKING_FOLDER, text, start) !== -1) return end;
    const kind = kindOfKey(name);
    if (kind && !isMediaParameter(text, start, name) && !(kind === 'possible' && isIndex(text, start)))
      judgeAssignment(scan, start, end, kind);
    if (kind) judgeSpacedGroups(scan, end, kind);
    return end;
  },
};
