import { defineCodes } from './define.js';

export const codes = defineCodes('hermes', {
  'checkout/lfs-pointer': {
    severity: 'error',
    summary: 'this is a Git LFS pointer, not the file itself',
    hint: 'Run `git lfs pull`.',
  },
  'checkout/empty-submodule': {
    severity: 'error',
    summary: 'this submodule is not checked out, so its files are missing',
    hint: 'Run `git submodule update --init --recursive`.',
  },
  'checkout/merge-conflict': {
    severity: 'error',
    summary: 'a merge conflict is not resolved',
    hint: 'Keep one side and delete the markers. If the markers are an example in a Markdown file, put them in a code fence.',
  },
  'checkout/crlf-script': {
    severity: 'error',
    summary: 'the script has CRLF line endings, so it fails on Linux and macOS',
    hint: 'Save it with LF line endings. To stop git from changing them back, add a line such as `*.sh text eol=lf` to .gitattributes.',
  },
  'checkout/bom-script': {
    severity: 'warning',
    summary: 'a byte order mark hides the "#!" line, so the script cannot be run directly',
    hint: 'Save it as UTF-8 without a byte order mark.',
  },
  'checkout/link-as-text': {
    severity: 'warning',
    summary: 'the file holds only a path, as a symbolic link does when git checks it out as text',
    hint: 'Replace it with a copy of the file that it points to, because Hermes does not install symbolic links.',
  },
});
