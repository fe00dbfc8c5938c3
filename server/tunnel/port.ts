import type { UrlWarning } from '../contract/calls/exposure.ts';
import { localOrigin, type State } from '../state/schema.ts';
import { PROVIDERS } from './providers/index.ts';
import type { Provider } from './providers/provider.ts';

export function movePort(state: State, port: number): void {
  const { exposure } = state;
  const isRouted = PROVIDERS.some(({ mode, program }) => program?.isRoutedByOwner && exposure.origins[mode]);
  if (isRouted) exposure.routedPort ??= state.port;
  state.port = port;
}

/** A tunnel that the owner routes goes on to the old port, and would publish whatever has taken it. */
export function portWarning(state: State, { program }: Provider, origin?: string): UrlWarning | undefined {
  const { routedPort } = state.exposure;
  if (routedPort === null || routedPort === state.port || !origin || !program?.isRoutedByOwner)
    return undefined;
  return {
    reason: 'port_change',
    message: `Brainstem has left port ${routedPort}, and ${origin} would publish whatever takes it.`,
    remedy: `Route that host name to ${localOrigin(state)} before you expose your brain again.`,
    breaksClients: true,
  };
}
