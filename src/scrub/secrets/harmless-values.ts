import { BITS, randomness } from '../randomness.js';

/**
 * The UUIDs that tutorials copy, and the published samples of AWS, Telegram, one-time passwords and local blockchains.
 */
const WELL_KNOWN_SAMPLE =
  /^(?:550e8400-e29b|123e4567-e89b|3fa85f64-5717|f47ac10b-58cc|6ba7b81\d-9dad|(?:\d+:)?ABC-DEF1234gh|JBSWY3DPEHPK|wJalrXUtnFEMI|0xac0974bec39a)/;

/**
 * Whether a value is a sample from documentation: a well-known one, a few words in base64, or an AWS key ending in
 * EXAMPLE.
 */
export function isDocumentedSample(value: string): boolean {
  const body = /^[a-z]{2,8}_([A-Za-z\d]{14,80}={0,2})$/.exec(value)?.[1];
  if (body && /^[a-z]+(?:[_ -][a-z\d]+)+$/.test(Buffer.from(body, 'base64').toString('latin1'))) return true;
  return (
    WELL_KNOWN_SAMPLE.test(value) || ((value.length === 20 || value.length === 40) && /EXAMPLE(?:KEY)?$/.test(value))
  );
}

const INTERPOLATION =
  /\$\{(?:[\w.:!#[\] -]{3,}(?:\}|$)|\w+\}$)|^\$?\{\{|\{\{.*\}\}|\$\([a-z]{2,}(?:[ )]|$)|[#%]\{\w+\}|\{[a-z_][a-z_.[\]\d]{2,}\}|%\(\w+\)s|<[a-zA-Z][a-z_ -]{3,}>|<[A-Z_ -]{4,}>/;
const REGULAR_EXPRESSION = /\[\^?(?:a-[zf]|A-[ZF]|0-9)|\\[dwsS][+*{]|\(\?[:=!]\W/;
const VARIABLE = /^(?:[$@:]|\$env:)(?:[A-Z_][A-Z\d_]*|[a-z_][a-z\d_]*)$|^%\w+%$|^<[\w -]+>?$|^\{\w*\}?$|^__\w+__$/;
const ELIDED = /\.\.\.|\xe2\x80[\xa6\xa2]|\*{3}|[xX]{6}$/;
const LOCATION =
  /^(?:[a-z][a-z\d+.-]{1,20}:\/\/|(?:~|\.{1,2}|[A-Z]:)[/\\]|\/[a-z][a-z_.-]+\/|(?:arn|urn|data|env|file|vault|ssm|keyring):|projects\/|(?:[a-z]{2,}:){3})|\.(?:json|pem|key|txt|ya?ml|png|jpe?g|pdf|csv|md|js|ts|py|html|com)$|^[\w.+-]+@[a-z\d.-]+\.[a-z]{2,}$/;
/**
 * Values that are safe to publish: hashes, ciphertext, public keys and blockchain addresses. JWTs are here too, because
 * they have their own rule.
 */
const PUBLISHED =
  /^(?:\$(?:2[abxy]|argon2\w*|[156y]|apr1|pbkdf2[\w-]*|scrypt)\$|pbkdf2[_:]|sha\d+[:-]|SHA256:|ENC[[(]|ssh-|ecdsa-|AAAA[BCE]\d[A-Za-z]{4}|eyJ[\w-]+\.eyJ|eyJ(?:hbGci|0eXAi)|MII...CC|MIIBIjANBg|MIGfMA0GCS|MFkwEwYHKo|age1|pk[_.-]|phc_|sb_publishable_|(?:\w+\()?0x[\da-fA-F]{38,42}$)/;
/** DNA, chemical formulas, Markdown links, colour codes and escaped words, which all look as random as a key. */
const NOTATION =
  /^[\^X]?[ACGTUN]{8,}[$X]?(?:;|$)|(?:\[\w[^[\]]{0,12}\][^[]{0,8}){3}|\]\(http|^\\(?:033|e|x1b)\[|^(?:\\u[\dA-Fa-f]{4})+$/;

/** Whether a value is something other than a literal secret, such as a variable, a pattern, a path or a hash. */
export function isNotALiteral(text: string): boolean {
  return (
    (VARIABLE.test(text) && randomness(text.replace(/\W/g, '')) < BITS.strong) ||
    INTERPOLATION.test(text) ||
    REGULAR_EXPRESSION.test(text) ||
    ELIDED.test(text) ||
    LOCATION.test(text) ||
    PUBLISHED.test(text) ||
    NOTATION.test(text)
  );
}

/** Whether a value has the form of a hash, ciphertext, a public key or a JWT, and so is not an unknown token. */
export function isPublished(value: string): boolean {
  return PUBLISHED.test(value);
}
