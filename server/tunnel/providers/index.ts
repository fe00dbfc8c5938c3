import { AppError } from '../../contract/errors.ts';
import { cloudflare } from './cloudflare.ts';
import { ngrok } from './ngrok.ts';
import { own } from './own.ts';
import type { Provider } from './provider.ts';
import { funnel } from './tailscale.ts';

/** In the order in which they are offered. The command's flags and the window's form follow from this table. */
export const PROVIDERS: Provider[] = [funnel, ngrok, cloudflare, own];

export const findProvider = (mode: string): Provider | undefined =>
  PROVIDERS.find((provider) => provider.mode === mode);

export const unknownProvider = (mode: string): AppError =>
  new AppError(
    'unknown_provider',
    `There is no tunnel provider named ${JSON.stringify(mode)}.`,
    `Choose one of ${PROVIDERS.map((provider) => provider.mode).join(', ')}.`,
  );
