/** What a file is for, as its path tells. The same string is evidence in one kind of file and noise in another. */

const SOURCE_CODE = /\.(?:py|[cm]?[jt]sx?|vue|go|rs|rb|java|kt|swift|php|cs|c|cpp|h)$/i;
const SCRIPT_OR_CONFIG =
  /\.(?:(?:ba|z)?sh|ps1|bat|cmd|pl|lua|r|sql|tf|tfvars|jsonc?|ya?ml|toml|ini|cfg|conf|properties|env)$|(?:^|\/)(?:Dockerfile|Makefile|\.env\.\w+)$/i;
const SAMPLE =
  /(?:^|\/)_*(?:tests?|spec|evals?|fixtures?|testdata|mocks?|examples?|samples?)(?:_*\/|[._-][^/]*$)|-fixtures\/|[._-](?:tests?|spec|examples?|samples?)(?:\.\w+)?$/i;
/** A skill's own folder, and a page such as `test-plan.md`, are named for what they are about. */
const NAMED_FOR_TOPIC = /(?<=^|\/)(?:[^/]+\/SKILL|(?:spec|test|eval)(?:-[^/]*)?)\.md$/;
const MARKUP_OR_DATA = /\.(?:html?|svg|css|xsd|tex|[ct]sv|jsonl|ndjson|sha\d+)$/i;
const TOOL_OUTPUT =
  /(?:[.-]lock(?:\.json|\.ya?ml)?|shrinkwrap\.json|go\.sum|\.min\.(?:m?js|css)|\.(?:js|css)\.map|\.yarn\/(?:releases|plugins)\/.*)(?:\.gz)?$/i;
const FOR_READERS =
  /(?:^|\/)(?:readme|contributing|code.of.conduct|security|support|governance|funding|sponsors|privacy)(?:[._-][\w-]{2,7})?(?:\.(?:md|rst|txt))?$/i;
/** In small letters these name a skill's page on that topic. */
const TOPIC = /(?:^|\/)(?:security|support|governance|funding|privacy)[^/]*$/;
const CHANGELOG = /(?:^|\/)(?:change(?:log|s)|release.notes)[^/]*$/i;
const MANIFEST =
  /(?:^|\/)(?:marketplace|plugin|package|manifest|distribution|[\w-]+-(?:extension|metadata))\.(?:json|ya?ml)$/i;

/** A language in which a string has quotes, so that a bare word is an identifier. */
export function isSourceCode(path: string): boolean {
  return SOURCE_CODE.test(path);
}

/** A program runs or reads it, so its values are in use. */
export function isScriptOrConfig(path: string): boolean {
  return SOURCE_CODE.test(path) || SCRIPT_OR_CONFIG.test(path);
}

/** The config that a pack hands to every user. */
export function isConfigTemplate(path: string): boolean {
  return path.endsWith('ml') && /^(?:config\/)?config(?:\.template)?\.ya?ml$/.test(path);
}

/** The pages that an agent is given to act on, whereas it only looks things up in the others. */
export function isInstructions(path: string): boolean {
  return /(?:^|\/)(?:SOUL|SKILL|AGENTS|CLAUDE|USER|MEMORY|TOOLS)\.md$/i.test(path);
}

/** What an author writes for their own agent, where even a public organisation is likely their own. */
export function isOwnSettings(path: string): boolean {
  return /(?:^|\/)(?:SOUL\.md|config(?:\.template)?\.ya?ml|jobs\.json)$/.test(path);
}

/** Tests and examples, whose data is mostly made up. */
export function isSampleFile(path: string): boolean {
  return SAMPLE.test(path.replace(NAMED_FOR_TOPIC, ''));
}

/** Pages, drawings and tables, which are full of generated ids. */
export function isMarkupOrData(path: string): boolean {
  return MARKUP_OR_DATA.test(path);
}

/** Lockfiles and bundles, which a tool writes from other people's published packages. */
export function isToolOutput(path: string): boolean {
  return TOOL_OUTPUT.test(path);
}

/** The pages in which a project addresses the public. */
export function isForReaders(path: string): boolean {
  return FOR_READERS.test(path) && !TOPIC.test(path);
}

/** Unlike the other pages for readers, it also says what the agent does, and for whom. */
export function isReadme(path: string): boolean {
  return /(?:^|\/)readme[^/]*$/i.test(path);
}

export function isChangelog(path: string): boolean {
  return CHANGELOG.test(path);
}

export function isManifest(path: string): boolean {
  return MANIFEST.test(path);
}
