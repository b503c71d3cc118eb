import { baseName } from './paths.js';

/**
 * This file tells from a path what a file is for: a test, an example, a template and so on. Each role is defined once
 * here, so that all the rules agree about it.
 */

const SOURCE_CODE = /\.(?:py|[cm]?[jt]sx?|vue|go|rs|rb|java|kt|swift|php|cs|c|cpp|h)$/i;
const SCRIPT_OR_CONFIG =
  /\.(?:(?:ba|z)?sh|ps1|bat|cmd|pl|lua|r|sql|tf|tfvars|jsonc?|ya?ml|toml|ini|cfg|conf|properties|env)$|(?:^|\/)(?:Dockerfile|Makefile|\.env\.\w+)$/i;
const MARKDOWN = /\.(?:mdx?|markdown)$/i;
const TEST_FOLDER =
  /(?<=^|\/)(?<!plugins\/)(?:_{0,2}(?:tests?|evals?|fixtures?|testdata|mocks?|expected[_-]outputs?)_{0,2})\/|-fixtures\//i;
const TEST_NAME = /(?:^|\/)(?:tests?|fixtures?|testdata|mocks?)[._-][^/]*$|(?:[._-]tests?|[._]spec)(?:\.\w+)?$/i;
const EXAMPLE = /(?:^|\/)_*(?:examples?|samples?)(?:_*\/|[._-][^/]*$)|[._-](?:examples?|samples?)(?:\.\w+)?$/i;
const TEMPLATE_FOLDER = /(?:^|\/)_?(?:skill[_-])?templates?(?:[_-]skill)?\//i;
/** A script such as `template_engine.py` does not match, because it processes templates and is not one itself. */
const TEMPLATE_NAME = /(?:^|[/._-])(?:template|tmpl)(?:\.\w+)?$|(?:^|\/)template[_-][^/]*\.(?:md|txt)$/i;
const PLACEHOLDER_COPY = /[._-](?:example|sample|template|tmpl|dist)(?:\.|$)|^(?:example|sample|template)\.env$/;
const SKILL_IN_ITS_FOLDER = /(?<=^|\/)[^/]+\/SKILL\.md$/;
const TOOL_OUTPUT =
  /(?:[.-]lock(?:\.json|\.ya?ml)?|shrinkwrap\.json|go\.sum|\.min\.(?:m?js|css)|\.(?:js|css)\.map|\.yarn\/(?:releases|plugins)\/.*)(?:\.gz)?$/i;
const FOR_READERS =
  /(?:^|\/)(?:readme|contributing|code.of.conduct|security|support|governance|funding|sponsors|privacy)(?:[._-][\w-]{2,7})?(?:\.(?:md|rst|txt))?$/i;
/** In lower case, a name such as `security.md` is a skill's page on that topic, and not the project's policy. */
const TOPIC = /(?:^|\/)(?:security|support|governance|funding|privacy)[^/]*$/;
const MANIFEST =
  /(?:^|\/)(?:marketplace|plugin|package|manifest|distribution|[\w-]+-(?:extension|metadata))\.(?:json|ya?ml)$/i;

/** Code in a language whose strings need quotes, so that an unquoted word is an identifier and not a value. */
export function isSourceCode(path: string): boolean {
  return SOURCE_CODE.test(path);
}

/** A file that a program runs or reads, so that the values in it are really used. */
export function isScriptOrConfig(path: string): boolean {
  return SOURCE_CODE.test(path) || SCRIPT_OR_CONFIG.test(path);
}

/** The config that a pack hands to every user. */
export function isConfigTemplate(path: string): boolean {
  return path.endsWith('ml') && /^(?:config\/)?config(?:\.template)?\.ya?ml$/.test(path);
}

/** The pages that an agent follows as instructions. It reads the other pages only for reference. */
export function isInstructions(path: string): boolean {
  return /(?:^|\/)(?:SOUL|SKILL|AGENTS|CLAUDE|USER|MEMORY|TOOLS)\.md$/i.test(path);
}

export function isMarkdown(path: string): boolean {
  return MARKDOWN.test(path);
}

/** Drops the skill's own folder from the path of a SKILL.md, so that a skill named "test" is not taken for a test. */
function withoutSkillName(path: string): string {
  return path.replace(SKILL_IN_ITS_FOLDER, '');
}

/** Whether the file is in a folder of tests or test data. */
export function isInTests(path: string): boolean {
  return TEST_FOLDER.test(withoutSkillName(path));
}

/** Whether the folder or the name marks a test. A page such as `test-plan.md` is about tests, and is not one. */
function isTest(path: string): boolean {
  return isInTests(path) || (TEST_NAME.test(path) && !isMarkdown(path));
}

export function isExample(path: string): boolean {
  return EXAMPLE.test(withoutSkillName(path));
}

/** The data in tests and examples is mostly made up. */
export function isTestOrExample(path: string): boolean {
  return isTest(path) || isExample(path);
}

export function isInTemplates(path: string): boolean {
  return TEMPLATE_FOLDER.test(path);
}

export function hasTemplateName(path: string): boolean {
  return TEMPLATE_NAME.test(path);
}

/** A file from which other files are generated. */
export function isTemplate(path: string): boolean {
  return isInTemplates(path) || hasTemplateName(path);
}

/**
 * A file that ships in place of the real one, such as `.env.example`. Not every example counts: `sample.p12` holds a
 * real key.
 */
export function isPlaceholderCopy(path: string): boolean {
  return PLACEHOLDER_COPY.test(baseName(path));
}

/** A file that a skill copies into its output, and does not run or read. */
export function isAsset(path: string): boolean {
  return /(?:^|\/)assets\//.test(path);
}

/** Pages to look things up in, which are often copied from a vendor's documentation. */
export function isManual(path: string): boolean {
  return /(?:^|\/)(?:references?|docs?|guides?|tutorials?)(?:\/|\.md$)/i.test(withoutSkillName(path));
}

/** Lockfiles and bundles, which a tool writes from other people's published packages. */
export function isToolOutput(path: string): boolean {
  return TOOL_OUTPUT.test(path);
}

/** The pages in which a project addresses the public, such as README.md and CONTRIBUTING.md. */
export function isForReaders(path: string): boolean {
  return FOR_READERS.test(path) && !TOPIC.test(path);
}

/** Unlike the other public pages, a README also says what the agent does and for whom. */
export function isReadme(path: string): boolean {
  return /(?:^|\/)readme[^/]*$/i.test(path);
}

/** A file that describes a package or plugin, such as package.json. This is wider than an archive's manifest. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(path);
}
