import { defineCodes } from './define.js';

const FETCH_AGAIN = 'Download it again, or ask its author for a new copy.';
const DO_NOT_EXTRACT = 'Do not extract this archive. Ask its author for one made by `pack build`.';
const RENAME = 'Rename the file or folder, and build again.';

export const codes = defineCodes('archive', {
  'archive/not-an-archive': {
    severity: 'error',
    summary: 'this is not a .tgz, .tar or .zip archive',
    hint: 'Give the .tgz file that `pack build` or `hermes profile export` wrote.',
    reading: true,
  },
  'archive/truncated': {
    severity: 'error',
    summary: 'the archive is incomplete: it ends too early',
    hint: FETCH_AGAIN,
    reading: true,
  },
  'archive/corrupt': { severity: 'error', summary: 'the compressed data is damaged', hint: FETCH_AGAIN, reading: true },
  'archive/empty': { severity: 'error', summary: 'the archive holds no files', hint: FETCH_AGAIN, reading: true },
  'archive/bad-header': {
    severity: 'error',
    summary: 'a header in the archive is malformed',
    hint: FETCH_AGAIN,
    reading: true,
  },
  'archive/limit': {
    severity: 'error',
    summary: 'the archive exceeds a limit on size or on the number of files',
    hint: 'Leave some files out, or split the pack.',
    reading: true,
  },
  'archive/data-after-gzip': {
    severity: 'error',
    summary: 'data follows the gzip stream, which some tools read and others ignore',
    hint: DO_NOT_EXTRACT,
    reading: true,
  },
  'archive/data-after-end': {
    severity: 'error',
    summary: "data follows the archive's end marker, which some tools read and others ignore",
    hint: DO_NOT_EXTRACT,
    reading: true,
  },
  'archive/hidden-data': {
    severity: 'error',
    summary: 'the archive carries bytes that no extractor shows',
    hint: DO_NOT_EXTRACT,
    reading: true,
  },
  'archive/conflicting-headers': {
    severity: 'error',
    summary: "the archive's headers contradict each other, so tools would extract different files",
    hint: DO_NOT_EXTRACT,
    reading: true,
  },
  'archive/unsupported-entry': {
    severity: 'error',
    summary: 'an entry uses a feature that tools read differently',
    hint: 'Make the archive again from plain files and folders, without encryption and without the sparse, incremental or multi-volume options.',
    reading: true,
  },
  'archive/link': {
    severity: 'error',
    summary: 'the entry is a link, which could point outside the pack and which Hermes refuses to import',
    hint: 'Replace the link with a copy of the file.',
    reading: true,
  },
  'archive/device': {
    severity: 'error',
    summary: 'the entry is a device or a pipe',
    hint: DO_NOT_EXTRACT,
    reading: true,
  },
  'archive/setuid': {
    severity: 'error',
    summary: 'the entry has a setuid, setgid or sticky bit',
    hint: DO_NOT_EXTRACT,
    reading: true,
  },
  'archive/odd-mode': {
    severity: 'warning',
    summary: 'anyone may write to this file, or its owner may not read it',
    hint: 'Extract it with `pack unpack`, which gives every file mode 644 or 755. `hermes profile import` would keep this mode.',
    reading: true,
  },
  'archive/absolute-path': {
    severity: 'error',
    summary: 'an absolute path would be written outside the target folder',
    hint: DO_NOT_EXTRACT,
    reading: true,
  },
  'archive/parent-path': {
    severity: 'error',
    summary: 'a path with ".." could be written outside the target folder',
    hint: DO_NOT_EXTRACT,
    reading: true,
  },
  'archive/backslash': {
    severity: 'error',
    summary: 'the name holds a backslash, which Hermes and Windows read as a folder separator',
    hint: RENAME,
    reading: true,
  },
  'archive/control-character': {
    severity: 'error',
    summary: 'the name holds a control character, so it cannot be displayed safely',
    hint: RENAME,
    reading: true,
  },
  'archive/name-encoding': { severity: 'error', summary: 'the name is not UTF-8', hint: RENAME, reading: true },
  'archive/unmarked-names': {
    severity: 'warning',
    summary: 'the zip does not mark its names as UTF-8, so Python and Windows garble those that are not ASCII',
    hint: 'Use ASCII names, or make the zip with `pack export` or `python -m zipfile -c`.',
    reading: true,
  },
  'archive/long-name': {
    severity: 'error',
    summary: 'the name is too long for common file systems',
    hint: RENAME,
    reading: true,
  },
  'archive/windows-name': {
    severity: 'warning',
    summary: 'Windows does not allow a file with this name',
    hint: RENAME,
    reading: true,
  },
  'archive/duplicate': {
    severity: 'error',
    summary: 'the path appears more than once, and tools differ on which copy they keep',
    hint: DO_NOT_EXTRACT,
    reading: true,
  },
  'archive/case-twin': {
    severity: 'error',
    summary: 'two names differ so little, as in letter case, that macOS or Windows treats them as the same file',
    hint: 'Rename one of them, and build again.',
    reading: true,
  },
  'archive/unicode-twin': {
    severity: 'error',
    summary: 'two names are the same text in different Unicode forms, so macOS treats them as the same file',
    hint: 'Rename one of them, and build again.',
    reading: true,
  },
  'archive/unicode-form': {
    severity: 'warning',
    summary:
      'the name is in a different Unicode form than in the manifest, which happens when an archive is repacked on macOS',
    hint: '`pack install` and `pack unpack` restore the name that the manifest lists. Other tools do not, so prefer the original archive.',
  },
  'archive/file-over-folder': {
    severity: 'error',
    summary: 'the same name is used for both a file and a folder',
    hint: 'Rename one of them, and build again.',
    reading: true,
  },
  'archive/no-top-folder': {
    severity: 'error',
    summary: 'the files are not inside one top folder, which Hermes needs to name the profile',
    hint: 'Run tar in the parent folder, and name the folder to archive: `tar czf demo.tgz demo`.',
    reading: true,
  },
  'archive/second-top-folder': {
    severity: 'error',
    summary: 'there is more than one top folder, so Hermes refuses the archive',
    hint: 'Make one archive for each folder.',
    reading: true,
  },
  'archive/outside-top-folder': {
    severity: 'error',
    summary: 'the file is outside the top folder, so Hermes would ignore it while tar would extract it',
    hint: 'Move it into the top folder, or leave it out.',
    reading: true,
  },
  'archive/apple-double': {
    severity: 'error',
    summary: 'macOS added this AppleDouble file, which holds the attributes of the file with the same name after "._"',
    hint: 'Use `pack build`, or set COPYFILE_DISABLE=1 when running tar.',
    reading: true,
  },
  'archive/finder-data': {
    severity: 'note',
    summary: 'the macOS Finder added file attributes to the zip; they are scanned for leaks, but not treated as files',
    hint: 'To leave them out, make the zip with `zip -r`.',
    reading: true,
  },
  'archive/extended-attributes': {
    severity: 'warning',
    summary: 'entries carry extended attributes, flags or access lists, which some extractors apply',
    hint: '`pack unpack` applies none of them. To leave them out, run tar with --no-xattrs --no-acls.',
    reading: true,
  },
  'archive/owner-names': {
    severity: 'note',
    summary: 'the tar headers name the account that made the archive',
    hint: 'Use `pack build`, or run tar with --numeric-owner.',
    reading: true,
  },
  'archive/credential-store': {
    severity: 'error',
    summary: 'the archive holds a file in which credentials are stored',
    hint: 'Do not share this archive. If it has already been shared, replace the credentials.',
    reading: true,
  },
  'archive/private-list': {
    severity: 'error',
    summary: "the archive holds its author's list of private terms",
    hint: 'Do not share this archive. Make it with `pack build`, which leaves the list out.',
    reading: true,
  },
  'archive/runtime-state': {
    severity: 'warning',
    summary: "the archive holds a profile's own state, such as memories, sessions or logs",
    hint: 'Run `pack init <name> --from <archive>` to make a copy without these files.',
    reading: true,
  },
  'archive/junk': {
    severity: 'warning',
    summary:
      'the archive holds a file that is not meant to ship, such as a cache, the state of a tool or an input of the build',
    hint: 'Make the archive with `pack build`, which leaves such files out.',
    reading: true,
  },
});
