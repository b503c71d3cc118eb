import type { Agent } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';

/** Node ignores HTTPS_PROXY, ALL_PROXY and NO_PROXY, which git and npm obey. Undefined means a direct connection. */
export async function proxyAgentFor(url: URL, timeout: number): Promise<Agent | undefined> {
  const found = getProxyForUrl(url.href);
  if (found === '') return undefined;
  // The library puts "https://" before a bare host:port, where curl and git take it for an http proxy.
  const proxy = Object.values(process.env).includes(found) ? found : found.replace(/^https:/, 'http:');
  if (!/^https?:/i.test(proxy) || !URL.canParse(proxy))
    throw new Error('HTTPS_PROXY or ALL_PROXY is not the address of an http or https proxy');
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return new HttpsProxyAgent(proxy, { timeout });
}
