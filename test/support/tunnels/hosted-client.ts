import { auth, Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished } from 'vitest';
import { toolsOf } from '../mcp-client.ts';
import { codeOn } from '../oauth.ts';

export const CALLBACK = 'https://app.example.com/callback';

/** Follows the authorization URL through the tunnel as a browser would, and gives where it is sent back to. */
async function signInOverFetch({ tunnels, owner }, url: URL) {
  const first = await tunnels.fetch(url, { redirect: 'manual' });
  const cookie = first.headers
    .getSetCookie()
    .map((line) => line.split(';')[0])
    .join('; ');
  const reload = () =>
    tunnels.fetch(new URL(first.headers.get('location'), url), { redirect: 'manual', headers: { cookie } });
  await owner.call('consent.approve', {
    code: codeOn({ text: await (await reload()).text() }),
    confirmed: true,
  });
  return (await reload()).headers.get('location');
}

/** The official SDK's client, which knows only the MCP URL: it discovers, registers, signs in and connects. */
export async function connectThrough(app, serverUrl: string, browse = signInOverFetch) {
  const { fetch } = app.tunnels;
  const saved = {};
  const keep = (name: string) => (value) => void (saved[name] = value);
  const authProvider = {
    redirectUrl: CALLBACK,
    clientMetadata: {
      client_name: 'Hosted app',
      redirect_uris: [CALLBACK],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => saved.client,
    saveClientInformation: keep('client'),
    tokens: () => saved.tokens,
    saveTokens: keep('tokens'),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: keep('authorizationUrl'),
  };
  const sdk = new Client({ name: 'hosted app', version: '1' });
  const connect = () =>
    sdk.connect(new StreamableHTTPClientTransport(new URL(serverUrl), { authProvider, fetch }));
  onTestFinished(() => sdk.close());

  await app.owner.call('registration.open');
  await expect(connect()).rejects.toThrow('Unauthorized');
  const { code, iss } = Object.fromEntries(new URL(await browse(app, saved.authorizationUrl)).searchParams);
  await auth(authProvider, { serverUrl, authorizationCode: code, iss, fetchFn: fetch });
  await connect();
  return toolsOf(sdk);
}
