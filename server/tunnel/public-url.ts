import ipaddr from 'ipaddr.js';
import { AppError } from '../contract/errors.ts';

/** ipaddr.js's name for the kind of address, such as `loopback`, `private` or `unicast`. Null for a name. */
export function rangeOf(host: string): string | null {
  if (host === 'localhost') return 'loopback';
  const address = host.replace(/^\[(.*)\]$/, '$1');
  return ipaddr.isValid(address) ? ipaddr.process(address).range() : null;
}

export const isLoopback = (host: string): boolean => rangeOf(host) === 'loopback';

function faultOf(url: URL): string | undefined {
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url.hostname))) {
    return 'must start with https://';
  }
  if (url.username || url.password) return 'must not hold a user name or password';
  if (url.search || url.hash) return 'must not have a query or a fragment';
  if (!/^\/(mcp\/?)?$/.test(url.pathname)) return 'must have no path but /mcp';
  if (!/^(\[.+\]|[\w-]+(\.[\w-]+)*\.?)$/.test(url.hostname) || url.port === '0') return 'has no valid host';
  return undefined;
}

function read(typed: string): { origin: string } | { fault: string } {
  const text = typed.trim();
  const withScheme = text.includes('://') ? text : `https://${text}`;
  if (!URL.canParse(withScheme)) return { fault: 'is not a web address' };
  const url = new URL(withScheme);
  const isOneWord = /^[\w-]+$/.test(text) && !isLoopback(url.hostname);
  const fault = isOneWord ? 'has no domain' : faultOf(url);
  if (fault) return { fault };
  url.hostname = url.hostname.replace(/\.$/, '');
  return { origin: url.origin };
}

/** The one place where a public URL is normalised. It may come as a bare host, or with `/mcp`. */
export function parseOrigin(typed: string): string {
  const result = read(typed);
  if ('origin' in result) return result.origin;
  throw new AppError(
    'bad_public_url',
    `The public URL ${result.fault}.`,
    'Give the address that clients will use, such as https://brain.example.com.',
  );
}

/** The origin that a tunnel program printed, if it can be one. */
export function printedOrigin(printed: string): string | undefined {
  const result = read(printed);
  return printed.startsWith('https://') && 'origin' in result ? result.origin : undefined;
}
