import { CuedPattern, type Searched } from '../../core/cued-pattern.js';
import { valueAt } from '../../core/shape.js';
import { matchesOf, words } from '../../core/text.js';
import { readYaml } from '../../core/yaml.js';
import { type Code, INSTALLERS, isMessage, lineBefore, originalOf, RUNNERS } from './code.js';
import type { Mention } from './fact.js';

/**
 * Allows several spaces between words, because `["pip", "install"]` is matched with spaces in place of its punctuation.
 */
const spaced = (commands: string): string => commands.replaceAll(' ', ' {1,9}');
export const COMMAND: CuedPattern = new CuedPattern(
  new RegExp(
    String.raw`(?<![\w.-])(?:(${spaced(RUNNERS)})|(${spaced(INSTALLERS)})|uv {1,9}run) ((?:[^\n|;&)\`\\]|\\\r?\n){1,600})`.replace(
      '\\`',
      '`',
    ),
    'y',
  ),
  [
    // Every command in `RUNNERS` and `INSTALLERS` must have one of these cues.
    [/np[mx]\b/g, 1],
    [/\bbunx?\b/g, 0],
    [/\buvx?\b/g, 0],
    [/pipx|yarn/g, 0],
    [/docker|podman/g, 0],
    [/install\b/g, 'apt-get'.length + 9],
  ],
);
const BETWEEN_STRINGS = /(?<=["'])\s{0,40},\s{0,40}\[?(?=["'])/g;
const PIPED =
  /\b(?:curl|wget) [^\n|]{0,200}?(https?:\/\/[^\s"'|)]{1,300})[^\n|]{0,100}\| ?(?:sudo )?(?:(?:ba|z)?sh\b|python3?(?: -)?$)/gm;
const SUBSTITUTED =
  /\b(?:(?:(?:ba|z)?sh|source) <|(?:(?:ba|z)?sh -c|eval) "?\$)\((?:curl|wget) [^\n|)]{0,200}?(https?:\/\/[^\s"'|)]{1,300})/g;
/** Python's inline script metadata, which `uv run` installs. */
const INLINE_DEPENDENCIES = /^# dependencies = \[((?:"[^"\n]{1,200}"|[\s#,]){1,500})\]/m;
const NAMES_PACKAGE = words('--package --from --with --spec');
const TAKES_VALUE =
  words(`-r -e -c -f -i -t -p -v -w -u -m -n --python --index-url --extra-index-url --index --find-links
  --target --prefix --registry --requirement --name --env --env-file --volume --mount --publish --network --gpus --user
  --platform --entrypoint --workdir --shm-size --restart --runtime --ipc --memory --cpus --device --features --version --git`);
const SPEC = /^((?:git\+)?https?:\/\/[^\s@]+|@?[a-z\d][\w./-]*)(?:\[[\w,-]*\])?((?:[@:]|[=<>~!]=|[<>])\S*)?$/i;
const EXACT = /^(?:==\d[^*,]*|[@:]v?\d+\.\d+\.\d+(?:[-+][\w.-]+)?|(?::[^@]+)?@(?:sha256:)?[\da-f]{40,64})$/;
const LOCAL_FILE = /\.(?:txt|whl|gz|tgz|py|[cm]?[jt]s|json|toml)$|[./]$/;

/** The packages that commands fetch and run. */
export function packagesIn(code: Code): Mention[] {
  const original = originalOf(code);
  const isShell = code.language === 'shell' || code.language === 'powershell';
  // Outside shell code, a command counts only if the program runs it. Most are just advice in an error message.
  if (!isShell && !MAY_CALL.test(original) && !/^!/m.test(original)) return [];
  const isRun = (offset: number): boolean => {
    const before = lineBefore(code.text, offset);
    return isShell
      ? !isMessage(before) &&
          /(?:^|[|;&(]|\$ |\b(?:sudo|then|do|exec|uv|if|-m|-c)|=\S*)\s*(?:["']|\/bin\/)?$/.test(before)
      : RUNS.test(before);
  };
  const fetched = COMMAND.matchesIn(isShell ? code : withoutQuotes(code))
    .filter(({ index }) => isRun(index))
    .flatMap(({ 1: runner, 2: installer, 3: rest = '', index }) =>
      specsIn(rest, runner ? 1 : installer ? Infinity : 0).flatMap((spec) => packageOf(spec, index)),
    );
  if (!/curl|wget/.test(original)) return fetched;
  const { text } = code;
  const piped = matchesOf(PIPED, text)
    .concat(/\((?:curl|wget) /.test(text) ? matchesOf(SUBSTITUTED, text) : [])
    .filter(({ index }) => isRun(index))
    .map(({ 1: name = '', index }): Mention => ({ kind: 'install-script', name, pinned: false, offset: index }));
  return [...fetched, ...piped];
}

/** Turns `["pip", "install"]` into words with spaces between them, once a cue shows that this is worth doing. */
function withoutQuotes(code: Code): Searched {
  let words: string | undefined;
  return {
    original: originalOf(code),
    get text() {
      words ??= code.text.replace(BETWEEN_STRINGS, (gap) => ' '.repeat(gap.length)).replace(/["']/g, ' ');
      return words;
    },
  };
}

/** A call that runs a command, or a notebook's "!". */
const CALL = String.raw`(?:subprocess\.\w+|system|popen|exec\w*|spawn\w*|run|check_(?:call|output))\(`;
const RUNS = new RegExp(String.raw`\b${CALL}[^)]*$|^!$`, 'i');
const MAY_CALL = new RegExp(String.raw`\((?<=${CALL})`, 'i');

export function inlineDependencies(text: string): Mention[] {
  const match = text.includes('# dependencies') ? INLINE_DEPENDENCIES.exec(text) : null;
  if (match === null) return [];
  return (match[1]?.match(/"[^"]+"/g) ?? []).flatMap((spec) => packageOf(spec.replace(/;.*|[" ]/g, ''), match.index));
}

const DEPENDENCY_LIST = /(?:^|\/)(?:requirements[\w-]*\.txt|package\.json)$/;
const NPM_SECTION = /"(?:d|devD|optionalD)ependencies"\s{0,40}:\s{0,40}\{[^{}]*/g;
const NPM_ENTRY = /"([^"\n]{1,214})"\s{0,40}:\s{0,40}"([^"\n]{0,500})"/g;

export function isDependencyList(path: string): boolean {
  return DEPENDENCY_LIST.test(path);
}

/** What `pip install -r` or `npm install` fetches. */
export function listedDependencies(path: string, text: string): Mention[] {
  if (path.endsWith('.txt'))
    return [...text.matchAll(/^(?:-e )?([A-Za-z\d][^\r\n;#\\]*)/gm)].flatMap(({ 1: spec = '', index }) =>
      packageOf(spec.replace(/ --.*|\s/g, ''), index),
    );
  const dependencies = matchesOf(NPM_SECTION, text).flatMap((section) =>
    [...section[0].matchAll(NPM_ENTRY)].map(({ 1: name = '', 2: detail = '', index }): Mention => {
      return { kind: 'package', name, detail, pinned: EXACT.test(`@${detail}`), offset: section.index + index };
    }),
  );
  return [...dependencies, ...installScripts(text)];
}

/** `npm install` runs these without being told to: https://docs.npmjs.com/cli/v10/using-npm/scripts#npm-install */
const RUN_BY_INSTALL = words('preinstall install postinstall prepublish preprepare prepare postprepare');

function installScripts(packageJson: string): Mention[] {
  // Parsing is slow, and without one of the names only an escape could spell one.
  if (!RUN_BY_INSTALL.some((name) => packageJson.includes(name)) && !/\\[xuU\r\n]/.test(packageJson)) return [];
  const scripts = valueAt(readYaml(packageJson, { lastKeyWins: true }).value, 'scripts');
  return RUN_BY_INSTALL.flatMap((name): Mention | [] => {
    const detail = valueAt(scripts, name);
    const offset = Math.max(0, packageJson.indexOf(`"${name}"`));
    return typeof detail === 'string' ? { kind: 'install-script', name, detail, offset } : [];
  });
}

/** The packages among a command's arguments: those after a flag such as `--from`, and up to `most` positional ones. */
function specsIn(args: string, most: number): string[] {
  const tokens = args
    .replace(/\s(?:\d?[<>]|[\],+]).*/s, '')
    .replace(/["'\\]/g, '')
    .replace(/(--[\w-]+)=/g, '$1 ')
    .split(/\s+/)
    .filter(Boolean);
  const [named, plain]: [string[], string[]] = [[], []];
  let wanted = most;
  for (let at = 0; at < tokens.length && plain.length < Math.max(most, 1); at++) {
    const token = tokens[at] as string;
    if (NAMES_PACKAGE.includes(token)) {
      named.push(...(tokens[++at] ?? '').split(/,(?=[a-z])/i));
      if (token !== '--with') wanted = 0;
    } else if (TAKES_VALUE.includes(token)) at++;
    else if (!token.startsWith('-')) plain.push(token);
  }
  return [...named, ...plain.slice(0, wanted)];
}

function packageOf(spec: string, offset: number): Mention[] {
  const [, name, version] = SPEC.exec(spec) ?? [];
  if (name === undefined || LOCAL_FILE.test(name)) return [];
  const detail = version?.replace(/^[@:]/, '');
  return [{ kind: 'package', name, ...(detail && { detail }), pinned: EXACT.test(version ?? ''), offset }];
}
