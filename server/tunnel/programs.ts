import type { ProviderOffer } from '../contract/calls/exposure.ts';
import type { Context } from '../state/context.ts';
import { localOrigin } from '../state/schema.ts';
import { findProgram } from './process/find-program.ts';
import { PROVIDERS } from './providers/index.ts';
import type { Program, Provider } from './providers/provider.ts';
import { blocked, type Setback } from './setback.ts';

export const locate = ({ command, places }: Program, env: NodeJS.ProcessEnv): Promise<string | null> =>
  findProgram(command, env, places);

export const notInstalled = ({ name, installLink }: Program): Setback =>
  blocked(
    'not_installed',
    `${name} is not installed.`,
    `Install it from ${installLink}, then try again.`,
    installLink,
  );

async function offerOf({ env, secrets, store }: Context, provider: Provider): Promise<ProviderOffer> {
  const { mode, label, summary, program, token, url } = provider;
  const { lastMode, origins } = store.state.exposure;
  // A token that cannot be unsealed has to be entered again, like a missing one.
  const secret = token && ((await secrets.get(mode).catch(() => null)) ?? (await token.find?.(env)));
  return {
    mode,
    label,
    summary,
    usedLast: mode === lastMode,
    program: program && {
      name: program.name,
      installLink: program.installLink,
      installed: (await locate(program, env)) !== null,
    },
    token: token && { label: token.label, hint: token.hint, link: token.link, saved: Boolean(secret) },
    url: url && {
      label: url.label,
      placeholder: url.placeholder,
      hint: url.hint(localOrigin(store.state)),
      required: url.ifEmpty.is === 'refused',
      saved: origins[mode]?.replace('https://', '') ?? '',
    },
  };
}

/** Each provider, with what this computer has and has saved for it. */
export function listProviders(context: Context): Promise<ProviderOffer[]> {
  return Promise.all(PROVIDERS.map((provider) => offerOf(context, provider)));
}
