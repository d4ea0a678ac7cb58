/** The address of the first route in Chromium's answer, such as `PROXY host:8080; DIRECT`, if that is an HTTP proxy. */
export function proxyAddress(routes: string): string | undefined {
  const [, kind, host] = /^(PROXY|HTTPS) ([^\s;]+)/.exec(routes) ?? [];
  return host && `${kind === 'HTTPS' ? 'https' : 'http'}://${host}`;
}
