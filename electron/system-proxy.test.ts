import { expect, test } from 'vitest';
import { proxyAddress } from './system-proxy.ts';

test.each([
  ['PROXY gate.example:8080; DIRECT', 'http://gate.example:8080'],
  ['HTTPS gate.example:443', 'https://gate.example:443'],
  ['DIRECT; PROXY gate.example:8080', undefined],
])('the route %s goes through %s', (routes, address) => expect(proxyAddress(routes)).toBe(address));
