import topDomains from 'tlds' with { type: 'json' };

let known: Set<string> | undefined;

/** Whether this is a top-level domain in IANA's root zone. A name with any other ending cannot be on the internet. */
export function isTopDomain(ending: string): boolean {
  known ??= new Set(topDomains);
  return known.has(ending.toLowerCase());
}

/** Public mail providers. Unrelated people share these domains, so each address there gets its own question. */
export const MAIL_PROVIDER: RegExp =
  /^(?:gmail|googlemail|outlook|hotmail|live|yahoo|icloud|proton|protonmail|fastmail|aol|gmx|qq|foxmail|163|126|139|naver)\.|^(?:mail\.(?:ru|com|de)|web\.de|mailbox\.org)$/i;
