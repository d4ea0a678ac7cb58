import { create } from 'zustand';
import type { HostInfo } from '../../worker/contract/host.ts';
import { act } from './request.ts';

export const useHost = create<HostInfo | null>(() => null);

export function followHost(): void {
  window.cairn.on('host', (host) => useHost.setState(host, true));
  void act('host.info', {}, (host) => useHost.setState((known) => known ?? host, true));
}
