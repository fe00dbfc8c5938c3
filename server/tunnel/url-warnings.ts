import type { ExposureChoice, UrlWarning } from '../contract/calls/exposure.ts';
import type { Context } from '../state/context.ts';
import { mcpUrl, publicOrigin } from '../state/schema.ts';
import { type Plan, planChoice } from './choice.ts';
import { clientsOfUrl } from './identity.ts';
import { portWarning } from './port.ts';
import { locate } from './programs.ts';

/** The origin that a plan would publish, if that is known before it starts. */
async function expectedOrigin({ env, store }: Context, plan: Plan): Promise<string | undefined> {
  const { program } = plan.provider;
  if (!program?.expectedHost) return plan.origin;
  const path = await locate(program, env);
  const host = path && (await program.expectedHost(path, env));
  const current = publicOrigin(store.state);
  if (!host) return undefined;
  return new URL(current).hostname === host ? current : `https://${host}`;
}

async function changeWarning(context: Context, plan: Plan): Promise<UrlWarning | undefined> {
  const { state } = context.store;
  const { mode, origins, publicOrigin: pinned } = state.exposure;
  if (mode === plan.provider.mode && origins[mode] === plan.origin) return undefined;
  const clients = clientsOfUrl(state, context.now());
  if (pinned === null && clients.length === 0) return undefined;
  const next = await expectedOrigin(context, plan);
  if (next === publicOrigin(state)) return undefined;

  const isUncertain = !next && plan.provider.url?.ifEmpty.is !== 'temporary';
  const to = next ? ` to ${next}/mcp` : '';
  return {
    reason: 'url_change',
    message: `The MCP URL ${isUncertain ? 'may' : 'will'} change from ${mcpUrl(state)}${to}.`,
    remedy:
      clients.length > 0
        ? `${clients.join(', ')} will then stop working, until you remove the connector there and add it again.`
        : 'Any client that has the old one will then need the new one.',
    breaksClients: clients.length > 0,
  };
}

/** What the owner has yet to accept about the URL before a choice is carried out. It changes nothing. */
export async function urlWarnings(context: Context, choice: ExposureChoice): Promise<UrlWarning[]> {
  const plan = planChoice(context.store.state.exposure, choice);
  const changes = choice.acceptUrlChange
    ? []
    : [await changeWarning(context, plan), portWarning(context.store.state, plan.provider, plan.origin)];
  return [plan.unaccepted, ...changes].filter((warning) => warning !== undefined);
}
