import type { Entries } from './entry.js';

const FETCH_AGAIN = 'Download it again, or ask its author for a new copy.';
const DO_NOT_EXTRACT = 'Do not extract this archive. Ask its author for one made by `pack build`.';
const RENAME = 'Rename it, and build again.';

export const archiveEntries = {
  'archive/not-an-archive': {
    severity: 'error',
    summary: 'this is not a gzipped tar archive',
    hint: 'Give the .tgz file that `pack build` or `hermes profile export` wrote.',
  },
  'archive/truncated': { severity: 'error', summary: 'the archive ends too early', hint: FETCH_AGAIN },
  'archive/corrupt': { severity: 'error', summary: 'the compressed data is damaged', hint: FETCH_AGAIN },
  'archive/empty': { severity: 'error', summary: 'the archive holds no files', hint: FETCH_AGAIN },
  'archive/bad-header': { severity: 'error', summary: 'a tar header is malformed', hint: FETCH_AGAIN },
  'archive/limit': {
    severity: 'error',
    summary: 'the archive is past a limit',
    hint: 'Leave large or numerous files out, or split the pack; docs/archive.md lists the limits.',
  },
  'archive/data-after-gzip': {
    severity: 'error',
    summary: 'data follows the gzip stream, which some tools read and others ignore',
    hint: DO_NOT_EXTRACT,
  },
  'archive/data-after-end': {
    severity: 'error',
    summary: "data follows tar's end marker, which some tools read and others ignore",
    hint: DO_NOT_EXTRACT,
  },
  'archive/hidden-data': {
    severity: 'error',
    summary: 'the archive carries bytes that no extractor shows',
    hint: DO_NOT_EXTRACT,
  },
  'archive/conflicting-headers': {
    severity: 'error',
    summary: 'extension headers conflict, so tools would disagree about an entry',
    hint: DO_NOT_EXTRACT,
  },
  'archive/unsupported-entry': {
    severity: 'error',
    summary: 'an entry uses a tar feature that tools read differently',
    hint: 'Archive plain files and folders, without sparse, incremental or multi-volume options.',
  },
  'archive/link': {
    severity: 'error',
    summary: 'a link can point outside the pack, and Hermes refuses to import one',
    hint: 'Put a copy of the file in its place.',
  },
  'archive/device': { severity: 'error', summary: 'the entry is a device or a pipe', hint: DO_NOT_EXTRACT },
  'archive/setuid': {
    severity: 'error',
    summary: 'the entry has a setuid, setgid or sticky bit',
    hint: DO_NOT_EXTRACT,
  },
  'archive/odd-mode': {
    severity: 'warning',
    summary: 'anyone may write to this file, or its owner may not read it',
    hint: '`pack unpack` gives every file mode 644 or 755; `hermes profile import` keeps the mode as it is.',
  },
  'archive/absolute-path': {
    severity: 'error',
    summary: 'an absolute path would be written outside the target folder',
    hint: DO_NOT_EXTRACT,
  },
  'archive/parent-path': {
    severity: 'error',
    summary: 'a path with ".." could be written outside the target folder',
    hint: DO_NOT_EXTRACT,
  },
  'archive/backslash': {
    severity: 'error',
    summary: 'the name holds a backslash, which Hermes and Windows read as a folder separator',
    hint: RENAME,
  },
  'archive/control-character': {
    severity: 'error',
    summary: 'the name holds a control character, so it cannot be shown as it is',
    hint: RENAME,
  },
  'archive/name-encoding': { severity: 'error', summary: 'the name is not UTF-8', hint: RENAME },
  'archive/long-name': { severity: 'error', summary: 'the name is too long for common file systems', hint: RENAME },
  'archive/windows-name': { severity: 'warning', summary: 'Windows cannot hold a file of this name', hint: RENAME },
  'archive/duplicate': {
    severity: 'error',
    summary: 'the path appears more than once, and tools differ on which copy they keep',
    hint: DO_NOT_EXTRACT,
  },
  'archive/case-twin': {
    severity: 'error',
    summary: 'two names are one file on macOS or Windows',
    hint: 'Rename one of them, and build again.',
  },
  'archive/unicode-twin': {
    severity: 'error',
    summary: 'two names are one text in different Unicode forms',
    hint: 'Rename one of them, and build again.',
  },
  'archive/file-over-folder': {
    severity: 'error',
    summary: 'one name is both a file and a folder',
    hint: 'Rename one of them, and build again.',
  },
  'archive/no-top-folder': {
    severity: 'error',
    summary: 'the files are not inside one top folder, which Hermes needs to name the profile',
    hint: 'Archive the folder by name from its parent: `tar czf demo.tgz demo`.',
  },
  'archive/second-top-folder': {
    severity: 'error',
    summary: 'there is more than one top folder, so Hermes refuses the archive',
    hint: 'Make one archive for each folder.',
  },
  'archive/outside-top-folder': {
    severity: 'error',
    summary: 'the file lies beside the top folder, where Hermes drops it and tar does not',
    hint: 'Move it into the top folder, or leave it out.',
  },
  'archive/apple-double': {
    severity: 'error',
    summary: 'macOS added this AppleDouble file, which holds the attributes of its namesake',
    hint: 'Use `pack build`, or set COPYFILE_DISABLE=1 when running tar.',
  },
  'archive/extended-attributes': {
    severity: 'warning',
    summary: 'entries carry extended attributes, flags or access lists, which some extractors apply',
    hint: '`pack unpack` applies none of them. To leave them out, give tar --no-xattrs --no-acls.',
  },
  'archive/owner-names': {
    severity: 'note',
    summary: 'the tar headers name the account that made the archive',
    hint: 'Use `pack build`, or give tar --numeric-owner.',
  },
  'archive/credential-store': {
    severity: 'error',
    summary: 'the archive holds a credential store',
    hint: 'Do not pass it on. If it has been shared, replace the credentials.',
  },
  'archive/private-list': {
    severity: 'error',
    summary: "the archive holds its author's list of private terms",
    hint: 'Do not pass it on; `pack build` leaves the list out.',
  },
  'archive/runtime-state': {
    severity: 'warning',
    summary: "the archive holds a profile's own state, such as memories, sessions or logs",
    hint: '`pack init <name> --from <archive>` makes a copy without it.',
  },
  'archive/junk': {
    severity: 'warning',
    summary: 'the archive holds a cache, tool state or a build input',
    hint: 'Leave it out, as `pack build` does.',
  },
  'archive/local-change': {
    severity: 'error',
    summary: 'you changed or added this file, and the new version would overwrite it',
    hint: 'Move your copy out of the way, run this again, then carry your changes over.',
  },
  'archive/local-change-kept': {
    severity: 'note',
    summary: 'your own version of this file was kept',
    hint: "To get the pack's version back, remove yours and run this again.",
  },
} as const satisfies Entries;
