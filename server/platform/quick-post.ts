import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Post } from '../contract/owner-client.ts';

/** Shorter than the five seconds after which a listener drops an idle connection. It never ends a call. */
const IDLE_MS = 4000;

const agent = new Agent({ keepAlive: true, timeout: IDLE_MS });

/** Stands in for `fetch` on loopback, and fails as it does. `fetch` itself takes longer than most calls do. */
export const quickPost: Post = (url, { body, ...options }) =>
  new Promise((resolve, reject) => {
    request(url, { ...options, agent }, (response) =>
      resolve({ ok: response.statusCode === 200, json: () => json(response) }),
    )
      .on('error', (cause) => reject(new Error('The request failed.', { cause })))
      .end(body);
  });

/** Whether a connection that an earlier call made to this origin is still open. */
export function isConnectedTo(origin: string): boolean {
  const { hostname: host, port } = new URL(origin);
  return agent.freeSockets[agent.getName({ host, port })]?.some(({ readable }) => readable) ?? false;
}
