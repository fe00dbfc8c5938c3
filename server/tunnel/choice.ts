import type { ExposureChoice, UrlWarning } from '../contract/calls/exposure.ts';
import { AppError } from '../contract/errors.ts';
import type { Context } from '../state/context.ts';
import type { StoredExposure } from '../state/exposure.ts';
import { findProvider, PROVIDERS, unknownProvider } from './providers/index.ts';
import type { Provider } from './providers/provider.ts';
import { parseOrigin } from './public-url.ts';
import { parseToken } from './token.ts';

/** A choice that has been checked. */
export interface Plan {
  provider: Provider;
  /** The origin to ask the provider for. */
  origin: string | undefined;
  token: string | undefined;
  /** Set for a quick tunnel that the owner has yet to accept. */
  unaccepted: UrlWarning | undefined;
}

function chooseOrigin(provider: Provider, choice: ExposureChoice, saved: StoredExposure): string | undefined {
  if (!provider.url) return undefined;
  if (choice.url?.trim()) return parseOrigin(choice.url);
  const ifEmpty = provider.url.ifEmpty.is;
  // A quick tunnel takes no token, so one that is given must be for a named tunnel.
  const mayBeQuick = ifEmpty === 'temporary' && !choice.token?.trim();
  if (mayBeQuick && choice.acceptUnstableUrl) return undefined;
  const origin = choice.url === undefined ? saved.origins[provider.mode] : undefined;
  if (origin || mayBeQuick || ifEmpty === 'assigned') return origin;
  throw new AppError(
    'url_needed',
    'Brainstem needs the public URL.',
    'Give the address that clients will use, such as https://brain.example.com.',
  );
}

/** The warning for a provider that is given no origin, if its URL then changes with every run. */
export function instability({ url }: Provider, origin: string | undefined): UrlWarning | undefined {
  if (origin || url?.ifEmpty.is !== 'temporary') return undefined;
  const { warning, remedy } = url.ifEmpty;
  return { reason: 'unstable_url', message: warning, remedy, breaksClients: true };
}

export function planChoice(saved: StoredExposure, choice: ExposureChoice): Plan {
  const mode = choice.mode ?? saved.lastMode;
  const provider = mode === null ? PROVIDERS[0] : findProvider(mode);
  if (!provider) throw unknownProvider(String(mode));
  const origin = chooseOrigin(provider, choice, saved);
  const wasAcceptedBefore = choice.mode === undefined && !saved.origins[provider.mode];
  return {
    provider,
    origin,
    token: provider.token && choice.token?.trim() ? parseToken(choice.token, provider.token) : undefined,
    unaccepted: choice.acceptUnstableUrl || wasAcceptedBefore ? undefined : instability(provider, origin),
  };
}

/** Checks the owner's choice, then saves it. A refused choice changes nothing. */
export async function saveChoice({ store, secrets }: Context, choice: ExposureChoice): Promise<void> {
  const { provider, origin, token } = planChoice(store.state.exposure, choice);
  const { mode } = provider;
  if (token) await secrets.set(mode, token);
  await store.update(({ exposure, port }) => {
    exposure.mode = exposure.lastMode = mode;
    if (origin) exposure.origins[mode] = origin;
    else delete exposure.origins[mode];
    if (origin && provider.program?.isRoutedByOwner) exposure.routedPort = port;
  });
}
