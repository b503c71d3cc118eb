import { byteSize, plural, shellWord } from '../../model/text.js';
import type { VerifyAllResult } from '../../operations/verify/all.js';
import type { VerifyResult } from '../../operations/verify/result.js';
import { columns, type View } from '../view.js';
import { upstreamRows } from './upstream.js';

const REFUSE = 'do not install or publish it; send these findings to its author';

export function verifyView(result: VerifyResult, verbose = false): View {
  const { ok, archive, name, version, notDecoded } = result;
  const undecoded = `${plural(notDecoded.length, 'file')}, searched for strings only`;
  const rows = [
    ['archive', `${archive.path}  ${plural(archive.files, 'file')}, ${byteSize(archive.bytes)}`],
    ['sha256', archive.sha256],
    ...(notDecoded.length > 0 ? [['not decoded', verbose ? undecoded : `${undecoded} (--verbose lists them)`]] : []),
    ...(verbose ? notDecoded.map((path) => ['', path]) : []),
    ...(result.upstream ?? []).flatMap(upstreamRows),
    ...(ok ? trustRows(result.takenOnTrust) : []),
    ...(ok ? [['rests on', result.restsOn]] : []),
  ];
  return {
    verdict: `${ok ? 'Verified' : 'Not verified:'} ${name === null ? archive.path : `${name} ${version}`}`,
    details: columns(rows),
    next: ok ? `pack unpack ${shellWord(archive.path)} --to <folder>` : REFUSE,
  };
}

function trustRows(folders: readonly string[]): string[][] {
  if (folders.length === 0) return [];
  const claim = 'said to be unmodified third-party content, so not scrubbed for identities (--upstream compares)';
  return [['on trust', `${plural(folders.length, 'folder')} ${claim}`], ...folders.map((folder) => ['', `${folder}/`])];
}

export function verifyAllView({ ok, archives }: VerifyAllResult): View {
  return {
    verdict: `Verified ${archives.filter((result) => result.ok).length} of ${plural(archives.length, 'archive')}`,
    details: columns(
      archives.map((result) => [result.ok ? 'ok' : 'failed', result.archive.path, result.ok ? result.restsOn : '']),
    ),
    next: ok ? undefined : 'do not install or publish those that failed',
  };
}
