import type { UrlWarning } from '../contract/calls/exposure.ts';
import { localOrigin, type State } from '../state/schema.ts';
import { PROVIDERS } from './providers/index.ts';
import type { Provider } from './providers/provider.ts';

export function movePort(state: State, port: number): void {
  const { exposure } = state;
  const isRouted = PROVIDERS.some(({ mode, program }) => program?.isRoutedByOwner && exposure.origins[mode]);
  if (isRouted) exposure.formerPort ??= state.port;
  if (exposure.formerPort === port) exposure.formerPort = null;
  state.port = port;
}

/** A tunnel that the owner routes goes on to the old port, and would publish whatever has taken it. */
export function portWarning(state: State, { program }: Provider, origin?: string): UrlWarning | undefined {
  const { formerPort } = state.exposure;
  if (formerPort === null || !origin || !program?.isRoutedByOwner) return undefined;
  return {
    reason: 'port_change',
    message: `Brainstem has left port ${formerPort}, and ${origin} would publish whatever takes it.`,
    remedy: `Route that host name to ${localOrigin(state)} before you expose your brain again.`,
    breaksClients: true,
  };
}
