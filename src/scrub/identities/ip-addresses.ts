import { matchAt } from '../../core/text.js';
import { isPatterned } from '../randomness.js';
import { type DocumentedRule, endOf, lineBefore, wordStart } from '../rule.js';

type Octets = [number, number, number, number];

function isPrivate([a, b]: Octets): boolean {
  return a === 10 || (a === 172 && b >= 16 && b < 32) || (a === 192 && b === 168) || (a === 100 && b >= 64 && b < 128);
}

/** Whether an address is a real one on the internet: not private, not reserved for documentation, and not made up. */
export function isPublicAddress(address: string): boolean {
  const octets = address.split('.').map(Number) as Octets;
  if (octets.length !== 4 || isPrivate(octets) || isPatterned(address)) return false;
  return !/^(?:0|127|169\.254|192\.0\.2|198\.51\.100|203\.0\.113)\./.test(address);
}

function isRound(octet: number): boolean {
  return (
    octet <= 12 || octet % 10 === 0 || [15, 25, 42, 55, 99, 101, 102, 103, 105, 111, 123, 128, 254, 255].includes(octet)
  );
}

/**
 * Whether an address is typical of tutorials and tools' defaults: it is in a first subnet, or has only round numbers.
 */
function isSampleAddress([a, b, c, d]: Octets): boolean {
  const isSampleNetwork = a === 192 || isRound(b) || (a === 172 && (b <= 20 || b === 31)) || [64, 96, 244].includes(b);
  // The address of a whole network does not identify a machine.
  if (d === 0 || d === 255) return true;
  if (!isSampleNetwork) return c === 0 && d <= 2;
  const isFirstSubnet = c <= 2 && (a !== 10 || b <= 1);
  return isFirstSubnet ? d <= 60 || isRound(d) : (isRound(c) || [49, 56, 64, 65, 122].includes(c)) && isRound(d);
}

/** An IPv4 address with dots, or with dashes as the first label of a host name. */
const ADDRESS = /(?<![\w.])\d{2,3}(?:(?:\.\d{1,3}){3}(?!\w|\.\d|-[A-Za-z.])|(?:-\d{1,3}){3}(?=\.[a-z\d-]+\.[a-z]))/y;
const VERSION_CONTEXT =
  /(?:version|release|build|firmware|section|driver|sdk|cudnn|tensorrt|oracle|[=~<>]=|\w-)[\s"':=`*]{0,4}$/i;
/** SVG path data packs numbers so tightly that four of them can look like an address. */
const PATH_DATA = /[\d.][a-zA-Z ,-]?[\d.]*\.\d+[ ,-]$|[\d.]-$/;

const privateRule: DocumentedRule = {
  source: 'https://www.rfc-editor.org/rfc/rfc1918#section-3 and https://www.rfc-editor.org/rfc/rfc6598',
  hits: ['http://1«»0.57.113.29/', 'ping 1«»92.168.1.187', 'https://1«»0-57-113-29.pods.example.com'],
  misses: ['http://10.0.0.5/ or 192.168.1.10', 'Version 10.4.32.17 of the SDK'],
  triggers: ['10.', '172.', '192.168.', '100.', '10-', '172-', '192-168-'],
  check({ text, report }, at) {
    const match = matchAt(ADDRESS, text, at);
    if (!match) return;
    const parts = match[0].split(/[.-]/);
    const octets = parts.map(Number) as Octets;
    if (parts.some((part) => Number(part) > 255 || /^0\d/.test(part)) || !isPrivate(octets) || isSampleAddress(octets))
      return;
    const before = lineBefore(text, at, 24);
    if (VERSION_CONTEXT.test(before) || (PATH_DATA.test(before) && !/\d+\.\d+\.\d+\.\d+/.test(before))) return;
    report('identity/private-host', at, at + match[0].length, { message: 'an address on a private network' });
    return undefined;
  },
};

/** The IPv4 address that a host name contains, with dots, with dashes or in hex. Undefined for an IPv6 address. */
function addressIn(name: string): Octets | undefined {
  const hex = /(?<![^.-])[\da-f]{8}$/i.exec(name)?.[0];
  const parts = hex
    ? [...Buffer.from(hex, 'hex')]
    : /(?<![a-z\d])\d{1,3}([.-])\d{1,3}\1\d{1,3}\1\d{1,3}/.exec(name)?.[0].split(/[.-]/);
  return parts?.map(Number) as Octets | undefined;
}

/** These DNS services resolve a name to the address that it contains, so the name identifies one machine. */
const spelledAddressRule: DocumentedRule = {
  source: 'the name formats of sslip.io, nip.io and EC2',
  hits: ['https://crm.1«»0-57-113-29.sslip.io', 'app-5f«»d8a3c7.nip.io', 'fd«h2»-«h4»--1f.sslip.io'],
  misses: ['app.127.0.0.1.nip.io, 192-168-1-10.sslip.io or <address>.sslip.io'],
  triggers: [
    '.sslip.io',
    '.nip.io',
    '.xip.io',
    '.traefik.me',
    '.plex.direct',
    '.local-ip.sh',
    '.compute.amazonaws.com',
    '.compute-1.amazonaws.com',
  ],
  check({ text, report }, at, service) {
    const start = wordStart(text, at, '.-', 120);
    const name = text.slice(start, at);
    const octets = addressIn(name.replace(/\.[\da-f]{32}$/, ''));
    const isRealMachine = octets
      ? isPublicAddress(octets.join('.')) || (isPrivate(octets) && !isSampleAddress(octets))
      : /(?<![^.])(?!2001-db8)[\da-f]{4}(?:-[\da-f]{0,4}){2,7}$/i.test(name);
    if (isRealMachine)
      report('identity/private-host', start, at + service.length, {
        message: "a host name contains a machine's IP address",
      });
    return undefined;
  },
};

const UNIQUE_LOCAL = /(?<![\w:])fd[\da-f]{2}:[\da-f]{3,4}:[\da-f]{3,4}(?::[\da-f]{0,4}){1,5}(?<=[\da-f])(?![\w:])/iy;

const uniqueLocalRule: DocumentedRule = {
  source: 'https://www.rfc-editor.org/rfc/rfc4193#section-3.1',
  hits: ['ssh fd7a:«»115c:a1e0::9b«h2»'],
  misses: ['fd12:3456:789a::1'],
  triggers: [...'0123456789abcdef'].map((digit) => `fd${digit}`),
  check({ text, report }, at) {
    const end = text[at + 4] === ':' ? endOf(UNIQUE_LOCAL, text, at) : -1;
    // Every Tailscale network has its DNS resolver at ::53, so that address identifies nobody.
    if (end !== -1 && !text.endsWith('::53', end) && !isPatterned(text.slice(at + 2, at + 14)))
      report('identity/private-host', at, end);
    return undefined;
  },
};

/** The rules that find addresses on private networks, and host names that spell out a machine's IP address. */
export const ipAddressRules: readonly DocumentedRule[] = [privateRule, spelledAddressRule, uniqueLocalRule];
