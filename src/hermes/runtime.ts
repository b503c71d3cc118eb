import { words } from '../core/text.js';

/** The release whose behaviour these checks were compared with. */
export const HERMES = 'Hermes 0.18.2';

/** Hermes counts code points, where JavaScript counts UTF-16 units. */
export function characterCount(text: string): number {
  return text.replace(/[\ud800-\udbff]/g, '').length;
}

export function firstCharacters(text: string, count: number): string {
  const start = text.slice(0, count);
  return characterCount(start) === start.length ? start : [...text.slice(0, 2 * count)].slice(0, count).join('');
}

export function hasByteOrderMark(bytes: Uint8Array): boolean {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
}

let letterOrDigit: RegExp | undefined;

/** In any script. As a literal, this pattern would cost a millisecond at every start. */
export function isLetterOrDigit(character: string): boolean {
  // biome-ignore lint/complexity/useRegexLiterals: see above
  letterOrDigit ??= new RegExp('[\\p{L}\\p{N}]', 'u');
  return letterOrDigit.test(character);
}

/** Hermes takes a lone value as a list of one in many places. */
export function listOf(value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

// The names of the skills in skills/ of Hermes Agent 0.18.2 (Nous Research, MIT), which it adds to every profile.
const BUNDLED_NAMES = `
airtable apple-notes apple-reminders architecture-diagram arxiv ascii-art ascii-video audiocraft-audio-generation
baoyu-infographic blogwatcher claude-code claude-design codebase-inspection codex comfyui computer-use design-md dogfood
evaluating-llms-harness excalidraw findmy gif-search github-auth github-code-review github-issues github-pr-workflow
github-repo-management google-workspace heartmula hermes-agent hermes-agent-skill-authoring himalaya huggingface-hub
humanizer imessage jupyter-live-kernel llama-cpp llm-wiki manim-video maps nano-pdf node-inspect-debugger notion
obsidian ocr-and-documents opencode openhue p5js petdex plan polymarket popular-web-designs powerpoint pretext
python-debugpy requesting-code-review research-paper-writing segment-anything-model serving-llms-vllm simplify-code
sketch songsee songwriting-and-ai-music spike systematic-debugging teams-meeting-pipeline test-driven-development
touchdesigner-mcp weights-and-biases xurl youtube-content yuanbao
`;

export const BUNDLED_SKILLS: ReadonlySet<string> = new Set(words(BUNDLED_NAMES));

/** The folders of those whose name is not their folder's. */
export const BUNDLED_FOLDERS: ReadonlySet<string> = new Set([
  'audiocraft',
  'lm-evaluation-harness',
  'segment-anything',
  'vllm',
]);
