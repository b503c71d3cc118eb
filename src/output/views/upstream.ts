import { plural } from '../../model/text.js';
import type { UpstreamProof } from '../../operations/verify/upstream.js';

/** One folder's rows in the summary of `verify --upstream`. */
export function upstreamRows({ path, source, pin, label, files, status, wrongLabel }: UpstreamProof): string[][] {
  const outcome = {
    identical: `${plural(files, 'file')}, identical to upstream's`,
    failed: 'not proven',
    'not compared': 'not compared',
  }[status];
  return [
    ['upstream', `${path}: ${outcome}`],
    ...(source === null ? [] : [['', pin === null ? source : `${source} at ${pin}`]]),
    ...(wrongLabel ? [['', `WRONG LABEL: that commit is not ${label}`]] : []),
  ];
}
