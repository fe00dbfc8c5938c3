import { LIMITS } from '../../contract/limits.ts';
import { assertNotPaused } from '../../oauth/admit.ts';
import type { Authority } from '../../oauth/authority.ts';
import type { ClientRequest } from '../../oauth/clients/authenticate.ts';
import { registerDynamically } from '../../oauth/clients/dynamic.ts';
import { resourceMetadata, serverMetadata } from '../../oauth/metadata.ts';
import { Refusal } from '../../oauth/refusal.ts';
import { revokeToken } from '../../oauth/token/revoke.ts';
import { issueTokens } from '../../oauth/token/token.ts';
import { parseJson } from '../../platform/json.ts';
import { sendJson } from '../../platform/send-json.ts';
import { readBody, readForm } from '../body.ts';
import type { Exchange, PublicRouter, Step } from '../exchange.ts';
import { freeWhileConnecting, limited, withinAllowance } from '../allowance.ts';
import { fromAnyPage } from '../origin.ts';
import { asEvent, only, recordedAs } from '../steps.ts';

const DOCUMENTS = {
  'oauth-authorization-server': serverMetadata,
  'oauth-protected-resource': resourceMetadata,
};

async function clientRequest(ctx: Exchange): Promise<ClientRequest> {
  return { params: await readForm(ctx), authorization: ctx.headers.authorization, trace: ctx.state.trace };
}

/** RFC 6749 section 5.2: a client that tried HTTP Basic and failed is challenged in kind. */
const challengeBasic: Step = async (ctx, next) => {
  try {
    await next();
  } catch (failure) {
    if (failure instanceof Refusal && failure.status === 401 && ctx.headers.authorization)
      ctx.set('www-authenticate', 'Basic realm="Brainstem"');
    throw failure;
  }
};

/** The endpoints that a client's own code calls. None reads a cookie, so any web page may call them. */
export function addOAuthRoutes(router: PublicRouter, authority: Authority): void {
  const allowance = [freeWhileConnecting(authority), limited(authority)];
  for (const [document, describe] of Object.entries(DOCUMENTS)) {
    const steps = [fromAnyPage, only('GET'), recordedAs('discovery'), ...allowance];
    for (const suffix of ['', '/mcp'])
      router.all(`/.well-known/${document}${suffix}`, ...steps, (ctx) => {
        ctx.state.trace.facts = { document };
        sendJson(ctx, describe(authority.store.state));
      });
  }

  const registering = [fromAnyPage, recordedAs('registration'), only('POST'), ...allowance];
  router.all('/register', ...registering, async (ctx) => {
    const json = parseJson(await readBody(ctx, LIMITS.oauthBodyBytes));
    sendJson(ctx, registerDynamically(json, ctx.state.trace, authority));
    ctx.status = 201;
  });

  router.all('/token', fromAnyPage, recordedAs('token'), only('POST'), challengeBasic, async (ctx) => {
    assertNotPaused(authority);
    sendJson(ctx, await issueTokens(await clientRequest(ctx), authority));
  });

  router.all('/revoke', fromAnyPage, asEvent('revocation'), only('POST'), challengeBasic, async (ctx) => {
    const ended = await revokeToken(await clientRequest(ctx), authority);
    if (!ended && !withinAllowance(ctx, authority)) throw new Refusal('rate_limited');
    sendJson(ctx, {});
  });
}
