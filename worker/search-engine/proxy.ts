// Node's own fetch knows no proxy. This library is large, so it is loaded only for a download.
import { EnvHttpProxyAgent } from 'undici';

export { fetch } from 'undici';

export function proxyAgent(env: Record<string, string | undefined>, systemProxy = ''): EnvHttpProxyAgent {
  const variable = (name: string): string => env[name.toLowerCase()] || env[name] || '';
  return new EnvHttpProxyAgent({
    httpProxy: variable('HTTP_PROXY'),
    httpsProxy: variable('HTTPS_PROXY') || variable('HTTP_PROXY') || systemProxy,
    noProxy: variable('NO_PROXY'),
  });
}
