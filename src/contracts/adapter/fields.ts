import type { Code } from '../../core/finding.js';
import {
  filledText,
  type KeyPath,
  listOf,
  mapping,
  numberBetween,
  oneOf,
  orNull,
  type Problem,
  problemsIn,
  rule,
  type Shape,
  section,
  text,
  textRule,
  wholeNumberFrom,
} from '../../core/shape.js';
import { choices } from '../document.js';
import { COMMAND_NAMES } from './adapter.js';
import { hasDoubledBackslash, regexFault } from './regex.js';

interface RegexProblem extends Problem {
  code: 'adapter/invalid-regex' | 'adapter/doubtful-regex';
}

function fields(shapes: Record<string, Shape>, required: string[] = []): Shape {
  const known = new Set(Object.keys(shapes));
  return section(shapes, required, (key) => choices(key, known));
}

const regex: Shape<unknown, RegexProblem> = (value, at, report) => {
  if (typeof value !== 'string') return text(value, at, report);
  const fault = regexFault(value);
  if (fault) report({ code: 'adapter/invalid-regex', at, message: `is not a valid regular expression: ${fault}` });
  else if (hasDoubledBackslash(value))
    report({ code: 'adapter/doubtful-regex', at, message: 'has a doubled backslash' });
};

const texts = listOf(text);
const projectPath = textRule('a path inside the project, with "/"', isInsideProject);
const port = rule(
  'a port from 0 to 65535',
  (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= 65535,
);
const indicators = listOf(fields({ pattern: regex, description: text, frameworks: texts }, ['pattern']));
const services = listOf(fields({ pattern: regex, type: text, default_port: port }, ['pattern']));

export function isInsideProject(path: string): boolean {
  return path !== '' && !/^\/|^[A-Za-z]:|[\\\0]/.test(path) && !path.split('/').includes('..');
}

/** The fields that an adapter may have. docs/contracts.md lists them for authors. */
export const SECTIONS: Record<string, Shape> = {
  language: filledText,
  display_name: text,
  version: rule('text such as "1.0"', (value) => typeof value === 'string' || typeof value === 'number'),
  detection: fields({
    files: listOf(projectPath),
    content_patterns: listOf(fields({ file: projectPath, pattern: regex }, ['file', 'pattern'])),
    confidence: numberBetween(0, 1),
  }),
  commands: fields(Object.fromEntries(COMMAND_NAMES.map((name) => [name, filledText]))),
  package_manager: fields({
    detection: listOf(fields({ lockfile: projectPath, manager: filledText }, ['lockfile', 'manager'])),
    default: filledText,
    install_command: filledText,
  }),
  route_detection: fields({
    server_indicators: indicators,
    cli_indicators: indicators,
    frontend_indicators: indicators,
    patterns: listOf(fields({ type: oneOf('route', 'command'), regex, groups: texts, frameworks: texts }, ['regex'])),
  }),
  import_analysis: fields({
    list_packages: text,
    import_pattern: regex,
    source_extensions: texts,
    module_root_file: text,
  }),
  layer_conventions: fields({
    patterns: listOf(fields({ layer: wholeNumberFrom(0), paths: texts, description: text })),
  }),
  dependency_detection: fields({
    manifest_file: text,
    databases: services,
    services,
    env_var_patterns: listOf(fields({ pattern: regex }, ['pattern'])),
  }),
  linter: fields({ template_section: text, script_extension: text, run_command: text }),
  naming: fields({ file_pattern: regex, test_pattern: regex, directory_style: text }),
  // Settings for other CI systems are allowed here, and are not checked.
  ci: mapping({ github_actions: orNull(fields({ image: text, setup_steps: texts, cache_paths: texts })) }),
};

const adapter = fields(SECTIONS);

/**
 * Validates the fields of an adapter, the file that says how to recognise, build and test projects in one language.
 * `at` is the path of keys that leads to `data` in that file.
 */
export function adapterProblems(data: unknown, at: KeyPath): (Problem & { code: Code })[] {
  return problemsIn(data, adapter, at).map((problem) => ({
    code: problem.kind === 'unknown' ? 'adapter/unknown-field' : 'adapter/invalid',
    ...problem,
  }));
}
