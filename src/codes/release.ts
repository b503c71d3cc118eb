import { defineCodes } from './define.js';

const ALTERED = 'The archive was altered after it was built. Get it again from its author, or rebuild it.';

export const codes = defineCodes('archive', {
  'manifest/missing': {
    severity: 'error',
    summary: 'the archive has no MANIFEST.json, so nothing says what it should hold',
    hint: 'Give its expected hash with --sha256 or --change-note, or pass --foreign if another tool made the archive. If this is a repository of sources, clone it and run `pack build` on it.',
  },
  'manifest/invalid': { severity: 'error', summary: 'MANIFEST.json is not a valid manifest', hint: ALTERED },
  'manifest/newer-format': {
    severity: 'error',
    summary: 'the manifest has a newer format than this tool reads',
    hint: 'Upgrade packwright.',
  },
  'manifest/missing-file': {
    severity: 'error',
    summary: 'the manifest lists this file, but the archive lacks it',
    hint: ALTERED,
  },
  'manifest/unlisted-file': { severity: 'error', summary: 'the manifest does not list this file', hint: ALTERED },
  'manifest/changed-file': {
    severity: 'error',
    summary: "the file's sha256 or size does not match the manifest",
    hint: ALTERED,
  },
  'manifest/changed-mode': {
    severity: 'error',
    summary: "the file's executable bit does not match the manifest",
    hint: ALTERED,
  },
  'manifest/wrong-folder': {
    severity: 'error',
    summary: "the archive's top folder, which names the profile, does not match the name in the manifest",
    hint: ALTERED,
  },
  'manifest/contradicted': {
    severity: 'error',
    summary: 'distribution.yaml or the README disagrees with the manifest',
    hint: ALTERED,
  },
  'manifest/sha256': {
    severity: 'error',
    summary: "the archive's sha256 is not the one given",
    hint: 'This is not the archive that you expected. Download it again, or check the hash that you gave.',
  },
  'manifest/change-note': {
    severity: 'error',
    summary: 'the changeNote does not describe this archive',
    hint: 'Check that the changeNote and the archive come from the same build.',
  },
  'manifest/recompressed': {
    severity: 'warning',
    summary: 'the archive was recompressed: its content matches the changeNote, but its sha256 does not',
    hint: 'The files are intact. To check a sha256 or a signature, you need the original archive.',
  },
  'manifest/passes-differ': {
    severity: 'error',
    summary: 'the file read back from the archive is not the one that was scrubbed',
    hint: 'Something changed the archive while it was being written. Check the disk, then build again.',
  },
  'manifest/rebuild-differs': {
    severity: 'error',
    summary: 'the source does not rebuild to this archive',
    hint: 'Check out the commit that was released; `pack diff` shows the differences.',
  },
  'manifest/version-reused': {
    severity: 'error',
    summary: 'the content changed, but the version is not higher than the previous one',
    hint: 'Raise `version` in pack.yaml, by hand or with `pack bump`.',
  },
  'release/withdrawn': {
    severity: 'error',
    summary: 'the publisher has withdrawn this version',
    hint: 'Use another version. To get the last good release, if there is one, give the URL without the "#" part.',
  },
  'release/unproven-withdrawal': {
    severity: 'warning',
    summary: "no key in the signers file signed the withdrawal, so its reason may not be the publisher's",
    hint: 'Ask the publisher. Anyone who can push to the remote can write an unsigned withdrawal.',
  },
  'release/version-form': {
    severity: 'error',
    summary: 'the version is not of the form major.minor.patch, so the next one cannot be worked out',
    hint: 'Write the next version by hand, or change to a version such as 1.0.0.',
  },
  'release/source-behind': {
    severity: 'error',
    summary: 'a higher version is released already, so this source may lack changes that operators have',
    hint: 'Pull the latest source, or set a higher version by hand. To fix an older line of releases, give --previous its branch or tag: URL#v1.4.0.',
  },
  'signature/missing': {
    severity: 'error',
    summary: 'a signers file was given, but no signature was found for this release',
    hint: 'Get the signature from the author, and save it beside the archive or folder, under the same name with .sig added.',
  },
  'signature/invalid': {
    severity: 'error',
    summary: 'the signature does not match this archive, or was not made by `pack`',
    hint: 'Do not use this archive. Download it and its .sig file again.',
  },
  'signature/unknown-signer': {
    severity: 'error',
    summary: 'the signature is valid, but the signers file does not allow its key',
    hint: 'Add the key only if its owner confirms it. If the file lists the key already, check whether its line has expired or allows only other namespaces.',
  },
  'archive/local-change': {
    severity: 'error',
    summary: 'you changed or added this file, and the new version would overwrite it',
    hint: 'Move your copy out of the way, run this again, then carry your changes over.',
    reading: true,
  },
  'archive/local-change-kept': {
    severity: 'note',
    summary: 'your own version of this file was kept',
    hint: "To get the pack's version back, remove yours and run this again.",
    reading: true,
  },
});
