import { linkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../support/disk.ts';

const slugsOf = ({ results }) => results.map(({ slug }) => slug).sort();

export const found = async (client, query: string) => slugsOf(await client.call('search', { query }));
export const listed = async (client, filter = {}) => slugsOf(await client.call('list_pages', filter));
export const fetchError = async (client, id: string) => (await client.refusal('fetch', { id })).error;
export const problems = async (app) => (await app.owner.call('app.status')).problems;
export const notices = (app) =>
  app.events.flatMap((event) => (event.notice?.kind === 'source' ? [event.notice] : []));

export const withheld = async (app) =>
  (await app.owner.call('sources.withheld', { id: 'default' })).map(({ path }) => path);
export const reachable = async (client, path) => !(await client.attempt('get_attachment', { path })).failed;

export async function settled(app) {
  await app.owner.call('sources.rescan');
  await app.indexed();
}

/** Gives a way to rewrite a file that no watcher hears of: through a hard link outside the source. */
export async function unheardWriter(app, path: string) {
  const link = join(scratchFolder(), 'link');
  linkSync(app.disk.path(path), link);
  await app.owner.call('sources.rescan');
  await app.indexed();
  return (text: string) => writeFileSync(link, text);
}

/** Enough pages to keep a scan busy, and to bring in the parse workers. */
export const manyPages = (count: number, folder = 'many') =>
  Object.fromEntries(
    Array.from({ length: count }, (_, at) => [`${folder}/${at}.md`, `Page ${at} of many\n`]),
  );
