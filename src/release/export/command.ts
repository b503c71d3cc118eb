import type { Command, CommonFlags } from '../../core/command.js';
import { flag, reply } from '../../core/command.js';
import { byteSize, plural } from '../../core/text.js';
import { columns, firstLines, type View } from '../../core/view.js';
import { VERIFY_FLAGS } from '../verify/command.js';
import type { ExportOptions, ExportResult } from './export.js';
import { EXPORT_FORMS, exportArchive } from './export.js';

export const commands: Command[] = [
  {
    usage: 'export <archive>',
    description: 'verify an archive, then write it as skill zips, as a site, or as an OASF record',
    examples: [
      'export dist/sitebase-1.0.0.tgz --as skills',
      'export dist/sitebase-1.0.0.tgz --as well-known --out site',
    ],
    flags: [
      ...VERIFY_FLAGS,
      flag('--as <form>', "what to write: a zip for each skill, a site's .well-known/ folder, or an OASF record", {
        choices: EXPORT_FORMS,
        required: true,
      }),
      flag(
        '--out <path>',
        'the folder for the zips or the site (default: under dist/), or the file for the record (default: stdout)',
      ),
      flag('--skill <name>', 'export only this skill', { repeatable: true }),
    ],
    takesReleases: true,
    async run(flags: CommonFlags & ExportOptions, archive: string) {
      const printsRecord = flags.out === undefined && flags.format === 'text';
      return reply(
        await exportArchive(archive, flags),
        (result) => exportView(result, flags),
        ({ record }) => (record && printsRecord ? `${JSON.stringify(record, null, 2)}\n` : undefined),
      );
    },
  },
];

const SITE_INDEX = /\.well-known.[\w-]+.index\.json$/;

function exportView({ ok, exported, restsOn }: ExportResult, { as, verbose }: CommonFlags & ExportOptions): View {
  if (!ok && exported.length === 0) return { verdict: 'Not exported; nothing was written' };
  const listed = as === 'well-known' && !verbose ? exported.filter(({ path }) => SITE_INDEX.test(path)) : exported;
  const rows = listed.map(({ path, bytes, licenses = [] }) => [
    path,
    byteSize(bytes),
    licenses.length > 0 ? `with ${licenses.join(', ')}` : '',
  ]);
  const what = {
    skills: plural(exported.length, 'skill'),
    'well-known': plural(exported.length, 'file'),
    oasf: 'the OASF record',
  }[as];
  return {
    body: firstLines(columns(rows), verbose),
    verdict: ok ? `Exported ${what}` : `Exported only ${what}; the skills with errors above were refused`,
    details: [`checked against ${restsOn}`],
    next:
      as === 'well-known'
        ? 'serve the folder as the root of a site; then try `hermes skills search URL --source well-known` or `npx skills add URL`'
        : undefined,
  };
}
