import { z } from 'zod';
import { parseJson } from '../../platform/json.ts';
import type { Ran } from '../process/run-program.ts';
import type { Setback } from '../setback.ts';
import type { Loss } from './provider.ts';
import { tailscaleFailure, tailscaleLink } from './tailscale-output.ts';
import * as setbacks from './tailscale-setbacks.ts';

const Status = z.object({
  BackendState: z.string(),
  AuthURL: z.string().nullish(),
  Self: z
    .object({
      DNSName: z.string().optional(),
      Online: z.boolean().optional(),
      CapMap: z.record(z.string(), z.unknown()).nullish(),
    })
    .nullish(),
});

const readStatus = ({ stdout }: Ran): z.output<typeof Status> | undefined =>
  Status.safeParse(parseJson(stdout)).data;

/** This computer's name on its tailnet, from `tailscale status --json`. */
export function hostOf(status: Ran): string | undefined {
  return readStatus(status)?.Self?.DNSName?.replace(/\.$/, '').toLowerCase() || undefined;
}

/** Why this computer cannot serve, from `tailscale status --json`. */
export function statusSetback(ran: Ran): Setback | undefined {
  const { stdout, stderr } = ran;
  const status = readStatus(ran);
  // The macOS binary can print an error and still exit with 0.
  if (!status) return tailscaleFailure(stderr) ?? setbacks.unreadableStatus(stdout.trim() || stderr);
  switch (status.BackendState) {
    case 'NeedsLogin':
      return setbacks.signedOut(tailscaleLink(status.AuthURL ?? ''));
    case 'NeedsMachineAuth':
      return setbacks.UNAPPROVED;
    case 'Stopped':
      return setbacks.STOPPED;
    case 'InUseOtherUser':
      return setbacks.OTHER_USER;
    case 'NoState':
    case 'Starting':
      return setbacks.BUSY;
    default:
      return undefined;
  }
}

const mapOf = <Value extends z.ZodType>(value: Value) =>
  z
    .record(z.string(), value)
    .nullish()
    .transform((map) => map ?? {});

const Handler = z.object({ Proxy: z.string().optional(), Path: z.string().optional() });
const Served = z.object({
  TCP: mapOf(z.object({ TCPForward: z.string().optional() })),
  Web: mapOf(z.object({ Handlers: mapOf(Handler) })),
  AllowFunnel: mapOf(z.boolean()),
});
const ServeConfig = Served.extend({ Foreground: mapOf(Served) });

function holderIn(served: z.output<typeof Served>, foreground: boolean): setbacks.PortHolder | undefined {
  const listener = served.TCP['443'];
  if (!listener) return undefined;
  const on443 = <Value>(map: Record<string, Value>): Value | undefined =>
    Object.entries(map).find(([hostPort]) => hostPort.endsWith(':443'))?.[1];
  const [handler] = Object.values(on443(served.Web)?.Handlers ?? {});
  const target = handler?.Proxy ?? handler?.Path ?? listener.TCPForward ?? 'a fixed answer';
  return { kind: on443(served.AllowFunnel) ? 'Funnel' : 'Serve', foreground, target };
}

/** Who holds port 443, from `tailscale serve status --json`. It is named, and never removed. */
export function portSetback(stdout: string, target: string): Setback | undefined {
  const config = ServeConfig.safeParse(parseJson(stdout)).data;
  if (!config) return undefined;
  const sessions = Object.values(config.Foreground).map((session) => holderIn(session, true));
  const holder = holderIn(config, false) ?? sessions.find(Boolean);
  if (!holder) return undefined;
  const servesUs = holder.target.replace('localhost', '127.0.0.1').replace(/\/$/, '') === target;
  return holder.kind === 'Serve' && servesUs ? setbacks.TAILNET_ONLY : setbacks.portTaken(holder);
}

/**
 * Why the `funnel` command that is running serves nothing. `origin` is what it published, if it has.
 * An answer that cannot be read is no reason to end a Funnel that may be working.
 */
function runningSetback(status: Ran, served: Ran, origin: string | undefined): Setback | undefined {
  const known = readStatus(status);
  if (!known) return tailscaleFailure(status.stderr);
  const setback = statusSetback(status);
  if (setback || !origin) return setback;

  const host = hostOf(status);
  if (host && host !== new URL(origin).hostname) return setbacks.RENAMED;
  const capabilities = known.Self?.CapMap;
  if (capabilities && !('funnel' in capabilities)) return setbacks.funnelNotEnabled();
  const config = ServeConfig.safeParse(parseJson(served.stdout)).data;
  if (!config) return undefined;
  const stands = Object.values(config.Foreground).some(
    (session) => holderIn(session, true)?.kind === 'Funnel',
  );
  return stands ? undefined : setbacks.FUNNEL_DROPPED;
}

export function lossOf(status: Ran, served: Ran, origin: string | undefined): Loss | undefined {
  const setback = runningSetback(status, served, origin);
  if (setback) return { setback };
  // Funnel may still work while only Tailscale's control server is away, so it is left running.
  return readStatus(status)?.Self?.Online === false
    ? { setback: setbacks.OFFLINE, mendsItself: true }
    : undefined;
}
