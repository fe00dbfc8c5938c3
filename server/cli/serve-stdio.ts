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

/** Serves a local agent through the running instance, or through one of its own while there is none. */
export async function serveStdio(
  options: Common & { agent: string; sources: { id: string | undefined; folder: string }[] },
): Promise<void> {
  const relay = relayTo(dataFolder(options.home));
  const input = standardInput();
  try {
    for (const source of options.sources) await relay.ask((owner) => owner.call('sources.add', source));
    const offer = await relayedOffer(relay, options.agent);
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
