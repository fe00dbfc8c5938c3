import { PassThrough } from 'node:stream';
import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import { serveStdio as serveOverStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { AppError } from '../contract/errors.ts';
import { type Offer, protocolServer } from '../mcp/protocol-server.ts';
import { failure } from '../mcp/results.ts';
import { dataFolder } from '../platform/data-folder.ts';
import { standardInput } from '../platform/standard-input.ts';
import type { Common } from './command.ts';
import { tell } from './output.ts';
import { type Relay, relayTo } from './relay.ts';
import { untilStopped } from './until-stopped.ts';

/** Also ends when the SDK gives up: on a message past its size limit, or when nobody reads the answers. */
class Wire extends StdioServerTransport {
  onEnd?: () => void;

  override close(): Promise<void> {
    this.onEnd?.();
    return super.close();
  }
}

async function relayedOffer(relay: Relay, agent: string): Promise<Offer> {
  return {
    instructions: await relay.ask((owner) => owner.call('local.instructions', { agent })),
    list: async () => (await relay.ask((owner) => owner.call('local.list', { agent }))) as Tool[],
    async call(name, input, abandoned) {
      try {
        const result = await relay.ask((owner) =>
          owner.call('local.call', { agent, name, input }, abandoned),
        );
        return result as CallToolResult;
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        // The tool may have an output schema, which a client would hold this failure against.
        return { ...failure(error, undefined), structuredContent: undefined };
      }
    },
  };
}

/** An agent keeps the sources that it began with, as any connection does. */
async function tellOfUngranted(
  relay: Relay,
  { agent, home }: Common & { agent: string },
  sources: string[],
): Promise<void> {
  const connections = await relay.ask((owner) => owner.call('connections.list'));
  const own = connections.find(
    ({ approvedBy, clientName }) => approvedBy === 'local' && clientName === agent,
  );
  const lacking = sources.filter((id) => !own?.grant.sources.includes(id));
  if (!own || lacking.length === 0) return;
  const flags = [...own.grant.sources, ...lacking].map((id) => `--source ${id}`);
  if (home) flags.push(`--home "${home}"`);
  tell(
    `${agent} cannot see ${lacking.join(', ')}. To allow it, run: brainstem mcp admin rescope ${own.id} ${flags.join(' ')}`,
  );
}

/** Serves a local agent through the running instance, or through one of its own while there is none. */
export async function serveStdio(
  options: Common & { agent: string; sources: { id: string | undefined; folder: string }[] },
): Promise<void> {
  const relay = relayTo(dataFolder(options.home));
  const input = standardInput();
  try {
    const added: string[] = [];
    for (const source of options.sources) {
      const { id } = await relay.ask((owner) => owner.call('sources.add', source));
      added.push(id);
    }
    const offer = await relayedOffer(relay, options.agent);
    if (added.length > 0) await tellOfUngranted(relay, options, added);
    // The SDK drops the answers that it still owes when its input ends, so it is not shown the end.
    const transport = new Wire(input.pipe(new PassThrough(), { end: false }));
    const ended = new Promise<void>((resolve) => input.once('end', (transport.onEnd = resolve)));
    const serving = serveOverStdio(() => protocolServer(offer), {
      transport,
      onerror: ({ message }) => tell(message),
    });
    await Promise.race([ended, untilStopped()]);
    await relay.idle();
    await serving.close();
  } finally {
    input.destroy();
    await relay.close();
  }
}
