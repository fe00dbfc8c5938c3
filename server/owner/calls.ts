import type { IncomingMessage } from 'node:http';
import type { RouterMiddleware } from '@koa/router';
import readBody from 'raw-body';
import { AppError, parseInput } from '../contract/errors.ts';
import { inWords } from '../contract/input-faults.ts';
import { LIMITS, MB } from '../contract/limits.ts';
import { type CallName, type Handlers, ownerCalls } from '../contract/owner-calls.ts';
import { whenAbandoned } from '../platform/abandoned.ts';
import { parseJson } from '../platform/json.ts';
import { sendJson } from '../platform/send-json.ts';

const isCallName = (name: string): name is CallName => Object.hasOwn(ownerCalls, name);

async function readInput(request: IncomingMessage): Promise<unknown> {
  const limit = LIMITS.mcpBodyBytes;
  const text = await readBody(request, {
    limit,
    length: request.headers['content-length'],
    encoding: 'utf8',
  }).catch((cause: unknown) => {
    throw new AppError(
      'too_large',
      `The request is over the limit of ${limit / MB} MB.`,
      'Send less at once.',
      { cause },
    );
  });
  const body = parseJson(text);
  if (typeof body !== 'object' || body === null) {
    throw new AppError('invalid_params', 'The request body is not a JSON object.', 'Send {"input": ...}.');
  }
  return 'input' in body ? body.input : undefined;
}

/** `POST /calls/NAME` with `{input}` answers `{output}`. */
export function serveCalls(handlers: Handlers): RouterMiddleware {
  return async (ctx) => {
    const { name = '' } = ctx.params;
    if (!isCallName(name)) {
      throw new AppError(
        'unknown_call',
        'The running Brainstem does not know this call.',
        'Restart it, so that it is the same version as this command.',
      );
    }
    const abandoned = whenAbandoned(ctx.res);
    const input = parseInput(ownerCalls[name].input, await readInput(ctx.req), inWords);
    const handler = handlers[name] as (input: unknown, signal: AbortSignal) => unknown;
    sendJson(ctx, { output: await handler(input, abandoned) });
  };
}
