import type { Command, CommonFlags } from '../../core/command.js';
import { flag, reply } from '../../core/command.js';
import { plural } from '../../core/text.js';
import type { View } from '../../core/view.js';
import { VERIFY_FLAGS } from '../verify/command.js';
import type { UnpackOptions, UnpackResult } from './unpack.js';
import { unpack } from './unpack.js';

export const commands: Command[] = [
  {
    usage: 'unpack <archive>',
    description: 'verify an archive, then extract it',
    examples: ['unpack dist/sitebase-1.0.0.tgz --to sitebase'],
    flags: [
      ...VERIFY_FLAGS,
      flag('--to <dir>', 'the folder to extract the files into', { required: true }),
      flag('--replace', 'upgrade an earlier unpack, keeping what you changed or added'),
    ],
    takesReleases: true,
    run: async (flags: CommonFlags & UnpackOptions, archive: string) => reply(await unpack(archive, flags), unpackView),
  },
];

function unpackView({ unpacked, name, version, restsOn }: UnpackResult): View {
  if (unpacked === null) return { verdict: 'Not unpacked; nothing was written' };
  const { path, replaced, written, removed, kept, next } = unpacked;
  const pack = name === null ? 'the archive' : `${name} ${version}`;
  const counts = `${plural(written, 'file')} written${removed.length > 0 ? `, ${removed.length} removed` : ''}`;
  return {
    body: [...removed.map((file) => `removed    ${file}`), ...kept.map((file) => `kept yours ${file}`)],
    verdict: replaced === null ? `Unpacked ${pack} into ${path}` : `Replaced ${replaced} with ${pack} in ${path}`,
    details: [counts, `checked against ${restsOn}`],
    next: `to install it into Hermes, run \`${next}\``,
  };
}
