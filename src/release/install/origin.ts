import { finding, type RawFinding } from '../../core/finding.js';
import { complete, listOf, mapping, orNull, problemsIn, type Shape, text, textRule } from '../../core/shape.js';
import type { Signer } from '../signature.js';

/** Where a profile's releases come from, and who signs them. It is kept in the install record. */
export interface Origin {
  /** A git URL without credentials, or the absolute path of an archive or a folder. */
  source: string | null;
  /** The branch that followed "#" in the URL. Without one, `upgrade` looks for the branch that holds the pack. */
  branch?: string | undefined;
  /** The key that every later release must be signed with. */
  signer?: Signer | undefined;
  /** The withdrawn versions, as of the last time that the source was read. */
  withdrawn?: WithdrawnVersion[] | undefined;
  /** The absolute paths of the operator's reviews file and licence policy, which `upgrade` applies again. */
  reviews?: string | undefined;
  policy?: string | undefined;
}

export interface WithdrawnVersion {
  version: string;
  reason: string;
}

/** The three parts are joined into one line of an allowed-signers file, so none may contain a line break. */
export const signerShape: Shape = mapping(
  {
    key: textRule('a public SSH key, such as "ssh-ed25519 AAAA..."', (key) => /^[\w@.-]+ AAAA[\w+/=]+$/.test(key)),
    name: textRule('a name on one line, without quotes', (name) => /^[^"\r\n]+$/.test(name)),
    options: textRule('the options of an allowed-signers line', (options) =>
      /^(?:[\w,=-]|"[^"\r\n]*")+$/.test(options),
    ),
  },
  ['key'],
);

const originShape = mapping(
  {
    source: orNull(text),
    branch: text,
    signer: signerShape,
    withdrawn: listOf(complete({ version: text, reason: text })),
    reviews: text,
    policy: text,
  },
  ['source'],
);

export function isOrigin(value: unknown): value is Origin {
  return problemsIn(value, originShape).length === 0;
}

export function withdrawalOf(
  withdrawn: readonly WithdrawnVersion[] | undefined,
  version: string | null | undefined,
): WithdrawnVersion | undefined {
  return withdrawn?.find((each) => each.version === version);
}

export function withdrawnFinding({ version, reason }: WithdrawnVersion): RawFinding {
  return finding('install/withdrawn', '', { message: `the publisher has withdrawn ${version}: ${reason}` });
}

/** For commands that use no network: a warning if the profile has learned that its release is withdrawn. */
export function withdrawalWarnings(origin: Origin | undefined, version: string | null): RawFinding[] {
  const withdrawal = withdrawalOf(origin?.withdrawn, version);
  return withdrawal ? [{ ...withdrawnFinding(withdrawal), severity: 'warning' }] : [];
}
