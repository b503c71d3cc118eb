import { isMapping } from '../../core/shape.js';
import { words } from '../../core/text.js';

/**
 * These settings only change how Hermes looks (hermes_cli/config.py). `display.personality` is not one of them, because
 * it adds to the system prompt.
 */
const COSMETIC: Readonly<Record<string, readonly string[]>> = {
  display: words(`skin compact streaming timestamps timestamp_format bell_on_complete show_cost show_reasoning
    inline_diffs final_response_markdown tui_status_indicator`),
  dashboard: ['theme'],
};

/** A config without the settings that cannot change what the agent does. */
export function withoutCosmetics(config: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(config).flatMap(([key, value]) => {
    if (!Object.hasOwn(COSMETIC, key) || !isMapping(value)) return [[key, value]];
    const kept = Object.entries(value).filter(
      ([name, child]) => !COSMETIC[key]?.includes(name) || !isShortValue(child),
    );
    return kept.length === 0 ? [] : [[key, Object.fromEntries(kept)]];
  });
  return Object.fromEntries(entries);
}

/** Only a short, plain value counts as cosmetic. A longer one could hide a sentence or a path. */
function isShortValue(value: unknown): boolean {
  return typeof value !== 'object' && /^[\w%: -]{0,24}$/.test(String(value));
}
