import { z } from 'zod';
import { type AccountProvider, ACCOUNTS_AT, type AccountStatus } from '../contract/calls/accounts.ts';
import { AppError } from '../contract/errors.ts';
import type { Account } from '../contract/grant.ts';
import { parseJson } from '../platform/json.ts';
import { Secret } from '../platform/secrets.ts';
import type { Context } from '../state/context.ts';
import { untick } from './untick.ts';
import { RECONNECT } from './upstream-error.ts';

/** A secret field of a saved login. */
export const SecretText = z.codec(z.string(), z.instanceof(Secret), {
  decode: (text) => new Secret(text),
  encode: (secret) => secret.reveal(),
});

interface Login {
  login: string;
  accounts: Account[];
}

/** The owner's login at one provider: where it is kept, and what the settings screen says of it. */
export interface Link<Saved extends Login> {
  saved(): Promise<Saved | null>;
  /** Works with the login, if it reaches this account. The owner is shown when it has expired. */
  using<Result>(account: Account, work: (login: Saved) => Promise<Result>): Promise<Result>;
  /** Null disconnects. */
  save(login: Saved | null): Promise<void>;
  /** What to show in place of the saved login; null for nothing. */
  show(state: AppError | 'waiting_for_browser' | null): void;
  status(): Promise<AccountStatus>;
}

export function isExpiry(error: unknown): error is AppError {
  return error instanceof AppError && error.code === 'account_expired';
}

export function linkTo<Saved extends Login>(
  provider: AccountProvider,
  schema: z.ZodType<Saved>,
  { secrets, store, emit }: Context,
): Link<Saved> {
  let shown: Parameters<Link<Saved>['show']>[0] = null;
  let saves = 0;

  function show(state: typeof shown): void {
    shown = state;
    emit({ type: 'changed', topic: 'accounts' });
  }

  async function saved(): Promise<Saved | null> {
    const secret = await secrets.get(provider);
    if (!secret) return null;
    const login = schema.safeParse(parseJson(secret.reveal())).data;
    if (!login) throw new AppError('account_expired', `The saved ${provider} login is damaged.`, RECONNECT);
    return login;
  }

  const failed = ({ message, remedy }: AppError): AccountStatus => ({
    provider,
    status: 'failed',
    message,
    remedy,
  });

  return {
    saved,
    show,
    async using(account, work) {
      const savesBefore = saves;
      const login = await saved();
      if (!login?.accounts.includes(account)) {
        throw new AppError(
          'account_not_connected',
          `The owner's ${account} account is not connected.`,
          RECONNECT,
        );
      }
      const result = await work(login).catch((error: unknown) => {
        // The end of a login that has since been replaced says nothing of the new one.
        if (isExpiry(error) && saves === savesBefore) show(error);
        throw error;
      });
      if (isExpiry(shown)) show(null);
      return result;
    },
    async save(login) {
      const before = await saved().catch(() => ({ login: null }));
      if (!login || (before && before.login !== login.login)) await untick(store, ACCOUNTS_AT[provider]);
      await (login ? secrets.set(provider, JSON.stringify(schema.encode(login))) : secrets.delete(provider));
      saves++;
      show(null);
    },
    async status() {
      if (shown instanceof AppError && shown.code === 'not_revoked') {
        const { message, remedy } = shown;
        return { provider, status: 'disconnected', notRevoked: { message, remedy } };
      }
      if (shown) return shown instanceof AppError ? failed(shown) : { provider, status: shown };
      try {
        const login = await saved();
        return login
          ? { provider, status: 'connected', login: login.login, accounts: login.accounts }
          : { provider, status: 'disconnected' };
      } catch (error) {
        if (error instanceof AppError) return failed(error);
        throw error;
      }
    },
  };
}
