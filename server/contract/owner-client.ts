import { createParser } from 'eventsource-parser';
import { AppError, appErrorIn } from './errors.ts';
import type { OwnerEvent } from './events.ts';
import type { CallInput, CallName, CallOutput } from './owner-calls.ts';

const RECONNECT_MS = 1000;

export interface Listener {
  onEvent(event: OwnerEvent): void;
  /** Events may have been missed before each `true`. */
  onLive?(live: boolean): void;
}

export interface OwnerClient {
  call<Name extends CallName>(
    name: Name,
    input: CallInput<Name>,
    signal?: AbortSignal,
  ): Promise<CallOutput<Name>>;
  call<Name extends CallName>(
    name: undefined extends CallInput<Name> ? Name : never,
  ): Promise<CallOutput<Name>>;
  /** Follows the live feed, reconnecting until the returned function is called. */
  listen(listener: Listener): () => void;
}

type Reply = Pick<Response, 'ok' | 'json'>;

/** As much of `fetch` as a call needs. It must follow no redirect. */
export type Post = (
  url: string,
  init: { method: 'POST'; headers: Record<string, string>; body: string; signal: AbortSignal | undefined },
) => Promise<Reply>;

const fetchDirectly = (url: string, init: RequestInit): Promise<Response> =>
  fetch(url, { ...init, redirect: 'error' });

async function send<Init, Answer extends Reply>(
  by: (url: string, init: Init) => Promise<Answer>,
  url: string,
  init: Init,
): Promise<Answer> {
  const response = await by(url, init).catch((cause: unknown) => {
    throw new AppError('not_running', 'Brainstem is not answering.', 'Start Brainstem, then try again.', {
      cause,
    });
  });
  if (response.ok) return response;
  throw (
    appErrorIn(await response.json().catch(() => null)) ??
    new AppError('not_running', `${url} is not Brainstem's owner listener.`, 'Check the address.')
  );
}

/** Trades the code in a login link for a short-lived token. */
export async function redeemLoginCode(origin: string, code: string): Promise<string> {
  const response = await send(fetchDirectly, `${origin}/login`, {
    method: 'POST',
    headers: { authorization: `Bearer ${code}` },
  });
  const { token }: { token: string } = await response.json();
  return token;
}

export function createOwnerClient(origin: string, token: string, post: Post = fetchDirectly): OwnerClient {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };

  async function call<Name extends CallName>(
    name: Name,
    input?: CallInput<Name>,
    signal?: AbortSignal,
  ): Promise<CallOutput<Name>> {
    const response = await send(post, `${origin}/calls/${name}`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ input }),
      signal,
    });
    const { output }: { output: CallOutput<Name> } = await response.json();
    return output;
  }

  async function follow(listener: Listener, signal: AbortSignal): Promise<void> {
    const { body } = await send(fetchDirectly, `${origin}/events`, { headers, signal });
    if (!body) return;
    listener.onLive?.(true);
    const parser = createParser({ onEvent: ({ data }) => listener.onEvent(JSON.parse(data)) });
    await body
      .pipeThrough(new TextDecoderStream())
      .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }));
  }

  function listen(listener: Listener): () => void {
    const stopped = new AbortController();
    let retry: ReturnType<typeof setTimeout> | undefined;
    const connect = (): void => void follow(listener, stopped.signal).then(dropped, dropped);
    function dropped(): void {
      if (stopped.signal.aborted) return;
      retry = setTimeout(connect, RECONNECT_MS);
      listener.onLive?.(false);
    }
    connect();
    return () => {
      stopped.abort();
      clearTimeout(retry);
    };
  }

  return { call, listen };
}
