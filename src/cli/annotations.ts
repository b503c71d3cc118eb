import { isAbsolute, posix, relative, sep } from 'node:path';
import { kindOf } from '../host/files.js';
import type { Outcome } from '../model/outcome.js';
import { renderAnnotations } from '../output/github.js';
import { type Placer, renderSarif } from '../output/sarif.js';
import { findPack } from '../source/locate.js';

/** Code hosts want paths from the checkout's root, where findings give them from the pack's. */
function placer(argument: string | undefined): Placer {
  const bases = new Map<string | undefined, string>();
  return ({ within = argument, path }) => {
    const base = bases.get(within) ?? baseOf(within);
    bases.set(within, base);
    return base === '' ? path : posix.join(base, path);
  };
}

function baseOf(argument = '.'): string {
  const location = findPack(argument);
  if (location?.sample || (location === undefined && kindOf(argument) === 'missing')) return '';
  const base = relative('.', location?.root ?? argument);
  return base.startsWith('..') || isAbsolute(base) ? '' : base.replaceAll(sep, '/');
}

export function renderForCodeHost(format: string, outcome: Outcome, argument: string | undefined): string {
  return (format === 'sarif' ? renderSarif : renderAnnotations)(outcome, placer(argument));
}
