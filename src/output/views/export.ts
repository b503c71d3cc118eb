import { byteSize, plural } from '../../model/text.js';
import type { ExportResult } from '../../operations/export/export.js';
import { columns, type View } from '../view.js';

export function exportView({ ok, exported, record, restsOn }: ExportResult): View {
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
