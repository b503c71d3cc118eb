import { words } from '../core/text.js';

// The names of the skills in skills/ of Hermes Agent 0.18.2 (Nous Research, MIT), which it adds to every profile.
const NAMES = `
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

export const BUNDLED_SKILLS: ReadonlySet<string> = new Set(words(NAMES));

/** The folders of those whose name is not their folder's. */
export const BUNDLED_FOLDERS: ReadonlySet<string> = new Set([
  'audiocraft',
  'lm-evaluation-harness',
  'segment-anything',
  'vllm',
]);
