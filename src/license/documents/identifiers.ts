import { sha256 } from '../../core/bytes.js';
import type { Component } from '../component.js';

/** A UUID (version 8) that depends on the content alone, so that a document is reproducible. */
export function contentUuid(content: unknown): string {
  const hex = sha256(JSON.stringify(content));
  return [hex.slice(0, 8), hex.slice(8, 12), `8${hex.slice(13, 16)}`, `8${hex.slice(17, 20)}`, hex.slice(20, 32)].join(
    '-',
  );
}

/** A source can be free text or a local path, which neither format takes as an address. */
export function addressOf({ source }: Component): string | undefined {
  return source !== null && /^(?:https?|git|ssh):\/\/(?:[\w.~:/?@!$&'()*+,;=-]|%[\da-f]{2})+$/i.test(source)
    ? source
    : undefined;
}

/** The package URL of a vendored folder from GitHub or npm. */
export function packageUrl({ kind, source, sourceType, pin, ref }: Component): string | undefined {
  if (kind !== 'vendored' || source === null) return undefined;
  const [, name, version = ref] = /^npm:((?:@[\w.-]+\/)?[\w.-]+)(?:@([\w.+-]+))?$/.exec(source) ?? [];
  if (name !== undefined)
    return `pkg:npm/${name.replace('@', '%40')}${version ? `@${encodeURIComponent(version)}` : ''}`;
  const repository = /^https:\/\/github\.com\/([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(source)?.[1];
  return repository && sourceType === 'git' && pin
    ? `pkg:github/${repository.toLowerCase()}@${encodeURIComponent(pin)}`
    : undefined;
}

/** For git this is the commit, because a label proves nothing. */
export function versionOf({ kind, ref, pin, sourceType }: Component): string | undefined {
  return kind === 'vendored' ? ((sourceType === 'git' ? pin : ref) ?? undefined) : undefined;
}
