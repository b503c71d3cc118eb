import type { Code } from '../../core/finding.js';
import { CATALOGUE } from '../../core/finding.js';

/** `mark` is empty for a file's first value of a kind, then "2", "3": two keys of a mapping must stay two. */
type Placeholder = (value: string, mark: string) => string;

const suffix = (mark: string): string => (mark === '' ? '' : `_${mark}`);
const isAddress = (value: string): boolean => /^[\d.]+$/.test(value);

// None needs quotes or escapes in JSON, YAML, a shell or a URL.
const secret: Placeholder = (_, mark) => `YOUR_SECRET${suffix(mark)}_HERE`;
const link: Placeholder = (_, mark) => `https://example.com/link${mark}`;
const task: Placeholder = (_, mark) => `PROJ-${122 + Number(mark || 1)}`;
const word: Placeholder = (value, mark) => (value === value.toLowerCase() ? `redacted${mark}` : `REDACTED${mark}`);

const PLACEHOLDERS: Partial<Record<Code, Placeholder>> = {
  'secret/private-key': (_, mark) => `YOUR_PRIVATE_KEY${suffix(mark)}_HERE`,
  'secret/webhook-url': (value, mark) =>
    value.includes('://') ? `https://example.com/webhook${mark}` : secret(value, mark),
  'identity/home-path': () => 'user',
  'identity/email': (_, mark) => `user${mark}@example.com`,
  'identity/phone': (_, mark) => `+1202555${String(99 + Number(mark || 1)).padStart(4, '0')}`,
  'identity/private-host': (value, mark) => (isAddress(value) ? `192.0.2.${mark || 1}` : `host${mark}.example.com`),
  'identity/shell-prompt': (value) => (value.includes('@') ? 'user@host' : 'user'),
  'identity/chat-id': (_, mark) => `YOUR_CHAT_ID${suffix(mark)}`,
  'identity/private-link': (value, mark) => (value.includes('://') ? link(value, mark) : `example.com/link${mark}`),
  'identity/task-reference': task,
  'identity/private-project': task,
};

function placeholderFor(code: Code): Placeholder {
  if (CATALOGUE[code].invisible) return () => '';
  return PLACEHOLDERS[code] ?? (CATALOGUE[code].leak === 'secret' ? secret : word);
}

/** For one file: the same value always gets the same placeholder. */
export function createPlaceholders(): (code: Code, value: string) => string {
  const seen = new Map<Placeholder, Map<string, number>>();
  return (code, value) => {
    const placeholder = placeholderFor(code);
    const numbers = seen.get(placeholder) ?? new Map<string, number>();
    const key = placeholder === word ? value.toLowerCase() : value;
    const number = numbers.get(key) ?? numbers.size + 1;
    seen.set(placeholder, numbers.set(key, number));
    return placeholder(value, number === 1 ? '' : String(number));
  };
}
