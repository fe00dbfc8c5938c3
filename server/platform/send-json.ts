import type { Context } from 'koa';

/** Given an object, Koa asks whether it is a `Response`. That makes Node load all of `fetch`, which takes 30 ms and 7 MB. */
export function sendJson(ctx: Pick<Context, 'body' | 'type'>, value: object): void {
  ctx.body = JSON.stringify(value);
  ctx.type = 'json';
}
