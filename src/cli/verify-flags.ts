import type { Command } from 'commander';

/** The flags of every command that verifies first. Their names are the keys of `VerifyOptions`. */
export function withVerifyFlags(command: Command): Command {
  return command
    .option('--sha256 <hex>', 'the sha256 that the archive must have')
    .option('--change-note <file>', 'a changeNote that must describe the archive')
    .option('--signers <file>', 'an OpenSSH allowed-signers file; needs the .sig beside the archive')
    .option('--source <pack>', 'rebuild this pack and compare')
    .option('--upstream', 'compare vendored files with their upstream (uses the network)')
    .option('--foreign', 'accept an archive that has no manifest')
    .option('--policy <file>', 'your own licence policy')
    .option('--accept-waivers', "let the archive's own waivers and policy count");
}
