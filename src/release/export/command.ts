import type { Command, CommonFlags } from '../../core/command.js';
import { flag, reply } from '../../core/command.js';
import { byteSize, plural } from '../../core/text.js';
import { columns, type View } from '../../core/view.js';
import { VERIFY_FLAGS } from '../verify/command.js';
import type { ExportOptions, ExportResult } from './export.js';
import { exportArchive } from './export.js';

export const commands: Command[] = [
  {
    usage: 'export <archive>',
    description: 'verify an archive, then write it in another form',
    examples: ['export dist/sitebase-1.0.0.tgz --as skills'],
    flags: [
      ...VERIFY_FLAGS,
      flag('--as <form>', 'one zip for each skill, or the OASF record', {
        choices: ['skills', 'oasf'],
        required: true,
      }),
      flag(
        '--out <path>',
        "the zips' folder (default: dist/<name>-<version>-skills), or the record's file (default: stdout)",
      ),
    ],
    async run(flags: CommonFlags & ExportOptions, archive: string) {
      const printsRecord = flags.out === undefined && flags.format === 'text';
      return reply(await exportArchive(archive, flags), exportView, ({ record }) =>
        record && printsRecord ? `${JSON.stringify(record, null, 2)}\n` : undefined,
      );
    },
  },
];

function exportView({ ok, exported, record, restsOn }: ExportResult): View {
  if (!ok) return { verdict: 'Not exported; nothing was written' };
  return {
    body: columns(
      exported.map(({ path, bytes, licenses = [] }) => [
        path,
        byteSize(bytes),
        licenses.length > 0 ? `with ${licenses.join(', ')}` : '',
      ]),
    ),
    verdict: `Exported ${record ? 'the OASF record' : plural(exported.length, 'skill')}`,
    details: [restsOn],
  };
}
