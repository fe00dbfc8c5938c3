import { printedOrigin } from '../public-url.ts';
import type { Setback } from '../setback.ts';
import type { Reader } from './provider.ts';
import * as setbacks from './tailscale-setbacks.ts';

const FAILURES: [RegExp, Setback][] = [
  [/^Logged out\./, setbacks.signedOut(null)],
  [/^Tailscale is stopped\./, setbacks.STOPPED],
  [/^Machine is not yet approved/, setbacks.UNAPPROVED],
  [/failed to connect to local/i, setbacks.NO_DAEMON],
  [/Tailscale already in use by/, setbacks.OTHER_USER],
  [/HTTPS must be enabled/, setbacks.HTTPS_NOT_ENABLED],
  [/node attribute not set|^Funnel is (not enabled|enabled, but)/, setbacks.funnelNotEnabled()],
  [/port 443 is not allowed for funnel/, setbacks.PORT_NOT_ALLOWED],
  [/Access denied/, setbacks.NOT_OPERATOR],
  [/(listener|foreground|background configuration) already exists/, setbacks.portTaken()],
  [/shields-up is enabled/, setbacks.SHIELDS_UP],
  [/Another client is changing the serve config/, setbacks.BUSY],
  [/flag provided but not defined/, setbacks.TOO_OLD],
  [/^Available within your tailnet/, setbacks.TAILNET_ONLY],
];

export function tailscaleFailure(text: string): Setback | undefined {
  return FAILURES.find(([pattern]) => pattern.test(text))?.[1];
}

/** The owner is asked to open this link, so it must be Tailscale's own. */
export function tailscaleLink(text: string): string | null {
  return /^https:\/\/([a-z]+\.)?tailscale\.com\/[\w/?=&%.-]{0,300}$/.test(text) ? text : null;
}

/** Reads what a foreground `tailscale funnel` prints. */
export function readFunnel(): Reader {
  let urlIsNext = false;
  return (raw) => {
    const line = raw.trim();
    if (line.startsWith('Available on the internet')) urlIsNext = true;
    const origin = urlIsNext ? printedOrigin(line) : undefined;
    if (origin) {
      urlIsNext = false;
      return { state: 'up', origin };
    }
    if (line.startsWith('Log in at: ')) return setbacks.signedOut(tailscaleLink(line.slice(11)));
    // The words before the enable link come from Tailscale's server, and may be any.
    const link = tailscaleLink(line);
    return link ? setbacks.funnelNotEnabled(link) : tailscaleFailure(line);
  };
}
