import { type Command, Option } from 'commander';

// Flags that several commands take. Each is parsed into the key that the library's options give it.

/** A flag that may be given several times, and is read as a list. */
export function repeatable(flag: string, description: string): Option {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return new Option(flag, `${description} (repeatable)`).argParser(collect);
}

export function withFlag(): Option {
  return repeatable('--with <name>', "include a pack's optional vendored reference");
}

class PrivateFlag extends Option {
  override attributeName(): string {
    return 'privateFile';
  }
}

export function privateFlag(): Option {
  return new PrivateFlag('--private <file>', 'a private list, whose terms are looked for and never shown');
}

export function policyFlag(): Option {
  return new Option('--policy <file>', 'your own licence policy');
}

export function acceptWaiversFlag(): Option {
  return new Option('--accept-waivers', "let an archive's own waivers and licence policy count");
}

/** The flags of every command that verifies first. */
export function addVerifyFlags(command: Command): Command {
  return command
    .option('--sha256 <hex>', 'the sha256 that the archive must have')
    .option('--change-note <file>', 'a changeNote that must describe the archive')
    .option('--signers <file>', 'an OpenSSH allowed-signers file; needs the .sig beside the archive')
    .option('--source <pack>', 'rebuild this pack and compare')
    .option('--upstream', 'compare vendored files with their upstream (uses the network)')
    .option('--foreign', 'accept an archive that has no manifest')
    .addOption(policyFlag())
    .addOption(acceptWaiversFlag())
    .addOption(privateFlag());
}
