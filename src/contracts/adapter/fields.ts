import { choices } from '../document.js';
import {
  filledText,
  listOf,
  mapping,
  numberBetween,
  oneOf,
  orNull,
  type Problem,
  rule,
  type Shape,
  text,
  textRule,
  wholeNumberFrom,
} from '../shape.js';
import { COMMAND_NAMES } from './adapter.js';
import { hasDoubledBackslash, regexFault } from './regex.js';

export interface AdapterProblem extends Problem {
  /** Absent for a plain fault of form. */
  code?: 'adapter/unknown-field' | 'adapter/invalid-regex' | 'adapter/doubtful-regex';
}

type AdapterShape = (...args: Parameters<Shape>) => AdapterProblem[];

/** A field that is not required may be null. Names that start with `x-` are the author's own. */
function section(fields: Record<string, Shape>, required: string[] = []): Shape {
  const shapes = Object.entries(fields).map(([key, shape]) => [key, required.includes(key) ? shape : orNull(shape)]);
  const known = new Set(Object.keys(fields));
  const unknown: AdapterShape = (_, at) => {
    const key = String(at.at(-1));
    return key.startsWith('x-')
      ? []
      : [{ code: 'adapter/unknown-field', at, message: `is not a field${choices(key, known)}` }];
  };
  return mapping(Object.fromEntries(shapes), required, unknown);
}

const regex: AdapterShape = (value, at) => {
  if (typeof value !== 'string') return text(value, at);
  const fault = regexFault(value);
  if (fault) return [{ code: 'adapter/invalid-regex', at, message: `is not a valid regular expression: ${fault}` }];
  return hasDoubledBackslash(value) ? [{ code: 'adapter/doubtful-regex', at, message: 'has a doubled backslash' }] : [];
};

const texts = listOf(text);
const projectPath = textRule('a path inside the project, with "/"', isInsideProject);
const port = rule(
  'a port from 0 to 65535',
  (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= 65535,
);
const indicators = listOf(section({ pattern: regex, description: text, frameworks: texts }, ['pattern']));
const services = listOf(section({ pattern: regex, type: text, default_port: port }, ['pattern']));

export function isInsideProject(path: string): boolean {
  return path !== '' && !/^\/|^[A-Za-z]:|[\\\0]/.test(path) && !path.split('/').includes('..');
}

export const SECTIONS: Record<string, Shape> = {
  language: filledText,
  display_name: text,
  version: rule('text such as "1.0"', (value) => typeof value === 'string' || typeof value === 'number'),
  detection: section({
    files: listOf(projectPath),
    content_patterns: listOf(section({ file: projectPath, pattern: regex }, ['file', 'pattern'])),
    confidence: numberBetween(0, 1),
  }),
  commands: section(Object.fromEntries(COMMAND_NAMES.map((name) => [name, filledText]))),
  package_manager: section({
    detection: listOf(section({ lockfile: projectPath, manager: filledText }, ['lockfile', 'manager'])),
    default: filledText,
    install_command: filledText,
  }),
  route_detection: section({
    server_indicators: indicators,
    cli_indicators: indicators,
    frontend_indicators: indicators,
    patterns: listOf(section({ type: oneOf('route', 'command'), regex, groups: texts, frameworks: texts }, ['regex'])),
  }),
  import_analysis: section({
    list_packages: text,
    import_pattern: regex,
    source_extensions: texts,
    module_root_file: text,
  }),
  layer_conventions: section({
    patterns: listOf(section({ layer: wholeNumberFrom(0), paths: texts, description: text })),
  }),
  dependency_detection: section({
    manifest_file: text,
    databases: services,
    services,
    env_var_patterns: listOf(section({ pattern: regex }, ['pattern'])),
  }),
  linter: section({ template_section: text, script_extension: text, run_command: text }),
  naming: section({ file_pattern: regex, test_pattern: regex, directory_style: text }),
  // Other CI systems may stand beside this one.
  ci: mapping({ github_actions: orNull(section({ image: text, setup_steps: texts, cache_paths: texts })) }),
};

export const adapterProblems: AdapterShape = section(SECTIONS);
