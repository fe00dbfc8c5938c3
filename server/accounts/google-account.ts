import type { AccountStatus } from '../contract/calls/accounts.ts';
import { AppError } from '../contract/errors.ts';
import { MINUTE_MS } from '../contract/limits.ts';
import type { Settings } from '../contract/settings.ts';
import type { Secret } from '../platform/secrets.ts';
import type { Context } from '../state/context.ts';
import type { Decode, Decoder } from './decoder.ts';
import { type Get, getterFor } from './get.ts';
import { beginLogin, freshAccessToken, type GoogleClient, GoogleLogin, revokeLogin } from './google-login.ts';
import { isExpiry, linkTo } from './link.ts';
import { awaitRedirect, type LoopbackRedirect } from './loopback-redirect.ts';

/** What mail and calendar are read with. */
export interface Reader {
  get: Get;
  decode: Decode;
}

export interface GoogleAccount {
  /** Gives the URL to open. The status changes when the browser comes back. */
  connect(client: GoogleClient): Promise<string>;
  disconnect(): Promise<void>;
  status(): Promise<AccountStatus>;
  reading<Result>(
    account: 'gmail' | 'calendar',
    signal: AbortSignal,
    read: (reader: Reader) => Promise<Result>,
  ): Promise<Result>;
  close(): void;
}

const NOT_SAVED = new AppError(
  'internal_error',
  'The Google login could not be saved.',
  'Check that the disk has free space, and connect again.',
);

const NEVER_BACK = new AppError(
  'account_denied',
  'The browser did not come back from Google.',
  'If Google said "Access blocked", add yourself as a test user under Audience in the Google Cloud console. Then connect again.',
);

const REMOVE_BY_HAND = 'Remove its access at https://myaccount.google.com/connections.';

function notRevoked(cause: unknown): AppError {
  return new AppError(
    'not_revoked',
    'The login is deleted here, but Google could not be told.',
    REMOVE_BY_HAND,
    { cause },
  );
}

export function googleAccount(context: Context, decoder: Decoder): GoogleAccount {
  const link = linkTo('google', GoogleLogin, context);
  const addresses = (): Settings['addresses'] => context.store.state.settings.addresses;
  let access: { of: Secret; token: Secret; until: number } | undefined;
  let redirect: LoopbackRedirect | undefined;

  function stopWaiting(): void {
    redirect?.cancel();
    redirect = undefined;
  }

  async function accessToken(login: GoogleLogin): Promise<Secret> {
    if (access?.of.reveal() !== login.refreshToken.reveal() || context.now() >= access.until) {
      const { token, lifeMs } = await freshAccessToken(addresses().googleIssuer, login);
      access = {
        of: login.refreshToken,
        token,
        until: context.now() + lifeMs - MINUTE_MS,
      };
    }
    return access.token;
  }

  async function revoke(login: GoogleLogin): Promise<void> {
    await revokeLogin(addresses().googleIssuer, login).catch((cause: unknown) => {
      if (!isExpiry(cause)) throw notRevoked(cause);
    });
  }

  async function replaceLogin(login: GoogleLogin): Promise<void> {
    const old = await link.saved().catch(() => null);
    await link.save(login);
    // Revoking ends all of a mailbox's tokens, so for the same mailbox it would end the new one too.
    if (!old || old.login === login.login) return;
    await revoke(old).catch(() => {
      const body = `The login for ${old.login} is deleted here, but Google could not be told. ${REMOVE_BY_HAND}`;
      context.emit({
        type: 'notice',
        notice: { kind: 'account', title: 'Your old mailbox was not revoked', body },
      });
    });
  }

  async function finishWhenBack(
    own: LoopbackRedirect,
    finish: (callback: URL) => Promise<GoogleLogin>,
  ): Promise<void> {
    try {
      const callback = await own.arrival;
      const login = callback && (await finish(callback));
      if (redirect !== own) return;
      if (login) await replaceLogin(login);
      else link.show((await link.saved()) ? null : NEVER_BACK);
    } catch (error) {
      if (redirect === own) link.show(error instanceof AppError ? error : NOT_SAVED);
    }
  }

  return {
    async connect(client) {
      const own = await awaitRedirect();
      const { url, finish } = await beginLogin(addresses().googleIssuer, client, own.uri, own.state).catch(
        (error: unknown) => {
          own.cancel();
          throw error;
        },
      );
      stopWaiting();
      redirect = own;
      link.show('waiting_for_browser');
      void finishWhenBack(own, finish);
      return url;
    },

    async disconnect() {
      stopWaiting();
      const [saved] = await Promise.allSettled([link.saved()]);
      access = undefined;
      await link.save(null);
      try {
        if (saved.status === 'rejected') throw notRevoked(saved.reason);
        if (saved.value) await revoke(saved.value);
      } catch (error) {
        if (error instanceof AppError) link.show(error);
        throw error;
      }
    },

    status: () => link.status(),

    reading: (account, signal, read) =>
      link.using(account, async (login) => {
        const name = account === 'gmail' ? 'Gmail' : 'Google Calendar';
        const attempt = async (): ReturnType<typeof read> =>
          read({
            get: getterFor({ name, address: addresses()[account], token: await accessToken(login), signal }),
            decode: decoder.until(signal),
          });
        const cached = access;
        return attempt().catch((error: unknown) => {
          // Google can end an access token early while the login behind it still stands.
          if (!isExpiry(error) || !cached) throw error;
          access = undefined;
          return attempt();
        });
      }),

    close: stopWaiting,
  };
}
