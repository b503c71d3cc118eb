import type { Component } from '../component.js';

export function licenseLabel({ license, basis, resembles, declared }: Component): string {
  if (basis === 'notice') return `${license} (notice, not full text)`;
  if (basis === 'declaration') return `${license} (declared, no text)`;
  if (basis === 'altered text') return resembles ? `altered ${resembles}` : 'altered text';
  if (basis === 'unknown text') return declared ? `unlisted terms (declared ${declared})` : 'unlisted terms';
  return license ?? 'none';
}

export function holderLabel({ copyright }: Component): string {
  return copyright?.replace(/(?<=^|; )(?:copyright:? |\(c\) ?|© ?)+/gi, '') ?? '';
}

export function stateLabel({ modified }: Component): string {
  if (modified === null) return '';
  return modified ? 'modified' : 'unmodified';
}

export function pinLabel({ pin, ref }: Component): string {
  return [pin, ref !== null && ref !== pin && `(labelled ${ref})`].filter(Boolean).join(' ');
}

/** What the licence file holds beyond, or lacks of, the listed text. */
export function differences({ added, removed }: Component): [string, string][] {
  return [
    ...added.map((words): [string, string] => ['added', words]),
    ...removed.map((words): [string, string] => ['removed', words]),
  ];
}
