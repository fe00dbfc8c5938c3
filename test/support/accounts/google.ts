import { hash, randomUUID } from 'node:crypto';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { type Reply, type Seen, standIn, type WhenDone } from './stand-in.ts';

export const GOOGLE_CLIENT = { clientId: 'desktop-client', clientSecret: 'desktop-client-secret' };

export interface StoredMail {
  id: string;
  threadId: string;
  /** The message as it was sent, one byte a character. */
  raw: string;
  snippet?: string;
  sizeEstimate?: number;
  labelIds?: string[];
  /** Still listed, but gone when it is asked for. */
  gone?: boolean;
  /** What `format=full` gives beside the headers. */
  parts?: object[];
}

const problem = (status: number, message: string): Reply => ({
  status,
  body: { error: { code: status, message } },
});

/** Google's authorization server, Gmail and Calendar, after their discovery documents. */
export async function fakeGoogle(whenDone?: WhenDone) {
  const keys = await generateKeyPair('RS256');
  const account = {
    email: 'ann@example.com',
    /** Scopes that the owner unticks on Google's consent page. */
    unticked: [] as string[],
    mail: [] as StoredMail[],
    timeZone: 'UTC',
    events: [] as { start: { date?: string; dateTime?: string }; [field: string]: unknown }[],
    /** Each token, with the mailbox that it opens. */
    refreshTokens: new Map<string, string>(),
    accessTokens: new Map<string, string>(),
    revocationDown: false,
  };
  const codes = new Map<string, URLSearchParams>();
  const issue = (tokens: Map<string, string>, email = account.email) =>
    [...tokens.set(randomUUID(), email).keys()].at(-1);

  /** Revoking one token ends every token of that mailbox. */
  function revoke(token: string): Reply {
    if (account.revocationDown) return problem(503, 'The service is currently unavailable.');
    const email = account.refreshTokens.get(token);
    if (!email) return { status: 400, body: { error: 'invalid_token' } };
    for (const tokens of [account.refreshTokens, account.accessTokens])
      for (const [each, owner] of tokens) if (owner === email) tokens.delete(each);
    return { body: {} };
  }

  function authorize({ searchParams: asked }: URL): Reply {
    const code = randomUUID();
    codes.set(code, asked);
    return {
      status: 302,
      headers: {
        location: `${asked.get('redirect_uri')}?${new URLSearchParams({ code, state: asked.get('state') }).toString()}`,
      },
    };
  }

  async function token(form: URLSearchParams): Promise<Reply> {
    const refuse = (status: number, error: string) => ({ status, body: { error } });
    if (form.get('client_secret') !== GOOGLE_CLIENT.clientSecret) return refuse(401, 'invalid_client');
    const access = () => ({
      access_token: issue(account.accessTokens, account.refreshTokens.get(form.get('refresh_token'))),
      token_type: 'Bearer',
      expires_in: 3599,
    });
    if (form.has('refresh_token'))
      return account.refreshTokens.has(form.get('refresh_token'))
        ? { body: access() }
        : refuse(400, 'invalid_grant');
    const asked = codes.get(form.get('code'));
    const proved =
      asked?.get('code_challenge') === hash('sha256', form.get('code_verifier') ?? '', 'base64url');
    if (!proved || asked.get('redirect_uri') !== form.get('redirect_uri'))
      return refuse(400, 'invalid_grant');
    const idToken = await new SignJWT({
      email: account.email,
      sub: '1',
      iss: service.origin,
      aud: GOOGLE_CLIENT.clientId,
    })
      .setProtectedHeader({ alg: 'RS256' })
      .setIssuedAt()
      .setExpirationTime('1h')
      .sign(keys.privateKey);
    const scope = asked
      .get('scope')
      .split(' ')
      .filter((each) => !account.unticked.some((word) => each.includes(word)))
      .join(' ');
    const lasting = asked.get('access_type') === 'offline' && { refresh_token: issue(account.refreshTokens) };
    return { body: { ...access(), ...lasting, scope, id_token: idToken } };
  }

  function message({ raw, parts, ...mail }: StoredMail, format: string) {
    const common = { sizeEstimate: raw.length, internalDate: '1767348000000', labelIds: ['INBOX'], ...mail };
    if (format === 'minimal') return common;
    if (format === 'raw') return { ...common, raw: Buffer.from(raw, 'latin1').toString('base64url') };
    const headers = [...raw.split('\r\n\r\n')[0].matchAll(/^([\w-]+): (.*)$/gm)].map(([, name, value]) => ({
      name,
      value,
    }));
    return { ...common, payload: { headers, ...(format === 'full' && { parts }) } };
  }

  function gmail([kind, id]: string[], query: URLSearchParams): Reply {
    const format = query.get('format') ?? 'full';
    if (id) {
      const found = account.mail
        .filter((mail) => id === (kind === 'threads' ? mail.threadId : !mail.gone && mail.id))
        .map((mail) => message(mail, format));
      if (found.length === 0) return problem(404, 'Requested entity was not found.');
      return { body: kind === 'threads' ? { id, messages: found } : found[0] };
    }
    const hits = account.mail
      .filter(({ raw }) => raw.includes(query.get('q')))
      .map((mail) => ({ id: mail.id, threadId: mail.threadId }));
    const from = Number(query.get('pageToken'));
    const to = from + Number(query.get('maxResults'));
    // An empty list is left out, not sent empty.
    return {
      body: {
        resultSizeEstimate: hits.length,
        ...(hits.length > 0 && { messages: hits.slice(from, to) }),
        ...(to < hits.length && { nextPageToken: String(to) }),
      },
    };
  }

  /** Two events a page, after an empty first page, both of which the real service may do. */
  function calendar(query: URLSearchParams): Reply {
    const { timeZone } = account;
    if (query.get('fields') === 'timeZone') return { body: { timeZone } };
    if (query.get('orderBy') === 'startTime' && query.get('singleEvents') !== 'true')
      return problem(400, 'The requested ordering is not available.');
    const [min, max] = [query.get('timeMin'), query.get('timeMax')];
    const items = account.events.filter(({ start: { date, dateTime } }) =>
      date
        ? date >= min.slice(0, 10) && date < max.slice(0, 10)
        : Date.parse(dateTime) >= Date.parse(min) && Date.parse(dateTime) < Date.parse(max),
    );
    if (!query.has('pageToken')) return { body: { timeZone, items: [], nextPageToken: '0' } };
    const from = Number(query.get('pageToken'));
    return {
      body: {
        timeZone,
        items: items.slice(from, from + 2),
        ...(from + 2 < items.length && { nextPageToken: String(from + 2) }),
      },
    };
  }

  const service = await standIn(async ({ url, form, bearer }: Seen) => {
    const { origin, pathname } = url;
    if (pathname === '/.well-known/openid-configuration') {
      const endpoints = {
        authorization_endpoint: `${origin}/auth`,
        token_endpoint: `${origin}/token`,
        revocation_endpoint: `${origin}/revoke`,
      };
      return { body: { issuer: origin, jwks_uri: `${origin}/certs`, ...endpoints } };
    }
    if (pathname === '/certs') return { body: { keys: [await exportJWK(keys.publicKey)] } };
    if (pathname === '/auth') return authorize(url);
    if (pathname === '/token') return token(form);
    if (pathname === '/revoke') return revoke(form.get('token'));
    if (!account.accessTokens.has(bearer))
      return problem(401, 'Request had invalid authentication credentials.');
    if (pathname.startsWith('/gmail/v1/users/me/'))
      return gmail(pathname.split('/').slice(5), url.searchParams);
    return pathname === '/calendar/v3/calendars/primary/events'
      ? calendar(url.searchParams)
      : problem(404, 'Not Found');
  }, whenDone);
  return Object.assign(account, { service });
}
