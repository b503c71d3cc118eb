import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { proxyAgentFor } from './proxy.js';

const IDLE_LIMIT_MS = 60_000;
const TIME_LIMIT_MS = 10 * 60_000;
const MOST_REDIRECTS = 5;

export interface Download {
  status: number;
  contentType: string;
  /** Undefined when it is longer than the limit. */
  bytes: Buffer | undefined;
}

/** One GET. A login in the URL is sent to that origin alone, and a redirect may not leave https. */
export async function download(url: URL, byteLimit: number, redirects = 0): Promise<Download> {
  const response = await request(url);
  const { statusCode: status = 0, headers } = response;
  if (status < 300 || status > 399 || headers.location === undefined) {
    return { status, contentType: headers['content-type'] ?? '', bytes: await readBody(response, byteLimit) };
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
    signal: AbortSignal.timeout(TIME_LIMIT_MS),
  };
  return new Promise((resolve, reject) => {
    const sent = get(url, options, resolve).on('error', reject);
    sent.on('timeout', () => sent.destroy(new Error('the server stopped answering')));
    // A proxy's refusal would otherwise pass for the server's answer.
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
