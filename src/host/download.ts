import type { Agent, IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { brotliDecompressSync, gunzipSync, inflateSync } from 'node:zlib';
import { getProxyForUrl } from 'proxy-from-env';
import { runSignal } from './run.js';

const IDLE_LIMIT_MS = 60_000;
const TIME_LIMIT_MS = 10 * 60_000;
const MOST_REDIRECTS = 5;

export interface Download {
  status: number;
  contentType: string;
  /** Undefined if the body is larger than the limit. */
  bytes: Buffer | undefined;
}

/**
 * Makes a GET request and follows redirects, but only to https. A login in the URL is sent only to that URL's origin.
 */
export async function download(url: URL, byteLimit: number, redirects = 0): Promise<Download> {
  const response = await request(url);
  const { statusCode: status = 0, headers } = response;
  if (status < 300 || status > 399 || headers.location === undefined) {
    const body = await readBody(response, byteLimit);
    const bytes = body && status === 200 ? decoded(body, headers['content-encoding'] ?? '', url, byteLimit) : body;
    return { status, contentType: headers['content-type'] ?? '', bytes };
  }
  response.destroy();
  const next = new URL(headers.location, url);
  if (next.protocol !== 'https:') throw new Error('it redirects to an address that is not https');
  if (redirects === MOST_REDIRECTS) throw new Error('it redirects too many times');
  return download(next, byteLimit, redirects + 1);
}

async function request(url: URL): Promise<IncomingMessage> {
  const options = {
    headers: { 'user-agent': 'packwright', 'accept-encoding': 'identity' },
    agent: await proxyAgentFor(url, IDLE_LIMIT_MS),
    timeout: IDLE_LIMIT_MS,
    signal: runSignal(),
  };
  return new Promise((resolve, reject) => {
    const sent = get(url, options, resolve).on('error', reject);
    const timer = setTimeout(() => sent.destroy(new Error('it takes over ten minutes')), TIME_LIMIT_MS).unref();
    sent.on('close', () => clearTimeout(timer));
    sent.on('timeout', () => sent.destroy(new Error('the server stopped answering')));
    // Without this, a proxy's refusal would be mistaken for the server's response.
    sent.on('proxyConnect', ({ statusCode }) => {
      if (statusCode !== 200) reject(new Error(`the proxy answers ${statusCode}`));
    });
  });
}

async function readBody(response: IncomingMessage, byteLimit: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (Math.max(size, Number(response.headers['content-length'] ?? 0)) > byteLimit) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

const DECODERS = new Map([
  ['gzip', gunzipSync],
  ['x-gzip', gunzipSync],
  ['deflate', inflateSync],
  ['br', brotliDecompressSync],
]);

/**
 * Undoes a Content-Encoding. We ask for none, but object stores send a file in the encoding in which it was uploaded.
 * Returns undefined if the result is larger than the limit.
 */
function decoded(body: Buffer, header: string, url: URL, maxOutputLength: number): Buffer | undefined {
  const codings = (header.toLowerCase().match(/[^\s,]+/g) ?? []).filter((coding) => coding !== 'identity');
  let bytes = body;
  for (const coding of codings.reverse()) {
    const decode = DECODERS.get(coding);
    if (decode === undefined) throw new Error('it comes in a Content-Encoding other than gzip, deflate or br');
    try {
      bytes = decode(bytes, { maxOutputLength });
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return undefined;
      throw new Error(`its ${coding} Content-Encoding is damaged`, { cause });
    }
  }
  // Some servers report a .tgz file's own compression as its encoding. Keep it compressed, since that is what its
  // checksum covers.
  return /\.t?gz$/i.test(url.pathname) && isGzip(body) && !isGzip(bytes) ? body : bytes;
}

function isGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/**
 * Node ignores HTTPS_PROXY, ALL_PROXY and NO_PROXY, so they are applied here, as git and npm apply them. Returns
 * undefined for a direct connection.
 */
export async function proxyAgentFor(url: URL, timeout: number): Promise<Agent | undefined> {
  const found = getProxyForUrl(url.href);
  if (found === '') return undefined;
  // proxy-from-env puts "https://" before a bare host:port, whereas curl and git treat that as an http proxy.
  const proxy = Object.values(process.env).includes(found) ? found : found.replace(/^https:/, 'http:');
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy))
    throw new Error('HTTPS_PROXY or ALL_PROXY is not the address of an http or https proxy');
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return new HttpsProxyAgent(proxy, { timeout });
}
