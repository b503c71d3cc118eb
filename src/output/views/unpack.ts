import { plural } from '../../model/text.js';
import type { UnpackResult } from '../../operations/unpack.js';
import type { View } from '../view.js';

export function unpackView({ unpacked, name, version, restsOn }: UnpackResult): View {
  if (unpacked === null) return { verdict: 'Not unpacked; nothing was written' };
  const { path, replaced, written, removed, kept, next } = unpacked;
  const pack = name === null ? 'the archive' : `${name} ${version}`;
  const counts = `${plural(written, 'file')} written${removed.length > 0 ? `, ${removed.length} removed` : ''}`;
  const caution = `Hermes's update replaces the profile's skills folder whole. Copy any skill that you added there to ${path}/skills first.`;
  return {
    body: [...removed.map((file) => `removed    ${file}`), ...kept.map((file) => `kept yours ${file}`)],
    verdict: replaced === null ? `Unpacked ${pack} into ${path}` : `Replaced ${replaced} with ${pack} in ${path}`,
    details: [counts, restsOn, ...(replaced === null ? [] : [caution])],
    next,
  };
}
