import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { findProvider } from './providers/index.ts';
import { rangeOf } from './public-url.ts';

/** The header that the active tunnel writes, if `peer` can be that tunnel. Any other is the caller's own. */
function trustedHeader(mode: string, peer: string): string | undefined {
  const provider = findProvider(mode);
  // A program of ours runs on this computer. The owner's proxy may be in a container or elsewhere on their network.
  const isNear = provider?.program ? rangeOf(peer) === 'loopback' : rangeOf(peer) !== 'unicast';
  return isNear ? provider?.callerHeader : undefined;
}

/** One IPv6 subscriber holds a whole /64, so that counts as one caller. */
function subscriber(address: string): string {
  if (isIP(address) !== 6 || !ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 && parsed.range() !== 'loopback'
    ? `${new ipaddr.IPv6([...parsed.parts.slice(0, 4), 0, 0, 0, 0]).toString()}/64`
    : parsed.toString();
}

export function callerAddress(mode: string, { headers, socket }: IncomingMessage): string {
  const peer = socket.remoteAddress ?? '';
  const header = trustedHeader(mode, peer);
  const list = String((header && headers[header]) ?? '');
  // Proxies append, so only the last entry is theirs.
  const added = list.slice(list.lastIndexOf(',') + 1).trim();
  return subscriber(isIP(added) ? added : peer);
}
