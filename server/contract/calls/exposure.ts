import { z } from 'zod';
import { takes } from '../call.ts';

export const ExposureChoice = z.object({
  /** A provider's name, such as `funnel`. Without one it uses the last, else the first in the table. */
  mode: z.string().max(100).optional(),
  /** The URL or domain to publish. Left out, it is the saved one; empty, none. */
  url: z.string().max(2000).optional(),
  token: z.string().max(4000).optional(),
  /** Chooses a quick tunnel, whose URL changes on every run; refused as `unstable_url` without it. */
  acceptUnstableUrl: z.boolean().optional(),
  /** A choice that may change the URL is refused as `url_change` without it, and one after a change of port as `port_change`. */
  acceptUrlChange: z.boolean().optional(),
});
export type ExposureChoice = z.infer<typeof ExposureChoice>;

export interface Trouble {
  reason: string;
  message: string;
  remedy: string;
  /** A page that fixes it, such as Tailscale's enable link. */
  link: string | null;
}

/** `online` is proved through the public path; `unverified` is up, but could not be checked. */
export type TunnelState =
  | { state: 'off' | 'starting' | 'online' }
  | ({ state: 'unverified' | 'unreachable' | 'reconnecting' | 'blocked' } & Trouble);

export interface UrlChange {
  from: string;
  to: string;
  /** The names of the clients that were approved for another URL. */
  brokenClients: string[];
}

export function describeUrlChange({ from, to, brokenClients }: UrlChange): string {
  const changed = `The MCP URL changed from ${from} to ${to}.`;
  if (brokenClients.length === 0) return `${changed} Give the new one to any client that has the old one.`;
  return `${changed} In ${brokenClients.join(', ')}, remove the connector and add it again with the new URL.`;
}

/** The words with which the owner accepts each warning. */
export const ACCEPTANCE = {
  unstable_url: 'Use a URL that changes anyway',
  url_change: 'Change the URL anyway',
  port_change: 'I have changed the route',
};

/** What a choice would do to the URL, to be agreed to before it is carried out. */
export interface UrlWarning {
  reason: keyof typeof ACCEPTANCE;
  message: string;
  remedy: string;
  breaksClients: boolean;
}

export type Exposure = TunnelState & {
  /** The provider's name, or `off`. */
  mode: string;
  /** The public MCP URL, or null until there is one. */
  url: string | null;
  paused: boolean;
  /** Set after the URL changed, until the clients that it broke are mended or the owner dismisses it. */
  urlChange: UrlChange | null;
  /** Set while a quick tunnel is on, since its URL will not last. */
  warning?: string | undefined;
};

/** Until a tunnel has come up, the URL is that of the one before, or the loopback one. */
export const publishedUrl = ({ state, url }: Exposure): string | null =>
  ['off', 'starting', 'blocked'].includes(state) ? null : url;

export interface ProviderField {
  label: string;
  hint: string;
  placeholder?: string | undefined;
  /** The page that the hint leads to. */
  link?: string | undefined;
}

/** One way to a public URL, as the window offers it. */
export interface ProviderOffer {
  mode: string;
  label: string;
  summary: string;
  usedLast: boolean;
  program?: { name: string; installed: boolean; installLink: string } | undefined;
  token?: (ProviderField & { saved: boolean }) | undefined;
  url?: (ProviderField & { required: boolean; saved: string }) | undefined;
}

export interface CheckStep {
  id: string;
  title: string;
  status: 'ok' | 'failed' | 'unknown' | 'not_reached';
  detail: string;
  remedy: string | null;
}

/** One client's latest attempt: discovery, registration, consent, token, first call. */
export interface Attempt {
  clientId: string | null;
  clientName: string;
  at: number;
  steps: CheckStep[];
}

export interface Checkup {
  /** No check failed. A client that is stuck does not count against it. */
  ok: boolean;
  checks: CheckStep[];
  attempts: Attempt[];
}

export const exposureCalls = {
  'exposure.status': takes(z.void()).gives<Exposure>(),
  'exposure.programs': takes(z.void()).gives<ProviderOffer[]>(),
  /** What `exposure.start` needs the owner to accept. It changes nothing. */
  'exposure.warnings': takes(ExposureChoice).gives<UrlWarning[]>(),
  /** Answers at once; the state then changes by events. */
  'exposure.start': takes(ExposureChoice).gives<Exposure>(),
  'exposure.stop': takes(z.void()).gives<Exposure>(),
  'exposure.pause': takes(z.object({ paused: z.boolean() })).gives<Exposure>(),
  'exposure.dismissUrlChange': takes(z.void()).gives(),

  'doctor.run': takes(z.void()).gives<Checkup>(),
  /** The ladders alone; cheap enough to ask for after every event. */
  'doctor.attempts': takes(z.void()).gives<Attempt[]>(),
  /** Holds no secret and no page name. */
  'doctor.diagnostics': takes(z.void()).gives<string>(),
} as const;
