import type { Configuration } from 'openid-client';
import { z } from 'zod';
import { AppError } from '../contract/errors.ts';
import { Account } from '../contract/grant.ts';
import { SECOND_MS } from '../contract/limits.ts';
import { randomToken } from '../platform/files.ts';
import { Secret } from '../platform/secrets.ts';
import { TIMEOUT_MS } from './get.ts';
import { SecretText } from './link.ts';
import { loginExpired } from './upstream-error.ts';

const SCOPE_OF = {
  gmail: 'https://www.googleapis.com/auth/gmail.readonly',
  calendar: 'https://www.googleapis.com/auth/calendar.events.readonly',
} as const;

/** The owner's own OAuth client at Google. */
export interface GoogleClient {
  clientId: string;
  clientSecret: Secret;
}

/** What the secret store keeps. */
export const GoogleLogin = z.object({
  clientId: z.string(),
  clientSecret: SecretText,
  refreshToken: SecretText,
  login: z.string(),
  accounts: z.array(Account),
});
export type GoogleLogin = z.infer<typeof GoogleLogin>;

type Library = typeof import('openid-client');

/** Runs a step against Google's authorization server, and names its failure in our own words. */
async function atGoogle<Result>(
  issuer: string,
  client: GoogleClient,
  step: (oidc: Library, config: Configuration) => Promise<Result>,
): Promise<Result> {
  const oidc = await import('openid-client');
  const url = new URL(issuer);
  try {
    const config = await oidc.discovery(url, client.clientId, client.clientSecret.reveal(), undefined, {
      timeout: TIMEOUT_MS / SECOND_MS,
      execute: url.hostname === '127.0.0.1' ? [oidc.allowInsecureRequests] : [],
    });
    return await step(oidc, config);
  } catch (cause) {
    const code =
      cause instanceof oidc.ResponseBodyError || cause instanceof oidc.AuthorizationResponseError
        ? cause.error
        : null;
    if (code === 'invalid_grant' || code === 'invalid_token') throw loginExpired('Google');
    if (code === 'access_denied')
      throw new AppError(
        'account_denied',
        'Access was not allowed at Google.',
        'Connect again, and choose Continue. If Google said "Access blocked", first add yourself as a test user in the Google Cloud console.',
      );
    if (code === 'invalid_client' || code === 'unauthorized_client' || code === 'deleted_client') {
      throw new AppError(
        'account_expired',
        'Google does not accept this OAuth client.',
        'The owner can check its id and secret, and connect again under Settings > Advanced > Accounts.',
      );
    }
    // The cause is left out, because it can hold the tokens that Google sent.
    throw new AppError('unavailable', "Google's sign-in gave no usable answer.", 'Try again in a minute.');
  }
}

/** Gives the URL for the owner's browser, and the way to finish when it comes back to `redirectUri`. */
export async function beginLogin(
  issuer: string,
  client: GoogleClient,
  redirectUri: string,
  state: string,
): Promise<{ url: string; finish: (callback: URL) => Promise<GoogleLogin> }> {
  const verifier = randomToken();
  const url = await atGoogle(issuer, client, async (oidc, config) =>
    oidc.buildAuthorizationUrl(config, {
      redirect_uri: redirectUri,
      scope: ['openid', 'email', ...Object.values(SCOPE_OF)].join(' '),
      state,
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      // Google gives a refresh token only for offline access, and only when it has just asked.
      access_type: 'offline',
      prompt: 'consent',
    }),
  );

  async function finish(callback: URL): Promise<GoogleLogin> {
    const checks = { pkceCodeVerifier: verifier, expectedState: state, idTokenExpected: true };
    const tokens = await atGoogle(issuer, client, (oidc, config) =>
      oidc.authorizationCodeGrant(config, callback, checks),
    );
    // Google's consent page lets the owner tick each scope.
    const accounts = (['gmail', 'calendar'] as const).filter((account) =>
      tokens.scope?.split(' ').includes(SCOPE_OF[account]),
    );
    const login = GoogleLogin.safeParse({
      clientId: client.clientId,
      clientSecret: client.clientSecret.reveal(),
      refreshToken: tokens.refresh_token,
      login: tokens.claims()?.email,
      accounts,
    }).data;
    if (login && accounts.length > 0) return login;
    throw new AppError(
      'account_denied',
      'Google gave lasting access to neither mail nor calendar.',
      'Connect again, and tick at least one of them.',
    );
  }

  return { url: url.href, finish };
}

export async function freshAccessToken(
  issuer: string,
  login: GoogleLogin,
): Promise<{ token: Secret; lifeMs: number }> {
  const tokens = await atGoogle(issuer, login, (oidc, config) =>
    oidc.refreshTokenGrant(config, login.refreshToken.reveal()),
  );
  return { token: new Secret(tokens.access_token), lifeMs: (tokens.expires_in ?? 0) * SECOND_MS };
}

export function revokeLogin(issuer: string, login: GoogleLogin): Promise<void> {
  return atGoogle(issuer, login, (oidc, config) => oidc.tokenRevocation(config, login.refreshToken.reveal()));
}
